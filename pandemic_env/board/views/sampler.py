"""Deals the secrets that a view lacks, at random among those that fit it."""

from librt.vecs import extend, vec
from mypy_extensions import i64

from pandemic_env.board.data.cards import (
    EPIDEMIC,
    FIRST_EVENT,
    FIRST_MUTATION_EVENT,
    FIRST_STRAIN_CARD,
)
from pandemic_env.board.data.world import ALL_CITIES, NOWHERE
from pandemic_env.board.rules.hands import add_card
from pandemic_env.board.rules.infection_deck import may_be_in_deck, memory_of_viewer, with_sight
from pandemic_env.board.rules.pieces import Seat, Terrorist
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, has, lowest, members, nth, set_of
from pandemic_env.core.chance import Stream


def deal_secrets(known: State, viewer: i64, random: Stream) -> State:
    """A whole state that the viewer can't tell from the tidied view `known`."""
    s = known.copy()
    s.chance.low = random.below(1 << 31)
    s.chance.high = random.below(1 << 31)
    cards = _unseen_player_cards(s, random)
    for seat in s.seats:
        for _ in range(_unknown_cards(seat)):
            seat.hand_size -= 1
            add_card(seat, cards.pop())
    if s.mutation_events:
        # They were shuffled in after the hands were dealt, and are never held.
        cards += bytes([FIRST_MUTATION_EVENT + event for event in members(s.mutation_events)])
        random.shuffle(cards)
    s.player_deck = _stack_piles(s, cards, random)
    if s.terrorist is not None and viewer != s.terrorist.index:
        _hide(s.terrorist, random)
    while not _deal_infection_cards(s, viewer, random):
        pass
    for seat in s.seats:
        if seat.peeked and not has(seat.audience, viewer):
            seat.memory = with_sight(s, s.memory, seat.peeked)
    return s


def _hide(terrorist: Terrorist, random: Stream) -> None:
    """Put him in any city that fits the evidence, by the fewest drives if it is his turn."""
    if terrorist.city == NOWHERE and terrorist.suspects:
        terrorist.city = nth(terrorist.suspects, random.below(count(terrorist.suspects)))
    if terrorist.city != NOWHERE:
        terrorist.drives = len([step for step in terrorist.trail if not has(step, terrorist.city)])


def _unseen_epidemics(s: State, random: Stream) -> bytearray:
    """Enough Epidemic cards for the deck, to be taken from the end."""
    cards = bytearray([EPIDEMIC] * s.epidemics_left)
    if s.variant.virulent_strain:
        unseen = [
            FIRST_STRAIN_CARD + card for card in members(s.variant.strain_pool & ~s.strain_cards)
        ]
        strain_cards = bytearray([card for card in unseen if card not in s.unresolved])
        random.shuffle(strain_cards)
        cards += strain_cards
    return cards


def _unknown_cards(seat: Seat) -> i64:
    return seat.hand_size - count(seat.cards) - count(seat.events)


def _unseen_player_cards(s: State, random: Stream) -> bytearray:
    """Shuffle the unseen City cards with as many Events of the pool as there is room for."""
    cities = ALL_CITIES & ~s.discarded_cards
    pool = s.event_pool & ~(s.discarded_events | s.removed_events)
    room = s.player_cards_left - s.epidemics_left - count(s.mutation_events)
    for seat in s.seats:
        cities &= ~seat.cards
        pool &= ~(seat.events | seat.stored | seat.reminders)
        room += _unknown_cards(seat)
    events = members(pool)
    random.shuffle(events)
    cards = members(cities)
    for index in range(room - count(cities)):
        cards.append(FIRST_EVENT + events[index])
    random.shuffle(cards)
    return cards


def _stack_piles(s: State, cards: bytearray, random: Stream) -> bytes:
    """Put each Epidemic at a random place in its own pile, and the cards around them."""
    deck = bytearray(s.player_cards_left)
    ceiling = s.player_cards_left
    epidemics = s.epidemics_left
    epidemic_cards = _unseen_epidemics(s, random)
    dealt: i64 = 0
    for pile in range(i64(len(s.pile_floors)) - 1, -1, -1):
        floor: i64 = s.pile_floors[pile]
        under: i64 = s.epidemics_under[pile]
        for place in range(floor, ceiling):
            if epidemics > under and random.below(ceiling - place) < epidemics - under:
                deck[place] = epidemic_cards.pop()
                epidemics -= 1
            else:
                deck[place] = cards[dealt]
                dealt += 1
        ceiling = floor
    return bytes(deck)


def _deal_infection_cards(s: State, viewer: i64, random: Stream) -> bool:
    """Fill the places with the fewest candidates first. False after a dead end.

    Where the candidate sets nest, as Intensify and Forecast leave them, there is no dead end and
    every order that fits is equally likely.
    """
    memory = memory_of_viewer(s, viewer)
    places = memory.places
    hidden_hand = s.terrorist is not None and viewer != s.terrorist.index
    if hidden_hand:
        places = extend(places[:], memory.held)
    deck = bytearray(len(places))
    empty = bit(len(places)) - 1
    free = may_be_in_deck(s)
    while empty:
        candidates = _narrowest(places, empty)
        cards = members(candidates & free)
        random.shuffle(cards)
        for place in members(empty):
            if places[place] == candidates:
                if not cards:
                    return False
                deck[place] = cards.pop()
                free &= ~bit(deck[place])
                empty &= ~bit(place)
    s.infection_deck = bytes(deck[: s.infection_top])
    if hidden_hand and s.terrorist is not None:
        s.terrorist.cards = set_of(list(deck[s.infection_top :]))
    return True


def _narrowest(places: vec[i64], empty: i64) -> i64:
    best = places[lowest(empty)]
    while empty:
        candidates = places[lowest(empty)]
        if candidates != best and count(candidates) < count(best):
            best = candidates
        empty &= empty - 1
    return best
