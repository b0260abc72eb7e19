"""Changing a seat's role in mid-game, by New Assignment or by the CDC."""

from mypy_extensions import i64

from pandemic_env.board.data import roles
from pandemic_env.board.rules.cubes import apply_medic
from pandemic_env.board.rules.hands import enforce_hand_limit
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.state import ACTIONS, FIFTH_ACTION, LAB_BONUS, State
from pandemic_env.core.bits import bit


def unused_roles(s: State) -> i64:
    unused = s.variant.role_pool
    for seat in s.seats:
        unused &= ~bit(seat.role)
    return unused


def change_role(s: State, seat: Seat, role: i64) -> None:
    """Give a seat a new role, and clear the old role card.

    An Event stored on it leaves the game, and its samples and doses go back to the supply.
    """
    if seat.role == roles.FIELD_OPERATIVE:
        for disease in s.diseases:
            disease.return_samples(disease.samples)
    if s.vaccines is not None:
        s.vaccines.take_back(seat, seat.doses)
    s.removed_events |= seat.stored
    seat.stored = 0
    if seat.index == s.active and s.phase == ACTIONS and roles.GENERALIST in (seat.role, role):
        if role == roles.GENERALIST and not s.used & FIFTH_ACTION:
            s.actions_left += 1
        s.used |= FIFTH_ACTION
    if seat.index == s.active:
        s.used &= ~LAB_BONUS  # the new role's free lab action is another power
    seat.role = role
    s.retired_roles &= ~bit(role)
    apply_medic(s, seat)
    enforce_hand_limit(s, seat)
