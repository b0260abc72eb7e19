"""Fixed rules for ordering cards: by Resource Planning, and Emergency Events drawn together."""

from typing import Final

from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import ACTIONS_PHASE, FIRST_EVENT_CARD, Action, Emergency
from pandemic_env.search import count, has
from pandemic_env.search.board import Seat, State, cities_of, colour_of

_NEVER_HELD: Final = -100  # the fit of a card that goes to no hand, such as an Epidemic


def next_emergency(s: State) -> i64:
    """The Emergency Event to resolve next. A continuing one goes first, so the other ends it."""
    for action in s.legal_actions():
        if has(Emergency.CONTINUING, action - Action.NUMBER):
            return action
    return s.legal_actions()[0]


def next_planned_card(s: State) -> i64:
    """Resource Planning: cards go to those who collect their colour, and Epidemics come last."""
    drawer = _drawer(s, s.picked_number)
    return min([(-_fit(s, drawer, action), action) for action in s.legal_actions()])[1]


def _drawer(s: State, depth: i64) -> Seat:
    """The seat that will draw the card at this depth of the Player deck."""
    turns = depth // s.cards_per_turn + (0 if s.phase == ACTIONS_PHASE else 1)
    if s.set_up.teams:
        return s.seats[(s.active // 2 + turns) % s.set_up.teams * 2 + depth % 2]
    return s.seats[(s.active + turns) % s.set_up.pawns]


def _fit(s: State, drawer: Seat, action: i64) -> i64:
    """How well a card suits its drawer: their lead over the other hands in the card's colour."""
    card = action - Action.CARD
    if action >= Action.NUMBER:
        return _NEVER_HELD
    if card >= FIRST_EVENT_CARD or s.diseases[colour_of(card)].is_cured:
        return 0
    cities = cities_of(colour_of(card))
    others = [count(seat.cards & cities) for seat in s.seats if seat is not drawer]
    return count(drawer.cards & cities) - max(others)
