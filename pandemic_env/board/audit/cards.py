"""Checks where the cards are, and that the public counts and memories of the decks are true."""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import events
from pandemic_env.board.data.cards import (
    FIRST_BONUS,
    FIRST_EMERGENCY,
    FIRST_EPIDEMIC,
    FIRST_EVENT,
    FIRST_MUTATION_EVENT,
    FIRST_STRAIN_CARD,
)
from pandemic_env.board.data.world import ALL_CITIES, CITIES, NOWHERE
from pandemic_env.board.rules.pieces import Memory
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, count, has
from pandemic_env.core.frames import NONE


def require(holds: bool, invariant: str) -> None:
    if not holds:
        raise AssertionError(f"it must hold that {invariant}")


def joined(some: i64, others: i64) -> i64:
    """The union of two sets, which must have nothing in common."""
    require(some & others == 0, "no card or marker is in two places")
    return some | others


@final
class Census:
    """The cards of each kind, found by looking in every place where a card can be.

    Each kind is a set, except that Bonus cards are a tally and Epidemics a number.
    """

    def __init__(self, s: State) -> None:
        self.cities: i64 = 0
        self.events: i64 = 0
        self.bonus: i64 = 0
        self.epidemics: i64 = 0  # in the deck
        self.strain_cards: i64 = s.strain_cards
        self.mutation_events: i64 = 0
        self.emergencies: i64 = 0
        self.infection_cards: i64 = 0
        self._search_player_deck(s)
        self._check_deck_counts(s)
        self._search_hands(s)
        self._search_table(s)
        self._search_infection_cards(s)

    def _search_player_deck(self, s: State) -> None:
        deck, floors = s.player_deck, s.pile_floors
        pile: i64 = 0
        for place in range(s.player_cards_left):
            if pile < len(floors) and floors[pile] == place:
                self._check_cards_under(s, pile)
                pile += 1
            self._add(deck[place])
        require(pile == len(floors), "every pile that is counted has a card left")

    def _add(self, card: i64) -> None:
        if card < FIRST_EVENT:
            self.cities = joined(self.cities, bit(card))
        elif card < FIRST_BONUS:
            self.events = joined(self.events, bit(card - FIRST_EVENT))
        elif card < FIRST_EPIDEMIC:
            self.bonus += tally.of(card - FIRST_BONUS)
        elif card < FIRST_MUTATION_EVENT:
            self.epidemics += 1
            if card >= FIRST_STRAIN_CARD:
                self.strain_cards = joined(self.strain_cards, bit(card - FIRST_STRAIN_CARD))
        elif card < FIRST_EMERGENCY:
            self.mutation_events = joined(self.mutation_events, bit(card - FIRST_MUTATION_EVENT))
        else:
            self.emergencies = joined(self.emergencies, bit(card - FIRST_EMERGENCY))

    def _check_cards_under(self, s: State, pile: i64) -> None:
        true = s.epidemics_under[pile] == self.epidemics
        if s.variant.bonus_cards:
            true = true and s.bonus_under[pile] == tally.total(self.bonus)
        if s.emergency_deck is not None:
            true = true and s.emergency_deck.under[pile] == count(self.emergencies)
        require(true, "the public count of the special cards under each pile is true")

    def _check_deck_counts(self, s: State) -> None:
        true = s.epidemics_left == self.epidemics and s.mutation_events == self.mutation_events
        if s.emergency_deck is not None:
            true = true and s.emergency_deck.left == count(self.emergencies)
        if s.variant.bonus_cards and s.player_cards_left:
            on_top = tally.total(self.bonus) - s.bonus_under[-1]
            true = true and s.top_bonus_least <= on_top <= s.top_bonus_most
        require(true, "the public count of the special cards in the Player deck is true")
        if s.planned:
            top = s.player_deck[s.player_cards_left - s.planned : s.player_cards_left]
            require(top == s.plan, "the cards of Resource Planning lie as they were seen")

    def _search_hands(self, s: State) -> None:
        for seat in s.seats:
            self.cities = joined(self.cities, seat.cards)
            self.events = joined(self.events, joined(seat.events, seat.stored))
            self.bonus += seat.bonus
            held = count(seat.cards) + count(seat.events) + tally.total(seat.bonus)
            require(seat.hand_size == held, "a hand's size is the number of its cards")
            require(seat.shown & ~seat.cards_and_samples() == 0, "a card known to be held is held")

    def _search_table(self, s: State) -> None:
        self.cities = joined(self.cities, s.discarded_cards)
        # An Event played from the Contingency Planner's card is face up and removed at once.
        away = s.removed_events | s.in_force & events.FACE_UP
        self.events = joined(self.events, joined(s.discarded_events, away))
        self.bonus += s.discarded_bonus
        self.mutation_events = joined(self.mutation_events, s.spent_mutation_events)
        if s.emergency_deck is not None:
            seen = joined(s.emergencies, joined(s.emergency_deck.drawn, s.emergency_deck.spent))
            self.emergencies = joined(self.emergencies, seen)
        if s.lab is not None:
            for line in s.lab.lines:
                self._add_from_lab(line.characterized)
                self._add_from_lab(line.tested)
        require(self.cities == ALL_CITIES, "all 48 City cards are somewhere")

    def _add_from_lab(self, card: i64) -> None:
        if card != NONE and card < CITIES:
            self._add(card)

    def _search_infection_cards(self, s: State) -> None:
        face_down: i64 = 0 if s.bioterrorist is None else s.bioterrorist.cards
        for place in range(s.infection_bottom, s.infection_top):
            face_down = joined(face_down, bit(s.infection_deck[place]))
        require(face_down == s.infection_unseen, "everyone knows which cards are face down")
        self.infection_cards = joined(face_down, s.infection_discard)
        if s.emergency_deck is not None and s.emergency_deck.patient_zero != NOWHERE:
            self.infection_cards = joined(self.infection_cards, bit(s.emergency_deck.patient_zero))
        _check_memory(s, s.memory)
        for seat in s.seats:
            if seat.memory is not None:
                _check_memory(s, seat.memory)


def _check_memory(s: State, memory: Memory) -> None:
    for place in range(s.infection_bottom, s.infection_top):
        admitted = has(memory.places[place], s.infection_deck[place])
        require(admitted, "each memory of the Infection deck admits the true order")
    if s.bioterrorist is not None:
        unexplained = s.bioterrorist.cards
        for cards in memory.held:
            unexplained &= ~cards
        fits = unexplained == 0 and len(memory.held) == count(s.bioterrorist.cards)
        require(fits, "each memory of the Bio-Terrorist's hand admits the true one")
