"""The Events on show, and buying one with crosses from the CDC."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit, count, has, lowest, members
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, cards
from pandemic_env.dice.rules import kinds
from pandemic_env.dice.rules.kinds import EFFECT_KIND, KINDS, Kind, Move, register
from pandemic_env.dice.rules.state import State

_PAY: Final = 0
_TAKE_EFFECT: Final = 1


def refill(s: State) -> None:
    """Put Events on show until there are three, or no card is left."""
    while count(s.on_show) < cards.EVENTS_ON_SHOW and s.event_deck | s.event_discard:
        if s.event_deck == 0:
            s.note("the Event discards are shuffled")
            s.event_deck, s.event_discard = s.event_discard, 0
        card = s.chance.roll(s.variant.event_draw, bytes(members(s.event_deck)))
        s.note("{event} goes on show", item=card)
        s.event_deck &= ~bit(card)
        s.on_show |= bit(card)


def discard(s: State, events: i64) -> None:
    """Discard Events after replacing them, so that one comes straight back only if it must."""
    refill(s)
    s.event_discard |= events
    refill(s)


def buyable(s: State) -> i64:
    """The Events on show that the CDC's crosses can pay for, and that would have an effect."""
    crosses = tally.total(s.cdc)
    found: i64 = 0
    events = s.on_show if crosses else 0
    while events:
        card = s.variant.events[lowest(events)]
        if card.cost <= crosses and KINDS[EFFECT_KIND + card.effect].available(s, s.player()):
            found |= events & -events
        events &= events - 1
    return found & ~_being_carried_out(s) if found else found


def _being_carried_out(s: State) -> i64:
    """The Events that are bought and still on show, since their effect isn't over.

    That effect may bring an epidemic, at which Events are offered again.
    """
    events: i64 = 0
    for frame in s.stack:
        if frame.kind == kinds.PURCHASE:
            events |= bit(frame.number)
    return events


@final
class Purchase(Kind):
    """Pay for the Event `f.number`, carry it out, and replace it.

    `f.step` is the stage that comes next: _PAY, _TAKE_EFFECT, and then the replacement.
    """

    def run(self, s: State, f: Frame) -> bool:
        card = s.variant.events[f.number]
        if f.step == _PAY:
            s.push(kinds.PAYMENT, f.seat).number = card.cost
        elif f.step == _TAKE_EFFECT and not has(cards.PERSISTENT, card.effect):
            s.push(EFFECT_KIND + card.effect, f.seat).number = card.amount
        else:
            s.pop()
            kept = bit(f.number) if has(cards.PERSISTENT, card.effect) else 0
            s.on_show &= ~bit(f.number)
            s.player().reminders |= kept
            discard(s, bit(f.number) & ~kept)
        f.step += 1
        return False


@final
class Payment(Move):
    """Pick `f.number` more crosses to pay. Their colours matter, since they go back in the bag."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.COLOUR, tally.kinds(s.cdc))
        out.indifferent = tally.total(s.cdc) == f.number

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.cdc -= tally.of(action - actions.COLOUR)
        s.bag += tally.of(action - actions.COLOUR)
        f.number -= 1
        if f.number == 0:
            s.pop()

    def lead(self, action: i64) -> str:
        return "paying" if actions.COLOUR <= action < actions.ZONE else ""


register(kinds.PURCHASE, Purchase())
register(kinds.PAYMENT, Payment())
