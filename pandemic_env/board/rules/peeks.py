"""Picking among the Infection cards that a seat has peeked at."""

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.data.world import ALL_CITIES, CITIES
from pandemic_env.board.rules.infection_deck import deck_size, memory_of_seat
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core.offers import Offers


def offer_seen_cards(s: State, looker: Seat, first: i64, end: i64, out: Offers) -> None:
    """Offer the Infection cards just peeked at, from the depth `first` to just above `end`."""
    places = memory_of_seat(s, looker).places
    for depth in range(first, min(end, deck_size(s))):
        card = places[s.infection_top - 1 - depth]
        out.add_set(actions.CARD, card & ALL_CITIES)
        out.add_set(actions.PURPLE_CARD, card >> CITIES)


def chosen_infection_card(action: i64) -> i64:
    purple = action - actions.PURPLE_CARD
    return CITIES + purple if purple >= 0 else action - actions.CARD
