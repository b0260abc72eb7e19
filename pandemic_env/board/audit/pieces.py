"""Checks what the rules allow in any one state, without calling the rule code that it checks."""

from mypy_extensions import i64

from pandemic_env.board.audit.cards import joined, require
from pandemic_env.board.data import emergencies, roles, strains, teams
from pandemic_env.board.data.world import NOWHERE, PURPLE
from pandemic_env.board.rules import kinds, state
from pandemic_env.board.rules.emergency_pieces import Vaccines
from pandemic_env.board.rules.lab_pieces import Lab
from pandemic_env.board.rules.pieces import ACTIVE, CURED, ERADICATED, BioterroristSeat, Disease
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, count, has, lowest
from pandemic_env.core.frames import NONE


def check_cubes(s: State) -> i64:
    """Check that cubes are conserved, and return how many have left the game."""
    in_lab: i64 = 0 if s.lab is None else s.lab.cubes()
    lost: i64 = 0
    for disease in s.diseases:
        _check_disease(s, disease)
        purple = disease.colour == PURPLE
        box: i64 = 12 if purple and not (s.variant.worldwide_panic or s.variant.superbug) else 24
        missing = box - disease.supply - disease.on_board() - disease.samples
        missing -= tally.number(in_lab, disease.colour)
        may_lose = disease.colour == s.strain and has(s.strain_cards, strains.UNACCEPTABLE_LOSS)
        require(0 <= missing <= (4 if may_lose else 0), "cubes are conserved")
        lost += missing
    return lost


def _check_disease(s: State, disease: Disease) -> None:
    stray = disease.full & ~disease.two_or_more | disease.two_or_more & ~disease.infected
    require(
        stray | disease.infected & ~s.variant.map.spaces == 0, "a space holds 0 to 3 of a colour"
    )
    require(disease.supply >= 0 and disease.samples >= 0, "no count of cubes is negative")
    require(
        disease.status != ERADICATED or disease.infected == 0, "an eradicated disease has no cubes"
    )
    gone = disease.status == CURED and disease.infected == 0
    require(not gone or s.ending != 0, "a cured disease with no cubes is eradicated")


def check_pawns(s: State) -> i64:
    """Check the pawns and the role cards, and return the set of roles in play."""
    in_play: i64 = 0
    for seat in s.seats:
        in_play = joined(in_play, bit(seat.role))
        require(
            has(s.variant.map.spaces, seat.city) != (seat.role == roles.CDC), "pawns are on the map"
        )
        planner = seat.role == roles.CONTINGENCY_PLANNER
        require(count(seat.stored) <= i64(planner), "only the Planner stores an Event, and one")
        if seat.role == roles.MEDIC and not s.ending:
            for disease in s.diseases:
                needs_dose = disease.colour == PURPLE and s.variant.superbug and seat.doses == 0
                stays = disease.status != ACTIVE and has(disease.infected, seat.city)
                require(needs_dose or not stays, "no cured disease stays in the Medic's city")
    if not has(in_play, roles.FIELD_OPERATIVE):
        for disease in s.diseases:
            require(disease.samples == 0, "samples lie on the Field Operative's card")
    return in_play


def check_action_prompt(s: State) -> None:
    require(s.actions_left > 0, "a player who is asked for an action has one")
    limit: i64 = 6 if has(s.emergencies, emergencies.LIMITED_OPTIONS) else 7
    for seat in s.seats:
        archivist = seat.role == roles.ARCHIVIST
        require(seat.hand_size <= limit + i64(archivist), "hands are within their limit")
    require(count(s.emergencies & emergencies.CONTINUING) <= 1, "one Emergency Event continues")
    if s.lab is not None:
        lines = i64(s.lab.lines[0].sequence != NONE) + i64(s.lab.lines[1].sequence != NONE)
        require(lines <= count(s.stations) + count(s.factories()), "each line has its station")


