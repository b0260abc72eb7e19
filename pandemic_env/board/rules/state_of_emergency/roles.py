"""The actions and powers that only one role of State of Emergency has.

The others are in the rules that they change: the Colonel's renewal of a marker in `movement.py` and
his two extra markers in `questions.py`, the Gene Splicer in `payment.py`, the Veterinarian's second
cube in `questions.py`, and the Medic's use of doses in `cubes.py`.
"""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.data.cards import SAMPLE_MEMBER
from pandemic_env.board.data.world import ALL_HINTERLANDS, NOWHERE, STANDARD_COLOURS
from pandemic_env.board.rules import windows
from pandemic_env.board.rules.cubes import colours_in, remove_cubes
from pandemic_env.board.rules.hands import discard, show
from pandemic_env.board.rules.kinds import (
    Event,
    Move,
    chosen_card,
    finish_action,
    offer_cards,
    register_role_action,
)
from pandemic_env.board.rules.movement import move_pawn
from pandemic_env.board.rules.pieces import ACTIVE, Seat
from pandemic_env.board.rules.questions import may_leave, stations_and_factories
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.state_of_emergency.quarantines import place_marker, unmarked
from pandemic_env.board.rules.state_of_emergency.response import epidemic_of, respond, responders
from pandemic_env.board.rules.treating import treat, treatable_or_vaccinable
from pandemic_env.core.bits import bit, has, lowest, members
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers


@final
class Colonel(Move):
    """Pick any city for a quarantine marker, and any City card to pay with."""

    def available(self, s: State, seat: Seat) -> bool:
        return seat.cards != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.space == NOWHERE:
            out.add_set(actions.SPACE, unmarked(s))
        else:
            out.add_set(actions.CARD, s.seats[f.seat].cards)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.space == NOWHERE:
            f.space = action - actions.SPACE
            return
        finish_action(s)
        discard(s, s.seats[f.seat], action - actions.CARD)
        place_marker(s, s.seats[f.seat], f.space)


class Journey(Move):
    """A role's own way to travel, which costs no card."""

    def reach(self, s: State, seat: Seat) -> i64:
        """The set of spaces that the seat can travel to."""
        raise NotImplementedError

    def available(self, s: State, seat: Seat) -> bool:
        return self.reach(s, seat) & ~bit(seat.city) != 0 and may_leave(s, seat)

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        out.add_set(actions.SPACE, self.reach(s, seat) & ~bit(seat.city))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        finish_action(s)
        move_pawn(s, s.seats[f.seat], action - actions.SPACE)


@final
class FirstResponderRush(Journey):
    def reach(self, s: State, seat: Seat) -> i64:
        return stations_and_factories(s)


@final
class FirstResponderResponse(Event):
    """She goes to an Epidemic's city and treats there: once for each Epidemic, on anyone's turn."""

    def available(self, s: State, seat: Seat) -> bool:
        return epidemic_of(s).step == 0 and has(responders(s, seat), seat.index)

    def run(self, s: State, f: Frame) -> bool:
        s.pop()
        epidemic = epidemic_of(s)
        epidemic.step, epidemic.pawn = 1, f.seat
        respond(s, s.seats[f.seat], s.seats[f.seat])
        return False


@final
class PharmacistPrescribe(Move):
    """Show a City card, and pick the colour to treat or vaccinate against in its city.

    Or show an Isolated Disease Sample, and pick a city of its colour to lose one such cube.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return self._cards(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        if f.cards == 0:
            offer_cards(self._cards(s, seat), out)
        elif f.colour == NONE:
            out.add_set(actions.COLOUR, treatable_or_vaccinable(s, seat, lowest(f.cards)))
        else:
            out.add_set(actions.SPACE, _infected_in_own_region(s, f.colour))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.cards == 0:
            f.cards = chosen_card(action)
            f.colour = max(NONE, lowest(f.cards) - SAMPLE_MEMBER)
            show(s, s.seats[f.seat], action - actions.CARD)
        elif f.colour == NONE:
            s.pop()
            treat(s, s.seats[f.seat], s.diseases[action - actions.COLOUR], lowest(f.cards))
        else:
            finish_action(s)
            remove_cubes(s, s.diseases[f.colour], action - actions.SPACE, 1)

    def _cards(self, s: State, seat: Seat) -> i64:
        useful: i64 = 0
        for city in members(seat.cards):
            if treatable_or_vaccinable(s, seat, city):
                useful |= bit(city)
        for colour in range(i64(STANDARD_COLOURS)):
            if _infected_in_own_region(s, colour):
                useful |= bit(SAMPLE_MEMBER + colour)
        return useful & seat.cards_and_samples()


def _infected_in_own_region(s: State, colour: i64) -> i64:
    """The spaces of a colour that have its cubes."""
    return s.diseases[colour].infected & s.variant.map.region(colour)


@final
class PharmacistDispense(Move):
    """Pick any city, and a cured disease there to lose one cube."""

    def available(self, s: State, seat: Seat) -> bool:
        return self._spaces(s) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.space == NOWHERE:
            out.add_set(actions.SPACE, self._spaces(s))
            return
        for colour in members(colours_in(s, f.space)):
            if s.diseases[colour].status != ACTIVE:
                out.add(actions.COLOUR + colour)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.space == NOWHERE:
            f.space = action - actions.SPACE
        else:
            finish_action(s)
            remove_cubes(s, s.diseases[action - actions.COLOUR], f.space, 1)

    def _spaces(self, s: State) -> i64:
        spaces: i64 = 0
        for disease in s.diseases:
            if disease.status != ACTIVE:
                spaces |= disease.infected
        return spaces


@final
class Veterinarian(Journey):
    def reach(self, s: State, seat: Seat) -> i64:
        return ALL_HINTERLANDS if has(stations_and_factories(s), seat.city) else 0


register_role_action(roles.COLONEL, actions.CORDON, Colonel())
register_role_action(roles.FIRST_RESPONDER, actions.RUSH, FirstResponderRush())
windows.register_power(
    roles.FIRST_RESPONDER,
    events.FIRST_RESPONSE,
    FirstResponderResponse(windows.AFTER_EPIDEMIC, windows.AFTER_EPIDEMIC),
)
register_role_action(roles.PHARMACIST, actions.PRESCRIBE, PharmacistPrescribe())
register_role_action(roles.PHARMACIST, actions.DISPENSE, PharmacistDispense())
register_role_action(roles.VETERINARIAN, actions.VISIT, Veterinarian())
