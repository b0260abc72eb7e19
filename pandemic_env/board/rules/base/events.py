"""The Events of the base box."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events
from pandemic_env.board.data.world import ALL_CITIES
from pandemic_env.board.rules.consent import may_move
from pandemic_env.board.rules.infection_deck import (
    deck_size,
    forget_order,
    lift,
    peek,
)
from pandemic_env.board.rules.kinds import Event, chosen_seat, offer_seats
from pandemic_env.board.rules.movement import elsewhere, free_pawns, move_pawn
from pandemic_env.board.rules.peeks import chosen_infection_card, offer_seen_cards
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.questions import planes_fly
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.stations import place_station
from pandemic_env.board.rules.windows import (
    ANY_TIME,
    BEFORE_INFECTIONS,
    BEFORE_INTENSIFY,
    WHILE_ACTING,
    register_event,
)
from pandemic_env.core.bits import bit
from pandemic_env.core.frames import NOBODY, Frame
from pandemic_env.core.offers import Offers

FORECAST_CARDS: Final = 6


@final
class Airlift(Event):
    """Pick the pawn, which `f.pawn` then holds, and then where it goes."""

    def available(self, s: State, seat: Seat) -> bool:
        return planes_fly(s) and free_pawns(s, seat) != 0

    def turned_down(self, s: State, f: Frame) -> None:
        """The card is already played, so its holder picks another pawn, if any can move."""
        f.pawn = NOBODY
        if not self.available(s, s.seats[f.seat]):
            s.pop()

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.pawn == NOBODY:
            offer_seats(s, f.seat, free_pawns(s, s.seats[f.seat]), out)
        else:
            out.add_set(actions.SPACE, elsewhere(s, s.seats[f.pawn]))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.pawn == NOBODY:
            f.pawn = chosen_seat(s, f.seat, action)
        elif may_move(s, f, action, s.seats[f.pawn], action - actions.SPACE):
            s.pop()
            move_pawn(s, s.seats[f.pawn], action - actions.SPACE)


@final
class Forecast(Event):
    """Pick the new order from the top down. `f.number` is how many cards are in place so far."""

    def __init__(self, moments: i64, key_moments: i64) -> None:
        super().__init__(moments, key_moments)
        self.may_pause = True

    def available(self, s: State, seat: Seat) -> bool:
        return deck_size(s) > 0

    def run(self, s: State, f: Frame) -> bool:
        forget_order(s, FORECAST_CARDS)
        peek(s, s.seats[f.seat], FORECAST_CARDS)
        if f.number < min(FORECAST_CARDS, deck_size(s)):
            return True
        s.pop()
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        offer_seen_cards(s, s.seats[f.seat], f.number, FORECAST_CARDS, out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        lift(s, chosen_infection_card(action), f.number)
        f.number += 1

    def audience(self, s: State, f: Frame, action: i64) -> i64:
        return s.seats[f.seat].audience


@final
class GovernmentGrant(Event):
    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.SPACE, s.variant.map.spaces & ~s.stations)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        place_station(s, s.seats[f.seat], action - actions.SPACE)


@final
class OneQuietNight(Event):
    """It stays in force until `InfectCities` skips a step that has yet to draw a card."""

    def run(self, s: State, f: Frame) -> bool:
        s.pop()
        s.in_force |= bit(events.ONE_QUIET_NIGHT)
        return False


@final
class ResilientPopulation(Event):
    def available(self, s: State, seat: Seat) -> bool:
        return s.infection_discard & ALL_CITIES != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.CARD, s.infection_discard & ALL_CITIES)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        s.infection_discard &= ~bit(action - actions.CARD)


register_event(events.AIRLIFT, Airlift(ANY_TIME, WHILE_ACTING))
register_event(events.FORECAST, Forecast(ANY_TIME, BEFORE_INFECTIONS))
register_event(events.GOVERNMENT_GRANT, GovernmentGrant(ANY_TIME, WHILE_ACTING))
register_event(events.ONE_QUIET_NIGHT, OneQuietNight(ANY_TIME, BEFORE_INFECTIONS))
register_event(
    events.RESILIENT_POPULATION, ResilientPopulation(ANY_TIME | BEFORE_INTENSIFY, BEFORE_INTENSIFY)
)
