"""Turns a view into an observation."""

from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr, u8

from pandemic_env.board.data import events, roles
from pandemic_env.board.data.cards import EPIDEMIC, FIRST_STRAIN_CARD, is_epidemic
from pandemic_env.board.data.world import NOWHERE, SPACES, STANDARD_COLOURS, cities_of
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.infection_deck import deck_size, may_be_in_deck, memory_of_viewer
from pandemic_env.board.rules.pieces import ACTIVE, ERADICATED, NOBODY, NONE, Frame, Seat, Terrorist
from pandemic_env.board.rules.questions import closed_spaces, infection_cards, infection_rate
from pandemic_env.board.rules.state import State
from pandemic_env.board.views import tensors as t
from pandemic_env.core.bits import count, has, lowest

_BLANK: Final = bytes(t.SIZE)
_REFEREE_BLANK: Final = bytes(t.STATE_SIZE - t.SIZE)


@final
@mypyc_attr(acyclic=True)
class Encoder:
    """Writes observations one after another. A BytesWriter is the quickest to index compiled."""

    def __init__(self) -> None:
        self._out = BytesWriter()
        self._start: i64 = 0

    def written(self) -> bytearray:
        return bytearray(self._out.getvalue())

    def clear(self) -> None:
        self._out.truncate(0)

    def put(self, index: i64, value: i64) -> None:
        self._out[self._start + index] = u8(value)

    def put_set(self, first: i64, bits: i64, value: i64 = 1) -> None:
        first += self._start
        while bits:
            self._out[first + lowest(bits)] = u8(value)
            bits &= bits - 1

    def encode(self, known: State, viewer: i64, asked: bool) -> None:
        self._start = len(self._out)
        self._out.write(_BLANK)
        self._board(known)
        for seat in known.seats:
            self._seat(known, seat, _relative(known, viewer, seat.index))
        self._turn(known)
        self._player_cards(known)
        self._infection_cards(known, viewer)
        self.put_set(t.RULES, known.variant.switches)
        if known.variant.virulent_strain:
            self._strain(known)
        if known.terrorist is not None:
            self._terrorist(known, known.terrorist, viewer)
        if asked:
            self._prompt(known, viewer, known.stack[-1])

    def _board(self, s: State) -> None:
        for disease in s.diseases:
            plane = t.CUBES + disease.colour * SPACES
            self.put_set(plane, disease.one & ~disease.two)
            self.put_set(plane, disease.two & ~disease.three, 2)
            self.put_set(plane, disease.three, 3)
            self.put(t.SUPPLY + disease.colour, disease.supply)
            if disease.samples:
                self.put(t.SAMPLES + disease.colour, disease.samples)
            if disease.status != ACTIVE:
                self.put(t.CURED + disease.colour, 1)
            if disease.status == ERADICATED:
                self.put(t.ERADICATED + disease.colour, 1)
        self.put_set(t.STATIONS, s.stations)
        self.put(t.OUTBREAKS, s.outbreaks)
        self.put(t.INFECTION_MARKER, s.infection_marker)
        self.put(t.INFECTION_RATE, infection_rate(s))

    def _seat(self, s: State, seat: Seat, row: i64) -> None:
        self.put(t.PRESENT + row, 1)
        if seat.index == s.active:
            self.put(t.ACTIVE + row, 1)
        self.put(t.ROLES + row * roles.SLOTS + seat.role, 1)
        self.put(t.PAWNS + row * SPACES + seat.city, 1)
        self.put(t.HAND_SIZES + row, seat.hand_size)
        self.put_set(t.HANDS + row * SPACES, seat.cards)
        self.put_set(t.SHOWN, seat.shown)
        for colour in range(i64(STANDARD_COLOURS)):
            held = seat.cards & cities_of(colour)
            if held:
                self.put(t.HAND_COLOURS + row * STANDARD_COLOURS + colour, count(held))
        self.put_set(t.HELD_EVENTS + row * events.SLOTS, seat.events)
        self.put_set(t.HELD_EVENTS + row * events.SLOTS, seat.stored, 2)
        if seat.reminders:
            self.put_set(t.HELD_EVENTS + row * events.SLOTS, seat.reminders, 3)
        if has(s.ordered, seat.index):
            self.put(t.ORDERED + row, 1)

    def _turn(self, s: State) -> None:
        self.put(t.PHASE + s.phase, 1)
        self.put(t.ACTIONS_LEFT, s.actions_left)
        self.put_set(t.USED, s.used)
        self.put(t.UNRESOLVED, len(s.unresolved))
        self.put(t.INFECTIONS, s.infections)
        self.put_set(t.IN_FORCE, s.in_force)

    def _player_cards(self, s: State) -> None:
        self.put_set(t.PLAYER_DISCARD, s.discarded_cards)
        self.put_set(t.EVENT_POOL, s.event_pool)
        self.put_set(t.SPENT_EVENTS, s.discarded_events)
        self.put_set(t.SPENT_EVENTS, s.removed_events, 2)
        self.put_set(t.MUTATION_EVENTS, s.mutation_events)
        self.put(t.PLAYER_CARDS_LEFT, s.player_cards_left)
        self.put(t.EPIDEMICS_LEFT, s.epidemics_left)
        if s.player_cards_left:
            self.put(t.PILE_CARDS, s.player_cards_left - s.pile_floors[-1])
            self.put(t.PILE_EPIDEMICS, s.epidemics_left - s.epidemics_under[-1])

    def _infection_cards(self, s: State, viewer: i64) -> None:
        self.put_set(t.INFECTION_DISCARD, s.infection_discard)
        size = deck_size(s)
        self.put(t.INFECTION_CARDS, size)
        places = memory_of_viewer(s, viewer).places
        coming = infection_cards(s) - s.infections
        at_risk: i64 = 0
        left = may_be_in_deck(s)
        for depth in range(size):
            cards = places[s.infection_top - 1 - depth] & left
            if cards:
                left &= ~cards
                self.put_set(t.INFECTION_FIRST, cards, depth + 1)
                if depth < coming:
                    at_risk |= cards
        left = may_be_in_deck(s)
        for height in range(size):
            cards = places[s.infection_bottom + height] & left
            if cards:
                left &= ~cards
                self.put_set(t.INFECTION_LAST, cards, size - height)
                self._risk(cards & at_risk, size - height, coming)

    def _risk(self, cards: i64, last: i64, coming: i64) -> None:
        while cards:
            card = lowest(cards)
            above = i64(self._out[self._start + t.INFECTION_FIRST + card]) - 1
            self.put(t.INFECTION_RISK + card, 255 * (min(coming, last) - above) // (last - above))
            cards &= cards - 1

    def _strain(self, s: State) -> None:
        if s.strain != NONE:
            self.put(t.STRAIN + s.strain, 1)
        self.put_set(t.STRAIN_CARDS, s.strain_cards)
        for card in s.unresolved:
            if card != EPIDEMIC:
                self.put(t.STRAIN_CARDS + card - FIRST_STRAIN_CARD, 2)
        self.put(t.STRAIN_DRAWN, int(s.strain_drawn))
        self.put_set(t.CLOSED, closed_spaces(s))

    def _terrorist(self, s: State, terrorist: Terrorist, viewer: i64) -> None:
        self.put(t.IS_TERRORIST, int(viewer == terrorist.index))
        self.put(t.CAPTURED, int(terrorist.captured))
        self.put(t.SPOTTED, int(terrorist.spotted))
        self.put(t.TERRORIST_CARDS, terrorist.hand_size)
        self.put(t.TERRORIST_ACTIONS, terrorist.actions)
        self.put(t.TERRORIST_DRIVES, terrorist.drives)
        if terrorist.city != NOWHERE:
            self.put(t.TERRORIST_CITY + terrorist.city, 1)
        self.put_set(t.SUSPECTS, terrorist.suspects)
        certain = terrorist.cards
        if certain == 0:
            held = memory_of_viewer(s, viewer).held
            for index in range(i64(len(held))):
                cards = held[index] & s.infection_unseen
                self.put_set(t.TERRORIST_HAND, cards)
                if count(cards) == _places_within(s, held, cards):
                    certain |= cards
        self.put_set(t.TERRORIST_HAND, certain, 2)

    def _prompt(self, s: State, viewer: i64, f: Frame) -> None:
        self.put(t.PROMPT + f.kind, 1)
        if f.kind == kinds.WINDOW:
            self.put(t.MOMENT + f.number, 1)
        else:
            self.put(t.PICKED_NUMBER, f.number)
        if f.pawn != NOBODY:
            self.put(t.PICKED_SEAT + _relative(s, viewer, f.pawn), 1)
        if f.space != NOWHERE:
            self.put(t.PICKED_SPACE + f.space, 1)
        if f.colour != NONE:
            self.put(t.PICKED_COLOUR + f.colour, 1)
        self.put_set(t.PICKED_CARDS, f.cards)

    def encode_referee(self, s: State) -> None:
        """Seat 0's observation with every hand open, then the decider and both decks' order."""
        self.encode(s, 0, not s.ending)
        self._out.write(_REFEREE_BLANK)
        if not s.ending:
            self.put(t.DECIDER + s.stack[-1].seat, 1)
        epidemics: i64 = 0
        for depth in range(s.player_cards_left):
            card: i64 = s.player_deck[s.player_cards_left - 1 - depth]
            if is_epidemic(card):
                self.put(t.EPIDEMIC_PLACES + epidemics, depth + 1)
                epidemics += 1
            if card != EPIDEMIC:
                self.put(t.PLAYER_DECK + card, depth + 1)
        for depth in range(deck_size(s)):
            self.put(t.INFECTION_DECK + s.infection_deck[s.infection_top - 1 - depth], depth + 1)


def _places_within(s: State, held: vec[i64], cards: i64) -> i64:
    """How many cards of the Bio-Terrorist's hand must be among these."""
    return len([other for other in held if other & s.infection_unseen & ~cards == 0])


def _relative(s: State, viewer: i64, seat: i64) -> i64:
    """Seats count from the viewer's, or for the Bio-Terrorist from the one whose turn it is."""
    first = viewer if viewer < s.variant.players else s.active
    return seat - first if seat >= first else seat - first + s.variant.players
