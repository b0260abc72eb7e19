"""The keys that the Lab challenge, the solo game and the team game add to a position."""

from typing import Any

from pandemic_env.board.data import teams
from pandemic_env.board.data.cards import MEMBER_NAMES, SAMPLE_MEMBER
from pandemic_env.board.data.lab import DISH_NAMES, SEQUENCE_CARDS, SEQUENCE_NAMES
from pandemic_env.board.data.roles import ROLES
from pandemic_env.board.data.world import CITY_NAMES, COLOUR_NAMES, NOWHERE, PURPLE
from pandemic_env.board.positions import schema
from pandemic_env.board.positions.names import disease_named
from pandemic_env.board.rules import purposes
from pandemic_env.board.rules.in_the_lab import lab_board
from pandemic_env.board.rules.lab_pieces import Lab, Line, Team
from pandemic_env.board.rules.pieces import ACTIVE
from pandemic_env.board.rules.questions import cure_cities
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, has, members
from pandemic_env.core.frames import NONE
from pandemic_env.core.named import counts_in, named_set, names_in
from pandemic_env.formats.positions import each_once, require, unless_empty


def lab_cards(position: schema.Position) -> list[str]:
    """The City cards that lie on the lab board. A Sample that was played is in the discards."""
    lines = filter(None, position.lab.lines or ()) if position.lab else ()
    return [
        card for line in lines for card in (line.characterized, line.tested) if card in CITY_NAMES
    ]


def _tally(counts: dict[str, int]) -> int:
    return sum(tally.of(COLOUR_NAMES.index(colour), number) for colour, number in counts.items())


def cube_counts(cubes: int) -> dict[str, int]:
    return counts_in(cubes, COLOUR_NAMES)


def _from_supply(s: State, counts: dict[str, int]) -> int:
    for colour, number in counts.items():
        disease_named(s, colour).supply -= number
    return _tally(counts)


def read_lab(s: State, lab: Lab, given: schema.Lab) -> None:
    """Set up the lab. By default the dishes are empty, and line 1 has the top Sequence card."""
    lab.dishes = tuple(_from_supply(s, given.dishes.get(dish, {})) for dish in DISH_NAMES)
    lines = [line for line in given.lines or () if line]
    named = [*given.sequence_deck, *given.sequence_discard, *(line.sequence for line in lines)]
    each_once(named, "Sequence card")
    each_once((line.colour for line in lines if line.colour), "research line for")
    unnamed = members((bit(SEQUENCE_CARDS) - 1) & ~named_set(named, SEQUENCE_NAMES))
    listed = bytes(SEQUENCE_NAMES.index(name) for name in reversed(given.sequence_deck))
    lab.deck = bytes(s.chance.shuffle(purposes.SEQUENCE_DECK, unnamed)) + listed
    lab.face_down = named_set((SEQUENCE_NAMES[card] for card in lab.deck), SEQUENCE_NAMES)
    lab.discards = named_set(given.sequence_discard, SEQUENCE_NAMES)
    for colour in given.never_appeared:
        require(not disease_named(s, colour).infected, f"{colour} has appeared: it is on the board")
    lab.absent = named_set(given.never_appeared, COLOUR_NAMES)
    lab.spare_purple = s.variant.superbug if given.spare_purple is None else given.spare_purple
    if lab.spare_purple:
        require(s.variant.superbug, "spare_purple needs the superbug challenge")
        s.diseases[PURPLE].supply -= 1
    if given.lines is None:
        lab.lines[0].sequence = lab_board.draw_sequence(s, lab)
    for line, given_line in zip(lab.lines, given.lines or (), strict=False):
        if given_line:
            _read_line(s, line, given_line)


