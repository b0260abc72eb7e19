"""Share Knowledge, and asking for a card from a hand that can't be seen."""

from typing import cast, final

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.data.bonus import ISOLATED_SAMPLE
from pandemic_env.board.data.cards import ANY_CARD, SAMPLE_MEMBER, card_of
from pandemic_env.board.data.world import ALL_CITIES
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.consent import may_give
from pandemic_env.board.rules.hands import receive, remove_card, show
from pandemic_env.board.rules.kinds import (
    KINDS,
    Move,
    Prompt,
    chosen_card,
    chosen_seat,
    offer_cards,
    offer_seats,
    register,
)
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.questions import share_cost, shareable_cards
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, count, has, lowest
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers


def companions(s: State, seat: Seat) -> i64:
    """The other seats whose pawns are in this seat's city."""
    found: i64 = 0
    for other in s.seats:
        if other.city == seat.city:
            found |= bit(other.index)
    return found & ~bit(seat.index)


def hand_over(s: State, giver: Seat, taker: Seat, cards: i64) -> None:
    """Move a card from one hand to another. `cards` is a set with just that card."""
    remove_card(giver, card_of(lowest(cards)))
    receive(s, taker, card_of(lowest(cards)))


def possible_cards(s: State, asker: Seat, holder: Seat) -> i64:
    """The City cards and Samples that a hidden hand may hold, for all that the asker knows."""
    if holder.hand_size == count(holder.shown):
        return holder.shown
    accounted = s.cards_on_table()
    bonus = s.variant.printed.bonus_cards - s.discarded_bonus
    for seat in s.seats:
        if has(seat.audience, asker.index):
            accounted |= seat.cards
            bonus -= seat.bonus
        else:
            accounted |= seat.shown
            bonus -= tally.one_of_each(seat.shown >> SAMPLE_MEMBER << ISOLATED_SAMPLE)
    samples = tally.kinds(bonus) >> ISOLATED_SAMPLE << SAMPLE_MEMBER
    return holder.shown | (ALL_CITIES & ~accounted) | samples


class Handover(Move):
    """A move that passes a City card. A role's power overrides `allowed` and `pay`."""

    def allowed(self, s: State, giver: Seat, taker: Seat) -> i64:
        """The cards that may pass between these two seats, if the giver holds them."""
        if giver.city != taker.city or share_cost(s, giver, taker) > s.actions_left:
            return 0
        return shareable_cards(s, giver)

    def pay(self, s: State, giver: Seat, taker: Seat) -> None:
        """Spend what the move costs."""
        s.actions_left -= share_cost(s, giver, taker)


class Give(Handover):
    """Pick a card, which `f.cards` then holds, and then the seat that gets it."""

    def available(self, s: State, seat: Seat) -> bool:
        return self._all_gifts(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        giver = s.seats[f.seat]
        if not f.cards:
            offer_cards(self._all_gifts(s, giver), out)
            return
        for taker in s.seats:
            if self._gifts(s, giver, taker) & f.cards:
                offer_seats(s, f.seat, bit(taker.index), out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        giver = s.seats[f.seat]
        if not f.cards:
            f.cards = chosen_card(action)
            show(s, giver, action - actions.CARD)
            return
        taker = s.seats[chosen_seat(s, f.seat, action)]
        if may_give(s, f, action, taker):
            s.pop()
            self.pay(s, giver, taker)
            hand_over(s, giver, taker, f.cards)

    def _all_gifts(self, s: State, giver: Seat) -> i64:
        cards: i64 = 0
        for taker in s.seats:
            cards |= self._gifts(s, giver, taker)
        return cards

    def _gifts(self, s: State, giver: Seat, taker: Seat) -> i64:
        allowed = self.allowed(s, giver, taker)
        if allowed == 0 or taker is giver:
            return 0
        refused: i64 = taker.refused if s.are_rivals(giver.index, taker.index) else 0
        return giver.cards_and_samples() & allowed & ~refused


class Take(Handover):
    """Pick a card, which `f.cards` then holds, and then the seat that it comes from.

    If that hand is hidden, the taker may ask for any card that could be in it for all that he
    knows, and its holder answers a `Request`.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return self._all_requests(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        taker = s.seats[f.seat]
        if not f.cards:
            requests = self._all_requests(s, taker)
            offer_cards(requests, out)
            if has(requests, ANY_CARD):
                out.add(actions.ANY)
            return
        for giver in s.seats:
            if self._requests(s, taker, giver) & f.cards:
                offer_seats(s, f.seat, bit(giver.index), out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if not f.cards:
            f.cards = bit(ANY_CARD) if action == actions.ANY else chosen_card(action)
            return
        s.pop()
        giver = s.seats[chosen_seat(s, f.seat, action)]
        if has(giver.audience, f.seat):
            self.pay(s, giver, s.seats[f.seat])
            hand_over(s, giver, s.seats[f.seat], f.cards)
        else:
            request = s.push(kinds.REQUEST, giver.index)
            request.pawn = f.seat
            request.cards = f.cards
            request.number = f.kind

    def _all_requests(self, s: State, taker: Seat) -> i64:
        requests: i64 = 0
        for giver in s.seats:
            requests |= self._requests(s, taker, giver)
        return requests

    def _requests(self, s: State, taker: Seat, giver: Seat) -> i64:
        if giver.city != taker.city or giver is taker:
            return 0
        allowed = self.allowed(s, giver, taker)
        if has(giver.audience, taker.index):
            return giver.cards_and_samples() & allowed
        cards = possible_cards(s, taker, giver) & allowed
        if cards & ALL_CITIES and has(allowed, ANY_CARD):
            cards |= bit(ANY_CARD)
        return cards & ~giver.refused


@final
class Request(Prompt):
    """The holder of a hidden hand gives the card that is asked for, or refuses.

    `f.pawn` is the seat that asks, `f.cards` the card or ANY_CARD, and `f.number` the kind of the
    move that asked. A refusal looks the same whether or not the card is in the hand.
    """

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.REFUSE)
        holder = s.seats[f.seat]
        if has(f.cards, ANY_CARD):
            out.add_set(actions.CARD, holder.cards)
        elif holder.cards_and_samples() & f.cards:
            out.add(actions.ACCEPT)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        giver = s.seats[f.seat]
        if action == actions.REFUSE:
            giver.refused |= f.cards
            return
        cast(Take, KINDS[f.number]).pay(s, giver, s.seats[f.pawn])
        cards = f.cards if action == actions.ACCEPT else chosen_card(action)
        hand_over(s, giver, s.seats[f.pawn], cards)

    def lead(self, action: i64) -> str:
        return "give" if action >= actions.CARD else ""


register(actions.GIVE, Give())
register(actions.TAKE, Take())
register(kinds.REQUEST, Request())
