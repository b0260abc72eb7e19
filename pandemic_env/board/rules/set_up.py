"""Setting up a game."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data.cards import EPIDEMIC, FIRST_EVENT
from pandemic_env.board.data.world import ALL_CITIES, ATLANTA, POPULATIONS, colour_of
from pandemic_env.board.rules import kinds, purposes
from pandemic_env.board.rules.hands import deal_card
from pandemic_env.board.rules.infection_deck import add_layer, draw_top
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.turn import begin_turn
from pandemic_env.core.bits import bit, lowest, members

_STARTING_HAND: Final = bytes([0, 0, 4, 3, 2])


def set_up(s: State) -> None:
    """Deal a game into a fresh state, and begin its first turn."""
    s.stations = bit(ATLANTA)
    _deal_roles(s)
    _infect_nine_cities(s)
    _stack_player_deck(s, _deal_hands(s))
    s.push(kinds.TURN, 0)
    begin_turn(s, _first_player(s))


def _deal_roles(s: State) -> None:
    dealt = s.variant.fixed_roles
    if len(dealt) == 0:
        dealt = bytes(s.chance.shuffle_set(purposes.ROLES, s.variant.role_pool))[::-1]
    for seat in s.seats:
        seat.role = dealt[seat.index]


def _infect_nine_cities(s: State) -> None:
    s.infection_deck = bytes(s.chance.shuffle_set(purposes.INFECTION_DECK, ALL_CITIES))
    add_layer(s, ALL_CITIES)
    for drawn in range(i64(9)):
        city = draw_top(s)
        s.note("{space} starts infected", space=city)
        # Not through `place_cubes`: no role protects a city during set-up.
        s.diseases[colour_of(city)].set_cubes(city, 3 - drawn // 3)


def _deal_hands(s: State) -> bytearray:
    """Shuffle the City and Event cards, deal from them, and give back the rest."""
    s.event_pool = s.variant.event_pool
    events = s.chance.shuffle_set(purposes.EVENTS, s.event_pool)
    cards = members(ALL_CITIES)
    for event in sorted(events[len(events) - s.variant.events :]):
        cards.append(FIRST_EVENT + event)
    cards = s.chance.shuffle(purposes.PLAYER_CARDS, cards)
    left: i64 = len(cards)
    for seat in s.seats:
        for _ in range(_STARTING_HAND[s.variant.players]):
            left -= 1
            deal_card(s, seat, cards[left])
    return cards[:left]


def _stack_player_deck(s: State, cards: bytearray) -> None:
    """Shuffle an Epidemic into each pile. Piles are made from the top, where the larger ones go."""
    piles = s.variant.epidemics
    left: i64 = len(cards)
    deck = bytearray()
    floors = bytearray(piles)
    for under in range(piles - 1, -1, -1):
        size = (left + under) // (under + 1)
        pile = cards[left - size : left]
        pile.append(EPIDEMIC)
        deck = s.chance.shuffle(purposes.PLAYER_PILE, pile) + deck
        left -= size
        floors[under] = left + under
    s.player_deck = bytes(deck)
    s.player_cards_left = len(deck)
    s.epidemics_left = piles
    s.pile_floors = bytes(floors)
    s.epidemics_under = bytes(range(piles))


def _first_player(s: State) -> i64:
    """Whoever holds the most populous city; the earliest seat on a tie."""
    first: i64 = 0
    greatest: i64 = 0
    for seat in s.seats:
        cards = seat.cards
        while cards:
            if POPULATIONS[lowest(cards)] > greatest:
                greatest = POPULATIONS[lowest(cards)]
                first = seat.index
            cards &= cards - 1
    return first
