"""Discarding down to the hand limit, which `questions.hand_limit` gives."""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.data.cards import FIRST_BONUS, FIRST_EVENT
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.hands import discard
from pandemic_env.board.rules.kinds import Prompt, register
from pandemic_env.board.rules.questions import hand_limit
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.windows import (
    BEFORE_DISCARD,
    OWN_DISCARD,
    interrupted,
    play_event,
    playable,
)
from pandemic_env.core import tally
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers


@final
class HandLimit(Prompt):
    """Discard, or play Events, down to the limit."""

    def run(self, s: State, f: Frame) -> bool:
        seat = s.seats[f.seat]
        if seat.hand_size <= hand_limit(s, seat):
            s.pop()
            return False
        return not interrupted(s, BEFORE_DISCARD, f.seat)

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        out.add_set(actions.CARD, seat.cards)
        out.add_set(actions.CARD + FIRST_EVENT, seat.events)
        out.add_set(actions.CARD + FIRST_BONUS, tally.kinds(seat.bonus))
        out.add_set(actions.EVENT, playable(s, seat, OWN_DISCARD))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if action >= actions.EVENT:
            play_event(s, s.seats[f.seat], action - actions.EVENT)
        else:
            discard(s, s.seats[f.seat], action - actions.CARD)

    def lead(self, action: i64) -> str:
        return "discard" if actions.CARD <= action < actions.EVENT else ""


register(kinds.HAND_LIMIT, HandLimit())
