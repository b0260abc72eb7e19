"""The Infection deck, and what each seat remembers of its order."""

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.board.data.seats import EVERYONE
from pandemic_env.board.rules import purposes
from pandemic_env.board.rules.pieces import NONE, Memory, Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, has


def deck_size(s: State) -> i64:
    return s.infection_top - s.infection_bottom


def draw_top(s: State) -> i64:
    """Turn the top card up and discard it. NONE only if every card has left the game."""
    if not _restock(s):
        return NONE
    s.infection_top -= 1
    return _turn_up(s, s.infection_deck[s.infection_top])


def draw_bottom(s: State) -> i64:
    if not _restock(s):
        return NONE
    s.infection_bottom += 1
    return _turn_up(s, s.infection_deck[s.infection_bottom - 1])


def _turn_up(s: State, card: i64) -> i64:
    s.infection_unseen &= ~bit(card)
    s.infection_discard |= bit(card)
    s.changed()
    return card


def _restock(s: State) -> bool:
    if deck_size(s) == 0 and s.infection_discard:
        s.note("the Infection deck is empty")
        intensify(s)
    return deck_size(s) > 0


def intensify(s: State) -> None:
    """Shuffle the discards onto the deck, as a layer whose cards everyone knows."""
    s.note("the Infection discards are shuffled onto the deck")
    layer = s.infection_discard
    shuffled = s.chance.shuffle_set(purposes.INTENSIFY, layer)
    s.infection_deck = s.infection_deck[s.infection_bottom : s.infection_top] + bytes(shuffled)
    add_layer(s, layer)
    s.infection_discard = 0
    s.changed()


def add_layer(s: State, layer: i64) -> None:
    """Remember a layer on top, and renumber the places from the deck's present bottom.

    With no layer this only forgets the cards that have been drawn.
    """
    size = deck_size(s)
    s.memory = _with_layer(s, s.memory, layer)
    for seat in s.seats:
        seat.peeked = (seat.peeked >> s.infection_bottom) & (bit(size) - 1)
        if seat.memory is not None:
            seat.memory = _with_layer(s, seat.memory, layer)
    s.infection_bottom = 0
    s.infection_top = size + count(layer)
    s.infection_unseen |= layer


def _with_layer(s: State, memory: Memory, layer: i64) -> Memory:
    size = deck_size(s)
    places = vec[i64]([layer] * (size + count(layer)))
    for place in range(size):
        places[place] = memory.places[s.infection_bottom + place] & s.infection_unseen
    return Memory(places)


def memory_of_seat(s: State, seat: Seat) -> Memory:
    return s.memory if seat.memory is None else seat.memory


def peek(s: State, looker: Seat, cards: i64) -> None:
    """Show the top cards, in order, to all who see the looker's hand."""
    first = max(s.infection_bottom, s.infection_top - cards)
    for seat in s.seats:
        if has(looker.audience, seat.index) and looker.audience != EVERYONE:
            seat.memory = with_sight(s, memory_of_seat(s, seat), _places_from(s, first))
            seat.peeked |= _places_from(s, first)
    if looker.audience == EVERYONE:
        s.memory = with_sight(s, s.memory, _places_from(s, first))


def _places_from(s: State, first: i64) -> i64:
    return bit(s.infection_top) - bit(first)


def with_sight(s: State, memory: Memory, seen_places: i64) -> Memory:
    """A memory that also knows which cards lie at these places."""
    seen_cards: i64 = 0
    for place in range(s.infection_bottom, s.infection_top):
        if has(seen_places, place):
            seen_cards |= bit(s.infection_deck[place])
    places = memory.places[:]
    for place in range(s.infection_bottom, s.infection_top):
        seen = has(seen_places, place)
        places[place] = bit(s.infection_deck[place]) if seen else places[place] & ~seen_cards
    return Memory(places)


def forget_order(s: State, cards: i64) -> None:
    """Make the top cards interchangeable in every memory, as when someone may reorder them."""
    first = max(s.infection_bottom, s.infection_top - cards)
    s.memory = _blurred(s, s.memory, first)
    for seat in s.seats:
        seat.peeked &= ~_places_from(s, first)
        if seat.memory is not None:
            seat.memory = _blurred(s, seat.memory, first)


def _blurred(s: State, memory: Memory, first: i64) -> Memory:
    places = memory.places[:]
    cards: i64 = 0
    for place in range(first, s.infection_top):
        cards |= places[place]
    for place in range(first, s.infection_top):
        places[place] = cards
    return Memory(places)


def lift(s: State, card: i64, depth: i64) -> None:
    """Move a card up the deck until `depth` cards lie above it."""
    deck = bytearray(s.infection_deck)
    deck.insert(s.infection_top - 1 - depth, deck.pop(deck.index(card, s.infection_bottom)))
    s.infection_deck = bytes(deck)
