"""The panels of the lab board and of the teams, which are never in one game."""

from pandemic_env.board.data import teams
from pandemic_env.board.data.cards import MEMBER_NAMES
from pandemic_env.board.data.lab import DISH_NAMES, SEQUENCE_NAMES
from pandemic_env.board.data.roles import ROLES
from pandemic_env.board.data.world import COLOUR_NAMES, PURPLE, STANDARD_COLOURS
from pandemic_env.board.rules.awards import goal_prestige
from pandemic_env.board.rules.lab_pieces import Lab, Line, Team
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import count, members
from pandemic_env.core.frames import NONE
from pandemic_env.core.named import names_in
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import (
    Block,
    Panel,
    box,
    column,
    fit,
    heading,
    label,
    note,
    over,
    row,
    words,
)
from pandemic_env.drawing.board.pieces import mention, plain_chip
from pandemic_env.drawing.tokens import chip, counts_of, each_of, listing, mark
from pandemic_env.formats.spelling import counted

_SPOT = 15


def _dish(name: str, cubes: int) -> Block:
    dish = box(84, 42, style.PAPER, style.LINK, 1.5, 18)
    inside = fit([counts_of(cubes, 13)], 76, 34, gap=3, across=0.5)
    return column([over(dish, inside), label(style.titled(name), 12, style.MUTED)], 1, 0.5)


def _sequence_card(s: State, sequence: int) -> list[Block]:
    """A card that no cure has claimed: the diseases that it could cure, and its spots."""
    card = s.variant.printed.sequences[sequence]
    vials = row([mark(colour) for colour in members(card.vials)], 1)
    gray = [box(_SPOT, _SPOT, style.WHITE, style.LINK, 1, 5)] * card.gray
    spots = row([*each_of(card.coloured, _SPOT, hollow=True), *gray], 2)
    return [
        label(style.titled(SEQUENCE_NAMES[sequence])),
        note("cures"),
        vials,
        note("with"),
        spots,
    ]


def _research_line(s: State, number: int, line: Line) -> list[Block]:
    name = label(f"Line {number}", bold=True)
    if line.sequence == NONE:
        return [name, note("closed")]
    if line.colour == NONE:
        return [name, *_sequence_card(s, line.sequence)]
    spots = row([*each_of(line.cubes, _SPOT), *each_of(line.open, _SPOT, hollow=True)], 2)
    cure = label(f"{COLOUR_NAMES[line.colour]} cure")
    tested = [note("untested")]
    if line.tested != NONE:
        tested = [row([note("tested with"), mention(MEMBER_NAMES[line.tested])])]
    characterized = row([note("by"), mention(MEMBER_NAMES[line.characterized])])
    return [name, cure, spots, characterized, *tested]


def lab_panel(s: State, lab: Lab) -> Panel:
    beside = lab.loose + tally.of(PURPLE, int(lab.spare_purple))
    body = [
        [row(map(_dish, DISH_NAMES, lab.dishes), 3)],
        *[_research_line(s, number, line) for number, line in enumerate(lab.lines, 1)],
        listing("Drawn", [] if lab.drawn == NONE else _sequence_card(s, lab.drawn)),
        listing("Beside the dishes", counts_of(beside)),
    ]
    deck = counted(count(lab.face_down), "Sequence card")
    return Panel(heading("Lab", f"{deck} in the deck"), body, weight=1.55)


def _other_awards(s: State) -> dict[str, int]:
    """This game's awards that aren't for a standard colour, with the least that any Goal pays."""
    variant, awards = s.variant, [teams.FIRST_CURE, teams.FIRST_ERADICATION]
    awards += [teams.CURE + PURPLE, teams.ERADICATION + PURPLE] * (variant.colours > PURPLE)
    awards += [teams.STRAIN_CURE, teams.STRAIN_ERADICATION] * variant.virulent_strain
    awards += [teams.LAST_PURPLE_CUBE] * variant.mutation
    goals = variant.printed.goals
    return {teams.AWARD_NAMES[at]: min(goal.awards[at] for goal in goals) for at in awards}


def _worded(terms: dict[str, int]) -> str:
    return ", ".join(f"{style.spoken(name)} {value}" for name, value in terms.items() if value)


def _goal_terms(s: State, goal: int) -> str:
    """What every cure and eradication is worth, and then where this Goal pays more."""
    card = s.variant.printed.goals[goal]
    worth = dict(zip(teams.AWARD_NAMES, card.awards, strict=True))
    terms = {}
    for kind in ("cure", "eradication"):
        names = [f"{colour}_{kind}" for colour in COLOUR_NAMES[:STANDARD_COLOURS]]
        terms[kind] = min(worth[name] for name in names)
        terms |= {name: worth[name] for name in names if worth[name] > terms[kind]}
    terms |= {name: worth[name] for name, least in _other_awards(s).items() if worth[name] > least}
    return _worded(terms | {"station": card.station, "outbreak_avoided": card.outbreak_avoided})


def _goals(s: State, team: Team) -> list[Block]:
    found: list[Block] = []
    for goal in members(team.goals_seen) if team.goal == NONE else [team.goal]:
        found += [label("or " * bool(found) + style.titled(teams.GOAL_NAMES[goal]), bold=True)]
        found += words(f"({_goal_terms(s, goal)})", colour=style.MUTED)
    if team.goal != NONE:
        found.append(label(f"worth {goal_prestige(s, team)}"))
    return found or [note("Goal hidden")]


def _team(s: State, team: Team) -> list[Block]:
    awards = names_in(team.awards, teams.AWARD_NAMES)
    roles = [
        plain_chip("✔ " * (role in team.picks) + style.titled(ROLES.names[role]))
        for role in members(team.roles_dealt)
    ]
    return [
        chip(f"team_{team.index}", style.PAWNS[team.index]),
        *_goals(s, team),
        *[chip(style.spoken(award), style.GOOD_TINT, "✔") for award in awards],
        *listing("drafts from", roles),
    ]


def teams_panel(s: State) -> Panel:
    others = listing("Other awards", words(_worded(_other_awards(s)), colour=style.MUTED))
    body = [*(_team(s, team) for team in s.teams), others]
    return Panel(heading("Teams", "Goals and awards"), body, weight=1.6)
