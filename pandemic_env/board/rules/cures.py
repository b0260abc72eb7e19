"""Discover a Cure."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles, teams
from pandemic_env.board.data.cards import FIRST_BONUS
from pandemic_env.board.data.seats import EVERYONE
from pandemic_env.board.data.world import STANDARD_COLOURS, cities_of
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import apply_medic, check_eradication
from pandemic_env.board.rules.hands import discard, show
from pandemic_env.board.rules.in_the_lab import awards, bench
from pandemic_env.board.rules.kinds import Kind, Move, finish_action, register
from pandemic_env.board.rules.pieces import ACTIVE, CURED, NONE, Disease, Frame, Seat
from pandemic_env.board.rules.questions import (
    at_station,
    cards_to_cure,
    cure_cities,
    cure_value,
    infected_cards_missing,
    is_researched,
)
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.windows import AFTER_CURE, interrupted
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, count, members
from pandemic_env.core.offers import Offers

SAMPLES_TO_CURE: Final = 3
_WILD_CARD: Final = FIRST_BONUS + teams.RELATED_GENETIC_STRUCTURE


def _wild_cards(seat: Seat) -> i64:
    return tally.number(seat.bonus, teams.RELATED_GENETIC_STRUCTURE)


def _has_samples(seat: Seat, disease: Disease) -> bool:
    return disease.samples >= SAMPLES_TO_CURE and seat.role == roles.FIELD_OPERATIVE


def _can_pay(s: State, seat: Seat, colour: i64, needed: i64) -> bool:
    enough = cure_value(seat, colour, seat.cards) + _wild_cards(seat) >= needed
    return enough and infected_cards_missing(s, colour, seat.cards) == 0


def curable(s: State, seat: Seat) -> i64:
    """The colours that the seat has the means to cure."""
    colours: i64 = 0
    for disease in s.diseases:
        if disease.status == ACTIVE and is_researched(s, disease.colour):
            needed = cards_to_cure(s, seat, disease.colour, _has_samples(seat, disease))
            if _can_pay(s, seat, disease.colour, needed):
                colours |= bit(disease.colour)
    return colours


def discover_cure(s: State, disease: Disease) -> None:
    disease.status = CURED
    s.note("{colour} is cured", colour=disease.colour)
    s.something_happened()
    s.lapse(bit(events.SEQUENCING_BREAKTHROUGH))
    awards.for_cure(s, disease.colour)
    if s.lab is not None:
        bench.renew_line(s, s.lab, disease.colour)
    for seat in s.seats:
        apply_medic(s, seat)
    check_eradication(s, disease)
    s.push(kinds.AFTER_CURE, s.active).colour = disease.colour


@final
class DiscoverCure(Move):
    """Pick the colour, then samples if they are to be used, then the cards, laid down face up.

    `number` is the samples picked, and `step` the Related Genetic Structure cards.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return at_station(s, seat) and curable(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        if f.colour == NONE:
            out.add_set(actions.COLOUR, curable(s, seat))
            return
        untouched = f.number == 0 and f.cards == 0 and f.step == 0
        if untouched and _has_samples(seat, s.diseases[f.colour]):
            out.add(actions.SAMPLES)
        if _can_pay(s, seat, f.colour, self._needed(s, f)):
            self._offer_cards(s, f, seat, out)

    def _offer_cards(self, s: State, f: Frame, seat: Seat, out: Offers) -> None:
        others = out.size()
        halves = _half_pairs(f.colour, f.cards)
        room = self._needed(s, f) - cure_value(seat, f.colour, f.cards) - count(halves)
        cards = _next_cards(seat, f.colour, f.cards, halves, room > 0)
        missing = infected_cards_missing(s, f.colour, f.cards)
        if missing and room == missing:
            cards &= s.diseases[f.colour].one
        elif room and _wild_cards(seat):
            out.add(actions.CARD + _WILD_CARD)
            others += 1
        out.add_set(actions.CARD, cards)
        out.indifferent = others == 0 and self._is_valid(s, f, f.cards | cards)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        seat = s.seats[f.seat]
        if f.colour == NONE:
            f.colour = action - actions.COLOUR
        elif action == actions.SAMPLES:
            f.number = SAMPLES_TO_CURE
        elif action == actions.CARD + _WILD_CARD:
            f.step += 1
            discard(s, seat, _WILD_CARD)
        else:
            f.cards |= bit(action - actions.CARD)
            show(s, seat, action - actions.CARD)
        if self._is_valid(s, f, f.cards):
            self._finish(s, f, seat, s.diseases[f.colour])

    def audience(self, s: State, f: Frame, action: i64) -> i64:
        # Forced picks come in a fixed order, so any other would show that a card was to spare.
        return s.seats[f.seat].audience if actions.CARD <= action < actions.EVENT else EVERYONE

    def _needed(self, s: State, f: Frame) -> i64:
        """What the City cards must be worth, after the samples and Bonus cards picked."""
        return cards_to_cure(s, s.seats[f.seat], f.colour, f.number > 0) - f.step

    def _is_valid(self, s: State, f: Frame, cards: i64) -> bool:
        seat = s.seats[f.seat]
        return (
            cure_value(seat, f.colour, cards) == self._needed(s, f)
            and _half_pairs(f.colour, cards) == 0
            and infected_cards_missing(s, f.colour, cards) == 0
        )

    def _finish(self, s: State, f: Frame, seat: Seat, disease: Disease) -> None:
        finish_action(s)
        for card in [*members(f.cards), *[_WILD_CARD] * f.step]:
            s.note("{seat} turns in {card}", seat=seat.index, card=card, audience=~seat.audience)
        for city in members(f.cards):
            discard(s, seat, city)
        disease.return_samples(f.number)
        discover_cure(s, disease)


def _half_pairs(cure: i64, cards: i64) -> i64:
    """The other colours of which the Virologist has picked an odd number of cards."""
    colours: i64 = 0
    for colour in range(i64(STANDARD_COLOURS)):
        colours |= (count(cards & cities_of(colour) & ~cure_cities(cure)) & 1) << colour
    return colours


def _next_cards(seat: Seat, cure: i64, picked: i64, halves: i64, has_room: bool) -> i64:
    """Cards of the cure's colour, and for the Virologist those that start or finish a pair."""
    left = seat.cards & ~picked
    cards = left & cure_cities(cure) if has_room else 0
    if seat.role == roles.VIROLOGIST:
        for colour in range(i64(STANDARD_COLOURS)):
            suit = left & cities_of(colour)
            if halves >> colour & 1 or (has_room and count(suit) >= 2):
                cards |= suit
    return cards


@final
class AfterCure(Kind):
    """The window straight after the cure of `colour`."""

    def run(self, s: State, f: Frame) -> bool:
        if not interrupted(s, AFTER_CURE):
            s.pop()
        return False


register(actions.CURE, DiscoverCure())
register(kinds.AFTER_CURE, AfterCure())