def check_ending(s: State) -> None:
    cured: i64 = s.lab.absent if s.lab is not None and s.ending == state.CONTAINED else 0
    eradicated: i64 = 0
    exhausted = False
    for disease in s.diseases:
        cured |= i64(disease.status != ACTIVE) << disease.colour
        eradicated |= i64(disease.status == ERADICATED) << disease.colour
        exhausted = exhausted or disease.supply == 0
    won = s.ending == state.WON or s.ending == state.CONTAINED
    require(won == _beaten(s, cured, eradicated), "the players win just when the rules say")
    require((s.outbreaks >= 8) == (s.ending == state.LOST_TO_OUTBREAKS), "8 outbreaks lose")
    if s.ending == state.LOST_TO_CUBES or s.ending == state.LOST_TO_PURPLE_CUBES:
        require(exhausted, "a loss to cubes leaves a supply empty")
    if s.ending == state.LOST_TO_CARDS or s.ending == state.CONTAINED:
        most: i64 = 2 if has(s.emergencies, emergencies.TIME_RUNS_OUT) else 1
        require(s.player_cards_left <= most, "time runs out only with too few cards to draw")


def _beaten(s: State, cured: i64, eradicated: i64) -> bool:
    if s.variant.superbug and not has(eradicated, PURPLE):
        return False
    clear = len(s.diseases) == PURPLE or s.diseases[PURPLE].infected == 0
    if cured & 0b1111 == 0b1111 and (clear or has(cured, PURPLE)):
        return True
    three = count(eradicated & 0b1111) >= 3
    return len(s.teams) > 0 and (count(eradicated) >= 4 or (three and clear))


def check_bioterrorist(s: State, bioterrorist: BioterroristSeat) -> None:
    away = bioterrorist.captured or s.diseases[PURPLE].status == ERADICATED
    require(
        (bioterrorist.city == NOWHERE) == away, "he leaves the board only if captured or beaten"
    )
    require(
        away or has(bioterrorist.suspects, bioterrorist.city), "the evidence admits where he is"
    )
    met = False
    for seat in s.seats:
        met = met or seat.city == bioterrorist.city
    require(bioterrorist.spotted == met, "he is spotted just when a pawn is in his city")
    discarding = not s.ending and s.stack[-1].kind == kinds.BIOTERRORIST_HAND_LIMIT
    require(
        count(bioterrorist.cards) == bioterrorist.hand_size <= 7 + i64(discarding),
        "he holds at most 7 cards",
    )
    require(
        bioterrorist.actions <= 2 and bioterrorist.actions + bioterrorist.drives <= 3,
        "he has 2 actions and a drive",
    )


def check_lab(s: State, lab: Lab) -> None:
    cards: i64 = 0 if lab.drawn == NONE else bit(lab.drawn)
    face_down: i64 = 0
    for place in range(i64(len(lab.deck))):
        face_down = joined(face_down, bit(lab.deck[place]))
    colours: i64 = 0
    for line in lab.lines:
        if line.sequence != NONE:
            cards = joined(cards, bit(line.sequence))
        if line.colour != NONE:
            colours = joined(colours, bit(line.colour))
            card = s.variant.printed.sequences[line.sequence]
            fits = tally.total(line.cubes + line.open) == card.gray + tally.total(card.coloured)
            fits = fits and has(card.vials, line.colour)
            require(fits and s.diseases[line.colour].status == ACTIVE, "a line fits its card")
    cards = joined(cards, joined(face_down, lab.discards))
    require(count(cards) == 14 and face_down == lab.face_down, "Sequence cards are conserved")
    for disease in s.diseases:
        require(
            disease.infected == 0 or not has(lab.absent, disease.colour),
            "a colour on the board has appeared",
        )


def check_teams(s: State) -> None:
    awards: i64 = 0
    goals: i64 = 0
    for team in s.teams:
        awards = joined(awards, team.awards)
        goals = joined(goals, bit(team.goal))
    both = has(awards, teams.LAST_PURPLE_CUBE) and has(awards, teams.ERADICATION + PURPLE)
    require(not both, "the two sides of the purple marker aren't both awarded")
    for disease in s.diseases:
        earned = disease.status != ACTIVE
        require(earned or not has(awards, teams.CURE + disease.colour), "an award was earned")


def check_vaccines(s: State, vaccines: Vaccines) -> None:
    doses = vaccines.supply
    factories = vaccines.factories
    while factories:
        doses += vaccines.doses[lowest(factories)]
        factories &= factories - 1
    for seat in s.seats:
        require(seat.doses >= 0, "no count of doses is negative")
        doses += seat.doses
    require(doses == 24 and vaccines.supply >= 0, "the 24 doses are conserved")
    cured = s.diseases[PURPLE].status != ACTIVE
    require(
        i64(cured) <= count(vaccines.factories) <= 4 * i64(cured),
        "the cure alone brings 1 to 4 factories",
    )
