"""Asking a rival team's permission to move its pawn or to give it a card.

Seats of the same side always agree, and are never asked.
"""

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

# A request is a member of a set: a card, ANY_CARD, or _MOVE_BY_TEAM plus the number of the team
# that wants to move a pawn.
_MOVE_BY_TEAM: Final = ANY_CARD + 1


def move_request(mover: Seat) -> i64:
    """The request, as a set of one, that this seat's team makes to move another's pawn."""
    return bit(_MOVE_BY_TEAM + mover.index // 2)


def may_move(s: State, f: Frame, action: i64, pawn: Seat, space: i64) -> bool:
    """Whether the pawn may be moved now. If not, its owner is being asked.

    If the owner accepts, the frame `f` is given `action` again, and this then returns True.
    """
    return _agreed(s, f, action, pawn, move_request(s.seats[f.seat]), space)


def may_give(s: State, f: Frame, action: i64, taker: Seat) -> bool:
    """Whether the card in `f.cards` may be given now. If not, it asks as `may_move` does."""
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
    """Accept or refuse a rival's request. A refused request can't be made again in this turn.

    A refusal costs no action. `f.pawn` is the seat that asks, `f.cards` the request, `f.space`
    where the pawn would go, and `f.number` the kind of the move that waits for the answer.
    """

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
