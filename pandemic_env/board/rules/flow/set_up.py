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
from pandemic_env.board.rules.emergency_pieces import EmergencyDeck
from pandemic_env.board.rules.hands import deal_card
from pandemic_env.board.rules.in_the_lab import lab_board, solo, team
from pandemic_env.board.rules.infection_deck import add_layer, draw_top
from pandemic_env.board.rules.on_the_brink import bioterrorist
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, lowest, members, zeros
from pandemic_env.core.chance import Purpose

_STARTING_HAND: Final = bytes([0, 0, 4, 3, 2, 2, 2])  # by the number of hands
_MOST_PILES: Final = 7
_EPIDEMICS: Final = bytes([EPIDEMIC] * _MOST_PILES)
_IN_ORDER: Final = bytes(range(_MOST_PILES))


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
        lab_board.set_up(s, s.lab)
    if s.bioterrorist is not None:
        bioterrorist.set_up(s, s.bioterrorist)


def _deal_roles(s: State) -> None:
    if len(s.variant.fixed_roles):
        for index in range(s.variant.pawns):
            s.seats[index].role = s.variant.fixed_roles[index]
    elif not s.variant.teams:
        dealt = s.chance.shuffle(purposes.ROLES, members(s.variant.role_pool))
        for index in range(s.variant.pawns):
            s.seats[index].role = dealt[-1 - index]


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
    """Shuffle the City and Event cards, deal the starting hands, and return the rest."""
    s.event_pool = s.variant.event_pool
    events = s.chance.shuffle(purposes.EVENTS, members(s.event_pool))
    chosen: i64 = 0
    for index in range(s.variant.events):
        chosen |= bit(events[-1 - index])
    cards = members(ALL_CITIES & ~s.discarded_cards) + _numbered(members(chosen), FIRST_EVENT)
    cards = s.chance.shuffle(purposes.PLAYER_CARDS, cards)
    left: i64 = len(cards)
    for seat in s.seats:
        for _each in range(_STARTING_HAND[s.variant.players]):
            left -= 1
            deal_card(s, seat, cards[left])
    return cards[:left]


def _add_mutation(s: State, cards: bytearray) -> bytearray:
    s.infection_discard |= PURPLE_CARDS
    s.mutation_events = ALL_MUTATION_EVENTS
    cards += _numbered(members(ALL_MUTATION_EVENTS), FIRST_MUTATION_EVENT)
    return s.chance.shuffle(purposes.PLAYER_CARDS, cards)


def _epidemic_cards(s: State) -> bytearray:
    """The Epidemic cards: at least one for each pile, with the top pile's last."""
    if not s.variant.virulent_strain:
        return bytearray(_EPIDEMICS[: s.variant.epidemics])
    return _dealt(s, purposes.STRAIN_CARDS, members(s.variant.strain_pool), FIRST_STRAIN_CARD)


def _bonus_cards(s: State) -> bytearray:
    s.bonus_cards = s.variant.epidemics
    s.bonus_under = _IN_ORDER[: s.variant.epidemics]
    s.top_bonus_least = s.top_bonus_most = 1
    cards = bytearray(tally.listed(s.variant.printed.bonus_cards))
    return _dealt(s, purposes.BONUS_CARDS, cards, FIRST_BONUS)


def _emergency_cards(s: State, deck: EmergencyDeck) -> bytearray:
    deck.left = s.variant.epidemics
    deck.under = _IN_ORDER[: s.variant.epidemics]
    return _dealt(s, purposes.EMERGENCY_EVENTS, members(ALL_EMERGENCIES), FIRST_EMERGENCY)


def _dealt(s: State, purpose: Purpose, items: bytearray, first_card: i64) -> bytearray:
    return _numbered(s.chance.shuffle(purpose, items), first_card)


def _numbered(items: bytearray, first_card: i64) -> bytearray:
    """Turn indices among one kind of card into the numbers of Player cards, in place."""
    for index in range(i64(len(items))):
        items[index] = first_card + items[index]
    return items


def _stack_player_deck(s: State, cards: bytearray) -> None:
    """Shuffle an Epidemic into each pile. Piles are made from the top, where the larger ones go."""
    extras = [_epidemic_cards(s)]
    if s.variant.bonus_cards:
        extras.append(_bonus_cards(s))
    if s.emergency_deck is not None:
        extras.append(_emergency_cards(s, s.emergency_deck))
    piles = s.variant.epidemics
    left: i64 = len(cards)
    deck = zeros(left + piles * len(extras))
    floors = zeros(piles)
    for under in range(piles - 1, -1, -1):
        size = (left + under) // (under + 1)
        left -= size
        pile = zeros(size + len(extras))
        _copy(cards, left, size, pile, 0)
        for kind in range(i64(len(extras))):
            pile[size + kind] = extras[kind][under - piles]
        floors[under] = left + under * len(extras)
        pile = s.chance.shuffle(purposes.PLAYER_PILE, pile)
        _copy(pile, 0, len(pile), deck, floors[under])
    s.player_deck = bytes(deck)
    s.player_cards_left = len(deck)
    s.epidemics_left = piles
    s.pile_floors = bytes(floors)
    s.epidemics_under = _IN_ORDER[:piles]


def _copy(source: bytearray, start: i64, size: i64, target: bytearray, place: i64) -> None:
    """Copy part of one array into another. Compiled, this is quicker than assigning to a slice."""
    for index in range(size):
        target[place + index] = source[start + index]


def _first_player(s: State) -> i64:
    """The seat that holds the most populous city, or the earliest such seat in a tie."""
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
