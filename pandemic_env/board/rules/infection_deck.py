"""The Infection deck, and what each seat remembers of its order.

A place is an index into `State.infection_deck`, counted from the bottom. A depth is counted from
the top card, whose depth is 0. A layer is a run of cards that were shuffled together.
"""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from pandemic_env.board.data.cards import PURPLE_CARDS
from pandemic_env.board.data.events import FORECAST
from pandemic_env.board.data.world import ALL_CITIES, CITIES, PURPLE
from pandemic_env.board.rules import purposes
from pandemic_env.board.rules.kinds import EVENT_KIND
from pandemic_env.board.rules.pieces import ERADICATED, BioterroristSeat, Memory, Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, has
from pandemic_env.core.frames import NONE
from pandemic_env.core.seats import EVERYONE

_PURPLE_CARDS_SWAPPED: Final = bytes.maketrans(
    bytes([CITIES, CITIES + 1]), bytes([CITIES + 1, CITIES])
)


def deck_size(s: State) -> i64:
    return s.infection_top - s.infection_bottom


def has_city_cards(s: State) -> bool:
    """Whether any city's Infection card is still face down or in the discards."""
    return (s.infection_unseen | s.infection_discard) & ALL_CITIES != 0


def draw_top(s: State) -> i64:
    """Draw the top card, discard it and return it. NONE if there is no card left to draw."""
    if not _reshuffle_if_empty(s):
        return NONE
    s.infection_top -= 1
    return _turn_up(s, _card_at(s, s.infection_top))


def draw_bottom(s: State) -> i64:
    """Draw and discard the lowest city's card, and return it, or NONE if there is none.

    A purple card (a Mutation or Superbug card) under it is discarded with no effect.
    """
    while has_city_cards(s) and _reshuffle_if_empty(s):
        s.infection_bottom += 1
        card = _turn_up(s, _card_at(s, s.infection_bottom - 1))
        if card < CITIES:
            return card
    return NONE


def draw_in_secret(s: State, bioterrorist: BioterroristSeat) -> i64:
    """Move the top card to the Bio-Terrorist's hand, along with what each seat knows of it."""
    _reshuffle_if_empty(s)
    s.infection_top -= 1
    card: i64 = s.infection_deck[s.infection_top]
    bioterrorist.cards |= bit(card)
    bioterrorist.hand_size += 1
    s.memory = _with_held(s.memory, s.infection_top)
    for seat in s.seats:
        if seat.memory is not None:
            seat.memory = _with_held(seat.memory, s.infection_top)
    return card


def _with_held(memory: Memory, place: i64) -> Memory:
    """The memory after the card at this place has gone to the Bio-Terrorist's hand."""
    return Memory(memory.places, append(memory.held[:], memory.places[place]))


def discard_from_hand(s: State, bioterrorist: BioterroristSeat, card: i64) -> None:
    s.note("{seat} discards {space}", seat=bioterrorist.index, space=card)
    bioterrorist.cards &= ~bit(card)
    bioterrorist.hand_size -= 1
    s.memory = _without_held(s, s.memory, card)
    for seat in s.seats:
        if seat.memory is not None:
            seat.memory = _without_held(s, seat.memory, card)
    _turn_up(s, card)


def _without_held(s: State, memory: Memory, card: i64) -> Memory:
    """The memory after the Bio-Terrorist has discarded a card.

    Each card of his hand is remembered as a set of candidates, and the smallest set that has this
    card is dropped. He may really have played from another set that has it, so each such set gains
    the dropped set's candidates.
    """
    held = [cards & s.infection_unseen for cards in memory.held]
    narrowest = min([(count(cards), cards) for cards in held if has(cards, card)])[1]
    held.remove(narrowest)
    widened = [cards | narrowest if has(cards, card) else cards for cards in held]
    return Memory(memory.places, vec[i64](widened))


def _card_at(s: State, place: i64) -> i64:
    """The card that is being drawn from this place.

    The two purple cards look alike, so a card's number must not reveal which layer it came from.
    While both are face down, whichever is drawn first is therefore renumbered as the first.
    """
    card: i64 = s.infection_deck[place]
    if card < CITIES or s.infection_unseen & PURPLE_CARDS != PURPLE_CARDS:
        return card
    if card != CITIES:
        s.infection_deck = s.infection_deck.translate(_PURPLE_CARDS_SWAPPED)
    s.memory = _with_other_purple_card(s.memory, place)
    for seat in s.seats:
        if seat.memory is not None:
            seat.memory = _with_other_purple_card(seat.memory, place)
    return CITIES


def _with_other_purple_card(memory: Memory, drawn_at: i64) -> Memory:
    """The memory once a purple card is drawn: the second lies wherever the undrawn one could."""
    first, second = bit(CITIES), bit(CITIES + 1)
    drawn = memory.places[drawn_at]
    other = (second if drawn & first else 0) | (first if drawn & second else 0)
    places = [cards & ALL_CITIES | (second if cards & other else 0) for cards in memory.places]
    return Memory(vec[i64](places), memory.held)


def _turn_up(s: State, card: i64) -> i64:
    s.infection_unseen &= ~bit(card)
    if card < CITIES or not s.variant.superbug or s.diseases[PURPLE].status != ERADICATED:
        s.infection_discard |= bit(card)  # else it is a Superbug card, and leaves the game
    s.changed()
    return card


def _reshuffle_if_empty(s: State) -> bool:
    """Shuffle the discards into a new deck if it is empty, and return whether it has a card."""
    if deck_size(s) == 0 and s.infection_discard:
        s.note("the Infection deck is empty")
        intensify(s)
    return deck_size(s) > 0


