"""Treat Disease and Discover a Cure."""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.data.world import cities_of
from pandemic_env.board.rules.cubes import apply_medic, check_eradication, remove_cubes
from pandemic_env.board.rules.hands import discard, show
from pandemic_env.board.rules.kinds import Move, finish_action, register
from pandemic_env.board.rules.pieces import ACTIVE, CURED, NONE, Disease, Frame, Seat
from pandemic_env.board.rules.questions import cards_to_cure, cubes_treated, is_valid_cure
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, has, members
from pandemic_env.core.offers import Offers


def offer_treatment(s: State, seat: Seat, out: Offers) -> None:
    for disease in s.diseases:
        if has(disease.one, seat.city):
            out.add(actions.TREAT + disease.colour)


def treat(s: State, seat: Seat, disease: Disease) -> None:
    s.actions_left -= 1
    remove_cubes(s, disease, seat.city, cubes_treated(s, seat, disease))


def curable(s: State, seat: Seat) -> i64:
    """The colours that the seat has the means to cure."""
    colours: i64 = 0
    for disease in s.diseases:
        held = count(seat.cards & cities_of(disease.colour))
        if disease.status == ACTIVE and held >= cards_to_cure(s, seat, disease.colour):
            colours |= bit(disease.colour)
    return colours


def discover_cure(s: State, disease: Disease) -> None:
    disease.status = CURED
    s.note("{colour} is cured", colour=disease.colour)
    s.something_happened()
    for seat in s.seats:
        apply_medic(s, seat)
    check_eradication(s, disease)


@final
class DiscoverCure(Move):
    """Pick the colour, and then the cards one by one. They are laid down face up."""

    def available(self, s: State, seat: Seat) -> bool:
        return has(s.stations, seat.city) and curable(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        if f.colour == NONE:
            out.add_set(actions.COLOUR, curable(s, seat))
            return
        cards = seat.cards & cities_of(f.colour) & ~f.cards
        out.add_set(actions.CARD, cards)
        out.indifferent = is_valid_cure(s, seat, f.colour, f.cards | cards)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        seat = s.seats[f.seat]
        if f.colour == NONE:
            f.colour = action - actions.COLOUR
            return
        f.cards |= bit(action - actions.CARD)
        show(s, seat, action - actions.CARD)
        if is_valid_cure(s, seat, f.colour, f.cards):
            finish_action(s)
            for city in members(f.cards):
                discard(s, seat, city)
            discover_cure(s, s.diseases[f.colour])


register(actions.CURE, DiscoverCure())
