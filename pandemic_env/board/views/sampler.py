"""Deals the secrets that a view lacks, at random among those that fit it."""

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.board.data.cards import EPIDEMIC, FIRST_EVENT
from pandemic_env.board.data.world import ALL_CITIES
from pandemic_env.board.rules.hands import add_card
from pandemic_env.board.rules.infection_deck import memory_of_seat, with_sight
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, has, lowest, members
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
    s.player_deck = _stack_piles(s, cards, random)
    while not _deal_infection_cards(s, viewer, random):
        pass
    for seat in s.seats:
        if seat.peeked and not has(seat.audience, viewer):
            seat.memory = with_sight(s, s.memory, seat.peeked)
    return s


def _unknown_cards(seat: Seat) -> i64:
    return seat.hand_size - count(seat.cards) - count(seat.events)


def _unseen_player_cards(s: State, random: Stream) -> bytearray:
    """Shuffle the unseen City cards with as many Events of the pool as there is room for."""
    cities = ALL_CITIES & ~s.discarded_cards
    pool = s.event_pool & ~(s.discarded_events | s.removed_events)
    room = s.player_cards_left - s.epidemics_left
    for seat in s.seats:
        cities &= ~seat.cards
        pool &= ~(seat.events | seat.stored)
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
    dealt: i64 = 0
    for pile in range(i64(len(s.pile_floors)) - 1, -1, -1):
        floor: i64 = s.pile_floors[pile]
        under: i64 = s.epidemics_under[pile]
        for place in range(floor, ceiling):
            if epidemics > under and random.below(ceiling - place) < epidemics - under:
                deck[place] = EPIDEMIC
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
    places = memory_of_seat(s, s.seats[viewer]).places
    deck = bytearray(len(places))
    empty = bit(len(places)) - 1
    free = s.infection_unseen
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
    s.infection_deck = bytes(deck)
    return True


def _narrowest(places: vec[i64], empty: i64) -> i64:
    best = places[lowest(empty)]
    while empty:
        candidates = places[lowest(empty)]
        if candidates != best and count(candidates) < count(best):
            best = candidates
        empty &= empty - 1
    return best
