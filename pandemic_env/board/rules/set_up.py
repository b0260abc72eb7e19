"""Setting up a game."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data.cards import (
    ALL_MUTATION_EVENTS,
    EPIDEMIC,
    FIRST_BONUS,
    FIRST_EMERGENCY,
    FIRST_EVENT,
    FIRST_MUTATION_EVENT,
    FIRST_STRAIN_CARD,
    PURPLE_CARDS,
)
from pandemic_env.board.data.emergencies import ALL_EMERGENCIES
from pandemic_env.board.data.world import (
    ALL_CITIES,
    ATLANTA,
    CITIES,
    POPULATIONS,
    PURPLE,
    STANDARD_COLOURS,
    colour_of,
)
from pandemic_env.board.rules import kinds, purposes
from pandemic_env.board.rules.hands import deal_card
from pandemic_env.board.rules.in_the_lab import bench, solo, team
from pandemic_env.board.rules.infection_deck import add_layer, draw_top
from pandemic_env.board.rules.on_the_brink import bioterrorist
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, lowest, members

_STARTING_HAND: Final = bytes([0, 0, 4, 3, 2, 2, 2])  # by the number of hands


def set_up(s: State) -> None:
    """Deal a game into a fresh state. Running it then begins the first turn."""
    s.stations = bit(ATLANTA)
    s.infection_marker = s.variant.first_marker_space
    _deal_roles(s)
    _infect_nine_cities(s)
    if s.variant.hinterlands:
        for colour in range(i64(STANDARD_COLOURS)):
            s.diseases[colour].set_cubes(CITIES + colour, 1)
    if s.variant.superbug:
        _add_superbug_cards(s)
    if s.variant.solo:
        solo.discard_cities(s)
    cards = _deal_hands(s)
    if s.variant.mutation:
        cards = _add_mutation(s, cards)
    _stack_player_deck(s, cards)
    s.push(kinds.TURN, 0)
    if s.variant.teams:
        team.set_up(s)
    elif not s.variant.solo:
        s.active = _first_player(s)
    if s.lab is not None:
        bench.set_up(s, s.lab)
    if s.terrorist is not None:
        bioterrorist.set_up(s, s.terrorist)


def _deal_roles(s: State) -> None:
    dealt = s.variant.fixed_roles
    if len(dealt) == 0:
        if s.variant.teams:
            return
        dealt = bytes(s.chance.shuffle(purposes.ROLES, members(s.variant.role_pool)))[::-1]
    for index in range(s.variant.pawns):
        s.seats[index].role = dealt[index]


def _infect_nine_cities(s: State) -> None:
    s.infection_deck = bytes(s.chance.shuffle_set(purposes.INFECTION_DECK, ALL_CITIES))
    add_layer(s, ALL_CITIES)
    for drawn in range(i64(9)):
        city = draw_top(s)
        s.note("{space} starts infected", space=city)
        # Not through `place_cubes`: no role protects a city during set-up.
        s.diseases[colour_of(city)].set_cubes(city, 3 - drawn // 3)
        if s.variant.worldwide_panic and drawn % 3 == 0:
            s.diseases[PURPLE].set_cubes(city, 1 + drawn // 3)
        elif s.variant.superbug and drawn % 3 == 0:
            s.diseases[colour_of(city)].set_cubes(city, 2 - drawn // 3)
            s.diseases[PURPLE].set_cubes(city, 1)


def _add_superbug_cards(s: State) -> None:
    s.infection_discard |= bit(CITIES)
    s.infection_deck = s.infection_deck[: s.infection_top] + bytes([CITIES + 1])
    add_layer(s, bit(CITIES + 1))


def _deal_hands(s: State) -> bytearray:
    """Shuffle the City and Event cards, deal from them, and give back the rest."""
    s.event_pool = s.variant.event_pool
    events = s.chance.shuffle(purposes.EVENTS, members(s.event_pool))
    cards = members(ALL_CITIES & ~s.discarded_cards)
    for event in sorted(events[len(events) - s.variant.events :]):
        cards.append(FIRST_EVENT + event)
    cards = s.chance.shuffle(purposes.PLAYER_CARDS, cards)
    left: i64 = len(cards)
    for seat in s.seats:
        for _ in range(_STARTING_HAND[s.variant.players]):
            left -= 1
            deal_card(s, seat, cards[left])
    return cards[:left]


def _add_mutation(s: State, cards: bytearray) -> bytearray:
    s.infection_discard |= PURPLE_CARDS
    s.mutation_events = ALL_MUTATION_EVENTS
    for event in members(ALL_MUTATION_EVENTS):
        cards.append(FIRST_MUTATION_EVENT + event)
    return s.chance.shuffle(purposes.PLAYER_CARDS, cards)


def _epidemic_cards(s: State) -> list[int]:
    """At least one for each pile, the top pile's first."""
    if not s.variant.virulent_strain:
        return [EPIDEMIC] * s.variant.epidemics
    shuffled = s.chance.shuffle(purposes.STRAIN_CARDS, members(s.variant.strain_pool))
    return [FIRST_STRAIN_CARD + card for card in reversed(shuffled)]


def _bonus_cards(s: State) -> list[int]:
    """None, or at least one for each pile, the top pile's first."""
    if not s.variant.bonus_cards:
        return []
    piles = s.bonus_cards = s.variant.epidemics
    s.bonus_under = bytes(range(piles))
    s.top_bonus_least = s.top_bonus_most = 1
    cards = bytearray(tally.listed(s.variant.printed.bonus_cards))
    return [FIRST_BONUS + card for card in reversed(s.chance.shuffle(purposes.BONUS_CARDS, cards))]


def _emergency_cards(s: State) -> list[int]:
    """The same for the Emergency Events."""
    if s.emergency_deck is None:
        return []
    s.emergency_deck.left = s.variant.epidemics
    s.emergency_deck.under = bytes(range(s.variant.epidemics))
    cards = s.chance.shuffle(purposes.EMERGENCY_EVENTS, members(ALL_EMERGENCIES))
    return [FIRST_EMERGENCY + card for card in reversed(cards)]


def _stack_player_deck(s: State, cards: bytearray) -> None:
    """Shuffle an Epidemic into each pile. Piles are made from the top, where the larger ones go."""
    piles = s.variant.epidemics
    left: i64 = len(cards)
    extras = [kind for kind in (_epidemic_cards(s), _bonus_cards(s), _emergency_cards(s)) if kind]
    deck = bytearray()
    floors = bytearray(piles)
    for under in range(piles - 1, -1, -1):
        size = (left + under) // (under + 1)
        pile = cards[left - size : left]
        for kind in extras:
            pile.append(kind[piles - 1 - under])
        deck = s.chance.shuffle(purposes.PLAYER_PILE, pile) + deck
        left -= size
        floors[under] = left + under * len(extras)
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
