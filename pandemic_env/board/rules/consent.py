"""Asking a rival team's leave to move its pawn or hand it a card. Within a side it is implied."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.data.cards import ANY_CARD
from pandemic_env.board.data.world import NOWHERE
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.kinds import KINDS, Prompt, register
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers

# A set of requests holds cards, ANY_CARD, and each team's wish to move a pawn.
_MOVE_BY_TEAM: Final = ANY_CARD + 1


def move_request(mover: Seat) -> i64:
    return bit(_MOVE_BY_TEAM + mover.index // 2)


def may_move(s: State, f: Frame, action: i64, pawn: Seat, space: i64) -> bool:
    """Whether the move may go ahead. If not, the owner is asked; a yes gives `action` again."""
    return _agreed(s, f, action, pawn, move_request(s.seats[f.seat]), space)


def may_give(s: State, f: Frame, action: i64, taker: Seat) -> bool:
    """The same for handing over the card in `f.cards`."""
    return _agreed(s, f, action, taker, f.cards, NOWHERE)


def _agreed(s: State, f: Frame, action: i64, owner: Seat, request: i64, space: i64) -> bool:
    if f.pending == action or not s.are_rivals(f.seat, owner.index):
        return True
    f.pending = action
    consent = s.push(kinds.CONSENT, owner.index)
    consent.pawn = f.seat
    consent.cards = request
    consent.space = space
    consent.number = f.kind
    return False


@final
class Consent(Prompt):
    """A refusal is free, and bars that request for the turn."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.ACCEPT)
        out.add(actions.REFUSE)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        move = s.stack[-1]
        if action == actions.ACCEPT:
            KINDS[move.kind].answer(s, move, move.pending)
        else:
            s.seats[f.seat].refused |= f.cards
            move.pending = NONE
            KINDS[move.kind].turned_down(s, move)


register(kinds.CONSENT, Consent())
