"""Placing quarantine markers. How they stop cubes is in `cubes.py`."""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.kinds import Move, finish_action, register
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.questions import quarantine_markers
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, has
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers


def unmarked(s: State) -> i64:
    return s.variant.map.spaces & ~s.quarantined


def place_marker(s: State, seat: Seat, space: i64) -> None:
    if count(s.quarantined) < quarantine_markers(s):
        _mark(s, space)
    else:
        s.push(kinds.MOVE_MARKER, seat.index).space = space


def _mark(s: State, space: i64) -> None:
    s.quarantined |= bit(space)
    s.doubly_quarantined |= bit(space)


@final
class MoveMarker(Move):
    """With no marker left in the supply, the player picks one to move to `f.space`."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.SPACE, s.quarantined)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        s.quarantined &= ~bit(action - actions.SPACE)
        s.doubly_quarantined &= s.quarantined
        _mark(s, f.space)


@final
class ImposeQuarantine(Move):
    def available(self, s: State, seat: Seat) -> bool:
        return not has(s.quarantined, seat.city)

    def run(self, s: State, f: Frame) -> bool:
        finish_action(s)
        place_marker(s, s.seats[f.seat], s.seats[f.seat].city)
        return False


register(actions.QUARANTINE, ImposeQuarantine())
register(kinds.MOVE_MARKER, MoveMarker())