def _read_line(s: State, line: Line, given: schema.Line) -> None:
    line.sequence = SEQUENCE_NAMES.index(given.sequence)
    if given.colour is None:
        bare = not (given.characterized or given.tested or given.cubes or given.open_spots)
        require(bare, f"the line of {given.sequence} has cards or cubes, but no colour")
        return
    line.colour = disease_named(s, given.colour).colour
    sequence = s.variant.printed.sequences[line.sequence]
    require(has(sequence.vials, line.colour), f"{given.sequence} has no {given.colour} vial")
    require(s.diseases[line.colour].status == ACTIVE, f"{given.colour} is cured but has a line")
    require(given.characterized, f"the {given.colour} line needs the card that characterized it")
    line.characterized = MEMBER_NAMES.index(given.characterized or "")
    line.tested = MEMBER_NAMES.index(given.tested) if given.tested else NONE
    allowed_cards = cure_cities(line.colour) | s.variant.superbug * bit(SAMPLE_MEMBER + line.colour)
    for card in filter(None, (given.characterized, given.tested)):
        fits = has(allowed_cards, MEMBER_NAMES.index(card))
        require(fits, f"{card} is not of the colour of the {given.colour} line")
    cubes, spots = _from_supply(s, given.cubes), sequence.spots(line.colour)
    if given.open_spots is None:
        line.open = spots
        fits = lab_board.fill_matching_spots(line, cubes) == 0
    else:
        line.cubes, line.open = cubes, _tally(given.open_spots)
        fits = all(n <= cube_counts(spots).get(colour, 0) for colour, n in given.open_spots.items())
        fits &= tally.total(cubes) + tally.total(line.open) == tally.total(spots)
    require(fits, f"the cubes and open_spots of the {given.colour} line don't fit {given.sequence}")


def write_lab(s: State, lab: Lab) -> dict[str, Any]:
    return {
        "dishes": unless_empty(**dict(zip(DISH_NAMES, map(cube_counts, lab.dishes), strict=True))),
        "lines": [_write_line(line) for line in lab.lines],
        "sequence_deck": [SEQUENCE_NAMES[card] for card in reversed(lab.deck)],
        "sequence_discard": names_in(lab.discards, SEQUENCE_NAMES),
        **({"spare_purple": lab.spare_purple} if s.variant.superbug else {}),
        **unless_empty(
            never_appeared=names_in(lab.absent, COLOUR_NAMES),
            loose_cubes=cube_counts(lab.loose),
            drawn="" if lab.drawn == NONE else SEQUENCE_NAMES[lab.drawn],
        ),
    }


def _write_line(line: Line) -> dict[str, Any] | None:
    if line.sequence == NONE:
        return None
    if line.colour == NONE:
        return {"sequence": SEQUENCE_NAMES[line.sequence]}
    return {
        "sequence": SEQUENCE_NAMES[line.sequence],
        "colour": COLOUR_NAMES[line.colour],
        "characterized": MEMBER_NAMES[line.characterized],
        "tested": None if line.tested == NONE else MEMBER_NAMES[line.tested],
        "cubes": cube_counts(line.cubes),
        "open_spots": cube_counts(line.open),
    }


def read_teams(s: State, listed: list[schema.Team] | None) -> None:
    """Set up the teams. By default a team has no station and no award, and is dealt a Goal."""
    given = [schema.Team()] * len(s.teams) if listed is None else listed
    require(len(given) == len(s.teams), f"teams lists {len(given)} of the {len(s.teams)} teams")
    goals = [goal for team in given for goal in (team.goal, team.other_goal) if goal]
    each_once(goals, "Goal")
    each_once((award for team in given for award in team.awards), "award")
    each_once((team.station for team in given if team.station), "team station in")
    unnamed = members((bit(teams.GOALS) - 1) & ~named_set(goals, teams.GOAL_NAMES))
    deck = s.chance.shuffle(purposes.GOALS, unnamed)
    for team, given_team in zip(s.teams, given, strict=True):
        team.station = CITY_NAMES.index(given_team.station) if given_team.station else NOWHERE
        team.awards = named_set(given_team.awards, teams.AWARD_NAMES)
        team.goal = teams.GOAL_NAMES.index(given_team.goal) if given_team.goal else deck.pop()
        team.goals_seen = bit(team.goal) | named_set(
            [given_team.other_goal or ""], teams.GOAL_NAMES
        )
        team.has_goal = True
        if given_team.mobile_hospital:
            s.hospital_team = team.index


def write_team(s: State, team: Team) -> dict[str, Any]:
    others = team.goals_seen if team.goal == NONE else team.goals_seen & ~bit(team.goal)
    in_draft = {
        "goals_dealt": names_in(others, teams.GOAL_NAMES) if team.goal == NONE else [],
        "roles_dealt": names_in(team.roles_dealt, ROLES.names),
        "roles_picked": [ROLES.names[role] for role in team.picks],
    }
    return {
        "station": None if team.station == NOWHERE else CITY_NAMES[team.station],
        "goal": None if team.goal == NONE else teams.GOAL_NAMES[team.goal],
        "awards": names_in(team.awards, teams.AWARD_NAMES),
        **unless_empty(
            other_goal="" if team.goal == NONE else "".join(names_in(others, teams.GOAL_NAMES)),
            mobile_hospital=s.hospital_team == team.index,
            **in_draft,
        ),
    }
