"""Recognises the prompts that a board game's replay of format version 1 has no answer for."""

from pandemic_env.board.data import events
from pandemic_env.board.rules import kinds, windows
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit
from pandemic_env.core.offers import Offers


def is_missing_from_version_1(s: State, offers: Offers) -> bool:
    """Whether a window opens only for the Field Director to move a pawn while his partner acts.

    If it also opens for an Event that he has not yet passed over, the replay has his answer.
    """
    f = s.stack[-1]
    if f.kind != kinds.WINDOW or f.seat == s.active:
        return False
    seat = s.seats[f.seat]
    offered = windows.passed_over_bits(seat, windows.playable(s, seat, bit(f.number)))
    return offered & ~(s.declined | s.waiting) == bit(events.ESCORT)
