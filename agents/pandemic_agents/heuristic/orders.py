"""Putting Player cards in order: the top of the deck, and Emergency Events drawn together."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data import actions, emergencies
from pandemic_env.board.data.cards import FIRST_EVENT
from pandemic_env.board.data.world import cities_of, colour_of
from pandemic_env.board.rules.pieces import ACTIVE, Seat
from pandemic_env.board.rules.questions import cards_per_turn
from pandemic_env.board.rules.state import ACTIONS, State
from pandemic_env.core.bits import count, has
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers

_NEVER_HELD: Final = -100


def next_emergency(offers: Offers) -> i64:
    """A continuing one goes first, so that the other ends it."""
    for action in offers.ids():
        if has(emergencies.CONTINUING, action - actions.NUMBER):
            return action
    return offers.at(0)


def next_planned_card(s: State, f: Frame, offers: Offers) -> i64:
    """Resource Planning: cards go to those who collect their colour, and Epidemics come last."""
    drawer = _drawer(s, f.number)
    return min([(-_fit(s, drawer, action), action) for action in offers.ids()])[1]


def _drawer(s: State, depth: i64) -> Seat:
    turns = depth // cards_per_turn(s) + (0 if s.phase == ACTIONS else 1)
    if s.variant.teams:
        return s.seats[(s.active // 2 + turns) % s.variant.teams * 2 + depth % 2]
    return s.seats[(s.active + turns) % s.variant.pawns]


def _fit(s: State, drawer: Seat, action: i64) -> i64:
    """The drawer's lead over the other hands in the card's colour."""
    card = action - actions.CARD
    if action >= actions.NUMBER:
        return _NEVER_HELD
    if card >= FIRST_EVENT or s.diseases[colour_of(card)].status != ACTIVE:
        return 0
    cities = cities_of(colour_of(card))
    others = [count(seat.cards & cities) for seat in s.seats if seat is not drawer]
    return count(drawer.cards & cities) - max(others)
