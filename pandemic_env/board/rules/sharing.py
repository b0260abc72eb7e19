"""Share Knowledge, and asking for a card from a hand that can't be seen."""

from typing import Final, cast, final

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.data.world import ALL_CITIES, CITIES
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.hands import receive, remove_card, show
from pandemic_env.board.rules.kinds import (
    KINDS,
    Move,
    Prompt,
    chosen_seat,
    finish_action,
    offer_seats,
    register,
)
from pandemic_env.board.rules.pieces import Frame, Seat
from pandemic_env.board.rules.questions import shareable_cards
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, has, lowest
from pandemic_env.core.offers import Offers

# In a set of requests: "a card of your choice".
ANY_CARD: Final = CITIES


def companions(s: State, seat: Seat) -> i64:
    """The other seats whose pawns are in this seat's city."""
    found: i64 = 0
    for other in s.seats:
        if other.city == seat.city:
            found |= bit(other.index)
    return found & ~bit(seat.index)


def hand_over(s: State, giver: Seat, taker: Seat, city: i64) -> None:
    remove_card(giver, city)
    receive(s, taker, city)


def possible_cards(s: State, asker: Seat, holder: Seat) -> i64:
    """The City cards that a hidden hand may hold, for all that the asker knows."""
    if holder.hand_size == count(holder.shown):
        return holder.shown
    accounted = s.discarded_cards
    for seat in s.seats:
        accounted |= seat.cards if has(seat.audience, asker.index) else seat.shown
    return holder.shown | (ALL_CITIES & ~accounted)


@final
class Give(Move):
    def available(self, s: State, seat: Seat) -> bool:
        return seat.cards & shareable_cards(s, seat) != 0 and companions(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        if f.cards:
            offer_seats(s, f.seat, companions(s, seat), out)
        else:
            out.add_set(actions.CARD, seat.cards & shareable_cards(s, seat))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if not f.cards:
            f.cards = bit(action - actions.CARD)
            show(s, s.seats[f.seat], action - actions.CARD)
            return
        finish_action(s)
        hand_over(s, s.seats[f.seat], s.seats[chosen_seat(s, f.seat, action)], lowest(f.cards))


class Take(Move):
    """Pick a card and then its holder. A hidden hand is asked, on what the taker knows alone."""

    def allowed(self, s: State, giver: Seat) -> i64:
        """The cards that this move may take from a seat."""
        return shareable_cards(s, giver)

    def pay(self, s: State) -> None:
        s.actions_left -= 1

    def available(self, s: State, seat: Seat) -> bool:
        return self._all_requests(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        taker = s.seats[f.seat]
        if not f.cards:
            requests = self._all_requests(s, taker)
            out.add_set(actions.CARD, requests & ALL_CITIES)
            if has(requests, ANY_CARD):
                out.add(actions.ANY)
            return
        for giver in s.seats:
            if self._requests(s, taker, giver) & f.cards:
                offer_seats(s, f.seat, bit(giver.index), out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if not f.cards:
            f.cards = bit(ANY_CARD if action == actions.ANY else action - actions.CARD)
            return
        s.pop()
        giver = s.seats[chosen_seat(s, f.seat, action)]
        if has(giver.audience, f.seat):
            self.pay(s)
            hand_over(s, giver, s.seats[f.seat], lowest(f.cards))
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
        allowed = self.allowed(s, giver)
        if has(giver.audience, taker.index):
            return giver.cards & allowed
        cards = possible_cards(s, taker, giver) & allowed
        if cards and has(allowed, ANY_CARD):
            cards |= bit(ANY_CARD)
        return cards & ~giver.refused


@final
class Request(Prompt):
    """The holder's answer to `pawn`, who asks for `cards` by the move of kind `number`.

    A refusal looks the same whether or not the card is there.
    """

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.REFUSE)
        held = s.seats[f.seat].cards
        if has(f.cards, ANY_CARD):
            out.add_set(actions.CARD, held)
        elif held & f.cards:
            out.add(actions.ACCEPT)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        giver = s.seats[f.seat]
        if action == actions.REFUSE:
            giver.refused |= f.cards
            return
        cast(Take, KINDS[f.number]).pay(s)
        city = lowest(f.cards) if action == actions.ACCEPT else action - actions.CARD
        hand_over(s, giver, s.seats[f.pawn], city)

    def lead(self, action: i64) -> str:
        return "give" if action >= actions.CARD else ""


register(actions.GIVE, Give())
register(actions.TAKE, Take())
register(kinds.REQUEST, Request())
