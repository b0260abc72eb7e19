"""The two gates that cubes pass through, with outbreaks and eradication."""

from mypy_extensions import i64

from pandemic_env.board.data import events, roles, strains
from pandemic_env.board.data.world import LINKS, PURPLE
from pandemic_env.board.rules.in_the_lab import awards
from pandemic_env.board.rules.pieces import ACTIVE, CURED, ERADICATED, Disease, Seat
from pandemic_env.board.rules.questions import has_won, protected_spaces
from pandemic_env.board.rules.state import (
    FATAL_OUTBREAKS,
    LOST_TO_CUBES,
    LOST_TO_OUTBREAKS,
    LOST_TO_PURPLE_CUBES,
    WON,
    State,
)
from pandemic_env.core.bits import bit, has, lowest


def place_cubes(s: State, disease: Disease, space: i64, cubes: i64) -> None:
    """Infect a space. If it can't hold all the cubes it fills up and breaks out, once."""
    if disease.status == ERADICATED or s.ending:
        return
    protected = protected_spaces(s, disease)
    if has(protected, space):
        s.note("{space} is protected from {colour}", space=space, colour=disease.colour)
    elif _overflows(s, disease, space, cubes):
        _break_out(s, disease, space, protected)


def _overflows(s: State, disease: Disease, space: i64, cubes: i64) -> bool:
    if s.lab is not None:
        s.lab.absent &= ~bit(disease.colour)
    present = disease.cubes(space)
    needed = min(cubes, 3 - present)
    if needed > disease.supply:
        disease.set_cubes(space, present + disease.supply)
        run_out(s, disease)
        return False
    disease.set_cubes(space, present + needed)
    return needed < cubes


def run_out(s: State, disease: Disease) -> None:
    s.note("the {colour} cubes run out", colour=disease.colour)
    s.end(LOST_TO_PURPLE_CUBES if disease.colour == PURPLE else LOST_TO_CUBES)


def _break_out(s: State, disease: Disease, origin: i64, protected: i64) -> None:
    """Run a chain reaction breadth first. A space that is in the chain takes no more from it."""
    s.something_happened()
    spared = protected | bit(origin)
    chain = [origin]
    contagious = s.afflicts(strains.HIGHLY_CONTAGIOUS, disease.colour)
    for space in chain:
        _count_outbreak(s, disease, space)
        reached = LINKS[space] & ~spared
        while reached and not s.ending:
            neighbour = lowest(reached)
            reached &= reached - 1
            overflows = _overflows(
                s, disease, neighbour, 2 if contagious and space == origin else 1
            )
            if overflows and not s.is_in_force(events.INFECTION_ZONE_BAN):
                spared |= bit(neighbour)
                chain.append(neighbour)
        if s.ending:
            return


def _count_outbreak(s: State, disease: Disease, space: i64) -> None:
    s.note("{colour} breaks out in {space}", space=space, colour=disease.colour)
    if disease.colour == PURPLE and s.terrorist is not None:
        s.note("{space} flares out", space=space)
        disease.set_cubes(space, 1)
    spaces: i64 = 2 if s.afflicts(strains.SLIPPERY_SLOPE, disease.colour) else 1
    s.outbreaks = min(s.outbreaks + spaces, FATAL_OUTBREAKS)
    if s.outbreaks == FATAL_OUTBREAKS:
        s.end(LOST_TO_OUTBREAKS)


def remove_cubes(s: State, disease: Disease, space: i64, at_most: i64) -> None:
    disease.set_cubes(space, max(0, disease.cubes(space) - at_most))
    if disease.one == 0:
        check_eradication(s, disease)
        if disease.colour == PURPLE and s.is_won():
            awards.for_last_purple_cube(s)


def check_eradication(s: State, disease: Disease) -> None:
    """See what follows from a cure, or from a disease's last cube leaving the board."""
    if disease.status == CURED and disease.one == 0:
        disease.status = ERADICATED
        s.note("{colour} is eradicated", colour=disease.colour)
        awards.for_eradication(s, disease.colour)
        if disease.colour == PURPLE and s.terrorist is not None:
            s.note("the Bio-Terrorist is out of the game")
            s.terrorist.leave_board()
            s.terrorist.captured = False
    if has_won(s):
        s.end(WON)


def apply_medic(s: State, seat: Seat) -> None:
    """Cured diseases can't stay in the Medic's city."""
    if seat.role != roles.MEDIC:
        return
    for disease in s.diseases:
        if disease.status != ACTIVE and has(disease.one, seat.city):
            s.note("the Medic clears {colour} from {space}", space=seat.city, colour=disease.colour)
            remove_cubes(s, disease, seat.city, 3)


def apply_containment_specialist(s: State, seat: Seat) -> None:
    """On entering a city he takes one cube of each colour that has two or more there."""
    if seat.role != roles.CONTAINMENT_SPECIALIST:
        return
    for disease in s.diseases:
        if has(disease.two, seat.city):
            s.note("{colour} is contained in {space}", space=seat.city, colour=disease.colour)
            remove_cubes(s, disease, seat.city, 1)


def colours_in(s: State, space: i64) -> i64:
    colours: i64 = 0
    for disease in s.diseases:
        colours |= (disease.one >> space & 1) << disease.colour
    return colours


def treat_cubes(s: State, disease: Disease, space: i64, at_most: i64) -> None:
    """Remove cubes in a way that satisfies Government Interference."""
    if s.variant.virulent_strain:
        disease.treated |= bit(space)
    remove_cubes(s, disease, space, at_most)
