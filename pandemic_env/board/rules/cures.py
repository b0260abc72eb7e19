"""Treat Disease and Discover a Cure."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, roles
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import apply_medic, check_eradication, colours_in, treat_cubes
from pandemic_env.board.rules.hands import discard, show
from pandemic_env.board.rules.kinds import Kind, Move, finish_action, register
from pandemic_env.board.rules.pieces import ACTIVE, CURED, NONE, Disease, Frame, Seat
from pandemic_env.board.rules.questions import (
    cards_to_cure,
    cubes_treated,
    cure_cities,
    infected_cards_missing,
    is_valid_cure,
)
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.windows import AFTER_CURE, interrupted
from pandemic_env.core.bits import bit, count, has, members
from pandemic_env.core.offers import Offers

SAMPLES_TO_CURE: Final = 3


def offer_treatment(s: State, seat: Seat, out: Offers) -> None:
    out.add_set(actions.TREAT, colours_in(s, seat.city))


def treat(s: State, seat: Seat, disease: Disease) -> None:
    s.actions_left -= 1
    treat_cubes(s, disease, seat.city, cubes_treated(s, seat, disease))


def can_pay(s: State, seat: Seat, disease: Disease, with_samples: bool) -> bool:
    cards = seat.cards & cure_cities(disease.colour)
    enough = count(cards) >= cards_to_cure(s, seat, disease.colour, with_samples)
    return enough and infected_cards_missing(s, disease.colour, cards) == 0


def curable(s: State, seat: Seat) -> i64:
    """The colours that the seat has the means to cure."""
    colours: i64 = 0
    for disease in s.diseases:
        if disease.status == ACTIVE and can_pay(s, seat, disease, _has_samples(seat, disease)):
            colours |= bit(disease.colour)
    return colours


def _has_samples(seat: Seat, disease: Disease) -> bool:
    return disease.samples >= SAMPLES_TO_CURE and seat.role == roles.FIELD_OPERATIVE


def discover_cure(s: State, disease: Disease) -> None:
    disease.status = CURED
    s.note("{colour} is cured", colour=disease.colour)
    s.something_happened()
    for seat in s.seats:
        apply_medic(s, seat)
    check_eradication(s, disease)
    s.push(kinds.AFTER_CURE, s.active).colour = disease.colour


@final
class DiscoverCure(Move):
    """Pick the colour, then samples if they are to be used, then the cards, laid down face up.

    `number` is the samples picked.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return has(s.stations, seat.city) and curable(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        if f.colour == NONE:
            out.add_set(actions.COLOUR, curable(s, seat))
            return
        disease = s.diseases[f.colour]
        cards = self._next_cards(s, f, seat) if can_pay(s, seat, disease, f.number > 0) else 0
        out.add_set(actions.CARD, cards)
        if f.number == 0 and f.cards == 0 and _has_samples(seat, disease):
            out.add(actions.SAMPLES)
        else:
            out.indifferent = is_valid_cure(s, seat, f.colour, f.cards | cards, f.number > 0)

    def _next_cards(self, s: State, f: Frame, seat: Seat) -> i64:
        cards = seat.cards & cure_cities(f.colour) & ~f.cards
        picks = cards_to_cure(s, seat, f.colour, f.number > 0) - count(f.cards)
        if picks == infected_cards_missing(s, f.colour, f.cards):
            return cards & s.diseases[f.colour].one
        return cards

    def answer(self, s: State, f: Frame, action: i64) -> None:
        seat = s.seats[f.seat]
        if f.colour == NONE:
            f.colour = action - actions.COLOUR
        elif action == actions.SAMPLES:
            f.number = SAMPLES_TO_CURE
        else:
            f.cards |= bit(action - actions.CARD)
            show(s, seat, action - actions.CARD)
            if is_valid_cure(s, seat, f.colour, f.cards, f.number > 0):
                self._finish(s, f, seat, s.diseases[f.colour])

    def _finish(self, s: State, f: Frame, seat: Seat, disease: Disease) -> None:
        finish_action(s)
        for city in members(f.cards):
            discard(s, seat, city)
        disease.return_samples(f.number)
        discover_cure(s, disease)


@final
class AfterCure(Kind):
    """The window straight after the cure of `colour`."""

    def run(self, s: State, f: Frame) -> bool:
        if not interrupted(s, AFTER_CURE):
            s.pop()
        return False


register(actions.CURE, DiscoverCure())
register(kinds.AFTER_CURE, AfterCure())