def intensify(s: State) -> None:
    """Shuffle the discards onto the deck, as a layer whose cards everyone knows."""
    s.note("the Infection discards are shuffled onto the deck")
    layer = s.infection_discard
    purpose = purposes.SUPERBUG_INTENSIFY if s.variant.superbug else purposes.INTENSIFY
    shuffled = s.chance.shuffle_set(purpose, layer)
    s.infection_deck = s.infection_deck[s.infection_bottom : s.infection_top] + bytes(shuffled)
    add_layer(s, layer)
    s.infection_discard = 0
    s.changed()


def add_layer(s: State, layer: i64) -> None:
    """Record that a set of cards was shuffled onto the deck, and renumber the places from 0.

    With an empty set, this only drops the cards that have been drawn from every memory.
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
    return Memory(places, _held_among(memory, s.infection_unseen))


def _held_among(memory: Memory, possible: i64) -> vec[i64]:
    """The memory of the Bio-Terrorist's hand, narrowed to the cards that are still possible."""
    if len(memory.held) == 0:
        return memory.held
    return vec[i64](sorted([cards & possible for cards in memory.held]))


def memory_of_seat(s: State, seat: Seat) -> Memory:
    return s.memory if seat.memory is None else seat.memory


def memory_of_viewer(s: State, viewer: i64) -> Memory:
    """What a seat remembers. The Bio-Terrorist never peeks, so his memory is the public one."""
    return memory_of_seat(s, s.seats[viewer]) if viewer < s.variant.players else s.memory


def may_be_in_deck(s: State) -> i64:
    """The face-down cards, less those that this state knows the Bio-Terrorist to hold."""
    return (
        s.infection_unseen if s.bioterrorist is None else s.infection_unseen & ~s.bioterrorist.cards
    )


def peek(s: State, looker: Seat, cards: i64) -> None:
    """Show the top cards, in order, to all who see the looker's hand."""
    if s.infection_unseen & PURPLE_CARDS == PURPLE_CARDS and not _half_reordered(s, cards):
        _number_from_the_top(s)
    first = max(s.infection_bottom, s.infection_top - cards)
    for seat in s.seats:
        if has(looker.audience, seat.index) and looker.audience != EVERYONE:
            seat.memory = with_places_seen(s, memory_of_seat(s, seat), _places_from(s, first))
            seat.peeked |= _places_from(s, first)
    if looker.audience == EVERYONE:
        s.memory = with_places_seen(s, s.memory, _places_from(s, first))


def _half_reordered(s: State, cards: i64) -> bool:
    """Whether a Forecast is between two picks, when its cards must keep the names first shown."""
    f = s.stack[-1]
    return f.kind == EVENT_KIND + FORECAST and 0 < f.number < min(cards, deck_size(s))


def _number_from_the_top(s: State) -> None:
    """Renumber the purple cards so that the upper one is the first, before a seat sees them.

    A card's number then reveals nothing about where it was before. Only a shuffle or a reordering
    puts the second above the first, and after both every memory allows either card at either place.
    If a position has told the two apart, they keep their numbers.
    """
    first: i64 = s.infection_deck.rindex(CITIES, 0, s.infection_top)
    second: i64 = s.infection_deck.rindex(CITIES + 1, 0, s.infection_top)
    either: i64 = s.memory.places[first] & s.memory.places[second]
    for seat in s.seats:
        if seat.memory is not None:
            either &= seat.memory.places[first] & seat.memory.places[second]
    if second > first and either & PURPLE_CARDS == PURPLE_CARDS:
        s.infection_deck = s.infection_deck.translate(_PURPLE_CARDS_SWAPPED)


def _places_from(s: State, first: i64) -> i64:
    """The set of places from `first` up to the top of the deck."""
    return bit(s.infection_top) - bit(first)


def with_places_seen(s: State, memory: Memory, seen_places: i64) -> Memory:
    """A memory that also knows which cards lie at these places."""
    seen_cards: i64 = 0
    for place in range(s.infection_bottom, s.infection_top):
        if has(seen_places, place):
            seen_cards |= bit(s.infection_deck[place])
    places = memory.places[:]
    for place in range(s.infection_bottom, s.infection_top):
        seen = has(seen_places, place)
        places[place] = bit(s.infection_deck[place]) if seen else places[place] & ~seen_cards
    return Memory(places, _held_among(memory, ~seen_cards))


def forget_order(s: State, cards: i64) -> None:
    """Make the top cards interchangeable in every memory, as when someone may reorder them."""
    first = max(s.infection_bottom, s.infection_top - cards)
    s.memory = _with_order_forgotten(s, s.memory, first)
    for seat in s.seats:
        seat.peeked &= ~_places_from(s, first)
        if seat.memory is not None:
            seat.memory = _with_order_forgotten(s, seat.memory, first)


def _with_order_forgotten(s: State, memory: Memory, first: i64) -> Memory:
    places = memory.places[:]
    cards: i64 = 0
    for place in range(first, s.infection_top):
        cards |= places[place]
    for place in range(first, s.infection_top):
        places[place] = cards
    return Memory(places, memory.held)


def lift(s: State, card: i64, depth: i64) -> None:
    """Move a card up the deck until `depth` cards lie above it."""
    deck = bytearray(s.infection_deck)
    deck.insert(s.infection_top - 1 - depth, deck.pop(deck.index(card, s.infection_bottom)))
    s.infection_deck = bytes(deck)
