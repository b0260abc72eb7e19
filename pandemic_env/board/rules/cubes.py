"""Placing and removing cubes, with the outbreaks and eradications that follow.

Other rules change the cubes on the board through `place_cubes` and `remove_cubes`, so that every
role and card that bears on cubes is applied in one place.
"""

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


def place_cubes(s: State, disease: Disease, space: i64, cubes: i64, broken_out: i64 = 0) -> i64:
    """Infect a space. If it can't hold all the cubes, it is filled to 3 and has one outbreak.

    `broken_out` is the spaces that have already had an outbreak for this card, and take no more
    cubes from it. Returns that set, with any spaces that have an outbreak now.
    """
    if disease.status == ERADICATED or s.ending or has(broken_out, space):
        return broken_out
    protected = protected_spaces(s, disease)
    if has(protected, space):
        _note_protection(s, disease, space)
    elif _overflows(s, disease, space, cubes) and not _advance_team_prevents(s, space):
        return _break_out(s, disease, space, protected, broken_out)
    return broken_out


def _note_protection(s: State, disease: Disease, space: i64) -> None:
    s.note("{space} is protected from {colour}", space=space, colour=disease.colour)


def _quarantine_holds(s: State, space: i64) -> bool:
    """Whether a quarantine marker keeps cubes out of this space.

    The marker then goes from 2 to 1, or from 1 off the board. It does so only once for a whole
    effect, however often that effect reaches the space.
    """
    if has(s.quarantined & ~s.shielded, space):
        s.note("the quarantine holds in {space}", space=space)
        s.shielded |= bit(space)
        if not has(s.doubly_quarantined, space):
            s.quarantined &= ~bit(space)
        s.doubly_quarantined &= ~bit(space)
    return has(s.shielded, space)


def _advance_team_prevents(s: State, space: i64) -> bool:
    """Whether Advance Team is in force, in which case it stops this outbreak and is discarded."""
    if not s.is_in_force(events.ADVANCE_TEAM):
        return False
    s.note("the Advance Team prevents an outbreak in {space}", space=space)
    s.lapse(bit(events.ADVANCE_TEAM))
    for seat in s.seats:
        seat.reminders &= ~bit(events.ADVANCE_TEAM)
    return True


def _zone_ban_prevents(s: State, space: i64) -> bool:
    """Whether Infection Zone Ban stops a chain reaction from going on in this space."""
    if not s.is_in_force(events.INFECTION_ZONE_BAN):
        return False
    s.note("the Infection Zone Ban prevents an outbreak in {space}", space=space)
    return True


def _overflows(s: State, disease: Disease, space: i64, cubes: i64) -> bool:
    """Add as many of the cubes as fit, and return whether some didn't, which is an outbreak."""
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
    """Lose the game for lack of cubes. `for_the_board` is False if the lab needed them."""
    s.note("the {colour} cubes run out", colour=disease.colour)
    s.end(LOST_TO_PURPLE_CUBES if disease.colour == PURPLE and for_the_board else LOST_TO_CUBES)


def _break_out(s: State, disease: Disease, origin: i64, protected: i64, broken_out: i64) -> i64:
    """Resolve an outbreak and its chain reaction, breadth first, and return `broken_out`.

    A space that has had its outbreak takes no more cubes from the chain.
    """
    s.something_happened()
    broken_out |= bit(origin)
    chain = [origin]
    contagious = s.afflicts(strains.HIGHLY_CONTAGIOUS, disease.colour)
    contagious = contagious or s.suffers(emergencies.CONTAINMENT_FAILURE)
    for space in chain:
        _count_outbreak(s, disease, space)
        reached = s.variant.map.links[space] & ~broken_out
        while reached and not s.ending:
            neighbour = lowest(reached)
            reached &= reached - 1
            cubes: i64 = 2 if contagious and space == origin else 1
            if has(protected, neighbour):
                _note_protection(s, disease, neighbour)
            elif _overflows(s, disease, neighbour, cubes) and not _zone_ban_prevents(s, neighbour):
                broken_out |= bit(neighbour)
                chain.append(neighbour)
        if s.ending:
            break
    return broken_out


def _count_outbreak(s: State, disease: Disease, space: i64) -> None:
    """Move the outbreaks marker, and apply the cards and rules that respond to an outbreak."""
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
    """After a cure or the removal of a disease's last cube, check for eradication and a win."""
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
    """Remove cured diseases from the Medic's city. To remove the Superbug costs him a dose."""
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
    """As he enters a city, remove one cube of each colour that has two or more there."""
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
