"""The moves that may be made at any time.

The current player makes them at his own prompts. Any other seat is asked in a window: a prompt at
which it may use a power or pass.
"""

from typing import final

from mypy_extensions import i64

from pandemic_env.core.bits import bit, has
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, cards
from pandemic_env.dice.rules import kinds
from pandemic_env.dice.rules.display import buyable
from pandemic_env.dice.rules.kinds import KINDS, Kind, offer_verb, register
from pandemic_env.dice.rules.state import Seat, State


def _powers(s: State, seat: Seat) -> i64:
    """The verbs that a seat can use on anyone's turn."""
    verbs: i64 = 0
    if seat.stored and KINDS[actions.HELICOPTER].available(s, seat):
        verbs |= bit(actions.HELICOPTER)
    if seat.can(cards.TAKE_SAMPLES) and KINDS[actions.TAKE].available(s, seat):
        verbs |= bit(actions.TAKE)
    return verbs


def offer_any_time(s: State, seat: Seat, out: Offers) -> None:
    """Offer the current player his powers, the free moves and the Events, which only he buys."""
    out.add_set(actions.EVENT, buyable(s))
    out.add_set(actions.VERB, _powers(s, seat))
    offer_verb(s, seat, actions.SHUTTLE, out)
    offer_verb(s, seat, actions.SUMMON, out)


def interrupted(s: State) -> bool:
    """Open a window for the next other seat that could act, and say whether one could."""
    for later in range(1, s.variant.players):
        index = (s.active + later) % s.variant.players
        if not has(s.declined | s.waiting, index) and _powers(s, s.seats[index]):
            s.push(kinds.WINDOW, index)
            return True
    return False


@final
class Window(Kind):
    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.PASS)
        out.add_set(actions.VERB, _powers(s, s.seats[f.seat]))
        if not s.variant.key_windows:
            out.add(actions.WAIT)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        if action != actions.PASS and action != actions.WAIT:
            s.push(action, f.seat)
            return
        s.declined |= bit(f.seat)
        if action == actions.WAIT or s.variant.key_windows:
            s.waiting |= bit(f.seat)


register(kinds.WINDOW, Window())
