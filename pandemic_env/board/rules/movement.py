"""Moving pawns, and the four movement actions.

Every rule moves a pawn through `move_pawn`, which applies the powers that act on entering a city.
"""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.consent import may_move, move_request
from pandemic_env.board.rules.cubes import apply_containment_specialist, apply_medic
from pandemic_env.board.rules.hands import discard, show
from pandemic_env.board.rules.kinds import Move, finish_action, register
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.questions import may_leave, planes_fly, shuttle_stops
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.trail import update_spotted
from pandemic_env.core.bits import bit, has
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers


def move_pawn(s: State, pawn: Seat, space: i64) -> None:
    pawn.city = space
    if s.bioterrorist is not None:
        update_spotted(s, s.bioterrorist)
    if pawn.role == roles.COLONEL and has(s.quarantined & ~s.doubly_quarantined, space):
        s.note("the Colonel renews the quarantine in {space}", space=space)
        s.doubly_quarantined |= bit(space)
    apply_medic(s, pawn)
    apply_containment_specialist(s, pawn)


def free_pawns(s: State, mover: Seat) -> i64:
    """The seats whose pawns this seat may move, if need be with a rival's consent."""
    seats: i64 = 0
    for pawn in s.seats:
        if may_leave(s, pawn) and not pawn.refused & move_request(mover):
            seats |= bit(pawn.index)
    return seats


def elsewhere(s: State, pawn: Seat) -> i64:
    """Every space but the one that the pawn is in."""
    return s.variant.map.spaces & ~bit(pawn.city)


def offer_movement(s: State, payer: Seat, pawn: Seat, out: Offers) -> None:
    """Offer the ordinary ways to move a pawn, with flights paid from the payer's hand."""
    if not may_leave(s, pawn):
        return
    out.add_set(actions.DRIVE, s.variant.map.links[pawn.city])
    if not planes_fly(s):
        return
    out.add_set(actions.DIRECT, payer.cards & ~bit(pawn.city))
    stops = shuttle_stops(s, payer)
    if has(stops, pawn.city):
        out.add_set(actions.SHUTTLE, stops & ~bit(pawn.city))
    if has(payer.cards, pawn.city):
        out.add(actions.CHARTER)


def is_movement(action: i64) -> bool:
    return actions.DRIVE <= action < actions.TREAT or action == actions.CHARTER


def destination(action: i64) -> i64:
    """The space named by an id of the drive, direct, shuttle or space block."""
    if action >= actions.SPACE:
        return action - actions.SPACE
    if action >= actions.SHUTTLE:
        return action - actions.SHUTTLE
    return action - (actions.DIRECT if action >= actions.DIRECT else actions.DRIVE)


def start_movement(s: State, payer: Seat, pawn: Seat, action: i64) -> None:
    """Make a move that `offer_movement` listed. A Charter Flight goes on to ask for its city."""
    if action == actions.CHARTER:
        s.push(actions.CHARTER, payer.index).pawn = pawn.index
        show(s, payer, pawn.city)
        return
    s.actions_left -= 1
    if action >= actions.SHUTTLE:
        move_pawn(s, pawn, action - actions.SHUTTLE)
    elif action >= actions.DIRECT:
        _direct_flight(s, payer, pawn, action - actions.DIRECT)
    else:
        move_pawn(s, pawn, action - actions.DRIVE)
        if pawn is payer and s.is_in_force(events.MOBILE_HOSPITAL):
            s.push(kinds.HOSPITAL_VISIT, pawn.index).space = pawn.city


def _direct_flight(s: State, payer: Seat, pawn: Seat, city: i64) -> None:
    if payer.role == roles.TROUBLESHOOTER:
        s.note("the Troubleshooter keeps {space}", space=city)
        show(s, payer, city)
    else:
        discard(s, payer, city)
    move_pawn(s, pawn, city)


@final
class CharterFlight(Move):
    """Pick the destination. `f.pawn` is the pawn that flies, and `f.seat` pays the card."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.SPACE, elsewhere(s, s.seats[f.pawn]))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        pawn = s.seats[f.pawn]
        if may_move(s, f, action, pawn, destination(action)):
            finish_action(s)
            discard(s, s.seats[f.seat], pawn.city)
            move_pawn(s, pawn, destination(action))


register(actions.CHARTER, CharterFlight())
