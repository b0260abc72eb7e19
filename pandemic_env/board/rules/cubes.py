"""The two gates that cubes pass through, with outbreaks and eradication."""

from mypy_extensions import i64

from pandemic_env.board.data import emergencies, events, roles, strains
from pandemic_env.board.data.world import PURPLE
from pandemic_env.board.rules import awards
from pandemic_env.board.rules.lasting_emergencies import end_emergencies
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


def place_cubes(s: State, disease: Disease, space: i64, cubes: i64, spared: i64 = 0) -> i64:
    """Infect a space. If it can't hold all the cubes it fills up and breaks out, once.

    `spared` is the spaces that have broken out for this card. Give them with any that now do.
    """
    if disease.status == ERADICATED or s.ending or has(spared, space):
        return spared
    protected = protected_spaces(s, disease)
    if has(protected, space):
        _note_protection(s, disease, space)
    elif _overflows(s, disease, space, cubes) and not _advance_team(s, space):
        return _break_out(s, disease, space, protected, spared)
    return spared


def _note_protection(s: State, disease: Disease, space: i64) -> None:
    s.note("{space} is protected from {colour}", space=space, colour=disease.colour)


def _quarantine_holds(s: State, space: i64) -> bool:
    """A marker takes one step for a whole effect, however often that reaches the space."""
    if has(s.quarantined & ~s.shielded, space):
        s.note("the quarantine holds in {space}", space=space)
        s.shielded |= bit(space)
        if not has(s.doubly_quarantined, space):
            s.quarantined &= ~bit(space)
        s.doubly_quarantined &= ~bit(space)
    return has(s.shielded, space)


def _advance_team(s: State, space: i64) -> bool:
    """Spend it on the next outbreak, if it is in force."""
    if not s.is_in_force(events.ADVANCE_TEAM):
        return False
    s.note("the Advance Team prevents an outbreak in {space}", space=space)
    s.lapse(bit(events.ADVANCE_TEAM))
    for seat in s.seats:
        seat.reminders &= ~bit(events.ADVANCE_TEAM)
    return True


def _zone_ban(s: State, space: i64) -> bool:
    """Whether it stops a chain reaction from going on in this space."""
    if not s.is_in_force(events.INFECTION_ZONE_BAN):
        return False
    s.note("the Infection Zone Ban prevents an outbreak in {space}", space=space)
    return True


def _overflows(s: State, disease: Disease, space: i64, cubes: i64) -> bool:
    if has(s.quarantined | s.shielded, space) and _quarantine_holds(s, space):
        return False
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


def run_out(s: State, disease: Disease, for_the_board: bool = True) -> None:
    s.note("the {colour} cubes run out", colour=disease.colour)
    s.end(LOST_TO_PURPLE_CUBES if disease.colour == PURPLE and for_the_board else LOST_TO_CUBES)


def _break_out(s: State, disease: Disease, origin: i64, protected: i64, spared: i64) -> i64:
    """Run a chain reaction breadth first. A space that is in the chain takes no more from it."""
    s.something_happened()
    spared |= bit(origin)
    chain = [origin]
    contagious = s.afflicts(strains.HIGHLY_CONTAGIOUS, disease.colour)
    contagious = contagious or s.suffers(emergencies.CONTAINMENT_FAILURE)
    for space in chain:
        _count_outbreak(s, disease, space)
        reached = s.variant.map.links[space] & ~spared
        while reached and not s.ending:
            neighbour = lowest(reached)
            reached &= reached - 1
            cubes: i64 = 2 if contagious and space == origin else 1
            if has(protected, neighbour):
                _note_protection(s, disease, neighbour)
            elif _overflows(s, disease, neighbour, cubes) and not _zone_ban(s, neighbour):
                spared |= bit(neighbour)
                chain.append(neighbour)
        if s.ending:
            break
    return spared


def _count_outbreak(s: State, disease: Disease, space: i64) -> None:
    s.note("{colour} breaks out in {space}", space=space, colour=disease.colour)
    if disease.colour == PURPLE and s.bioterrorist is not None:
        s.note("{space} flares out", space=space)
        disease.set_cubes(space, 1)
    spaces: i64 = 2 if s.afflicts(strains.SLIPPERY_SLOPE, disease.colour) else 1
    if s.emergencies & emergencies.NEXT_OUTBREAK:
        spaces += 1 if s.suffers(emergencies.WIDESPREAD_PANIC) else 0
        end_emergencies(s, emergencies.NEXT_OUTBREAK)
    s.outbreaks = min(s.outbreaks + spaces, FATAL_OUTBREAKS)
    if s.outbreaks == FATAL_OUTBREAKS:
        s.end(LOST_TO_OUTBREAKS)


def remove_cubes(s: State, disease: Disease, space: i64, at_most: i64) -> None:
    disease.set_cubes(space, max(0, disease.cubes(space) - at_most))
    if disease.infected == 0:
        check_eradication(s, disease)
        if disease.colour == PURPLE and s.is_won():
            awards.for_last_purple_cube(s)


def check_eradication(s: State, disease: Disease) -> None:
    """See what follows from a cure, or from a disease's last cube leaving the board."""
    if disease.status == CURED and disease.infected == 0:
        disease.status = ERADICATED
        s.note("{colour} is eradicated", colour=disease.colour)
        awards.for_eradication(s, disease.colour)
        if disease.colour == PURPLE and s.bioterrorist is not None:
            s.note("the Bio-Terrorist is out of the game")
            s.bioterrorist.leave_board()
            s.bioterrorist.captured = False
    if has_won(s):
        s.end(WON)


def apply_medic(s: State, seat: Seat) -> None:
    """Cured diseases can't stay in the Medic's city. The Superbug goes only for a dose."""
    if seat.role != roles.MEDIC:
        return
    for disease in s.diseases:
        if disease.status != ACTIVE and has(disease.infected, seat.city):
            if disease.colour == PURPLE and s.vaccines is not None:
                if seat.doses == 0:
                    return
                s.vaccines.take_back(seat, 1)
            s.note("the Medic clears {colour} from {space}", space=seat.city, colour=disease.colour)
            remove_cubes(s, disease, seat.city, 3)


def apply_containment_specialist(s: State, seat: Seat) -> None:
    """On entering a city he takes one cube of each colour that has two or more there."""
    if seat.role != roles.CONTAINMENT_SPECIALIST:
        return
    for disease in s.diseases:
        if has(disease.two_or_more, seat.city):
            s.note("{colour} is contained in {space}", space=seat.city, colour=disease.colour)
            remove_cubes(s, disease, seat.city, 1)


def colours_in(s: State, space: i64) -> i64:
    colours: i64 = 0
    for disease in s.diseases:
        colours |= (disease.infected >> space & 1) << disease.colour
    return colours


def removable(s: State, space: i64) -> i64:
    """The colours in a space that can be treated or sampled: all but the Superbug."""
    colours = colours_in(s, space)
    return colours & ~bit(PURPLE) if s.variant.superbug else colours


def treat_cubes(s: State, disease: Disease, space: i64, at_most: i64) -> None:
    """Remove cubes in a way that satisfies Government Interference."""
    if s.variant.virulent_strain:
        disease.treated |= bit(space)
    remove_cubes(s, disease, space, at_most)
