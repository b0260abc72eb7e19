"""The actions and powers that only one role of In the Lab has.

The others are in the rules that they change: what the Pilot may not do in `questions.py` and
`flow/turn.py`, the Virologist's pairs of cards in `payment.py`, and the three free lab actions in
`lab.py`.
"""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.data.world import ALL_CITIES, NOWHERE, cities_of, colour_of
from pandemic_env.board.rules import windows
from pandemic_env.board.rules.consent import may_move
from pandemic_env.board.rules.cubes import remove_cubes
from pandemic_env.board.rules.hands import discard, show
from pandemic_env.board.rules.kinds import (
    Event,
    Move,
    chosen_seat,
    finish_action,
    offer_seats,
    register_role_action,
)
from pandemic_env.board.rules.movement import free_pawns, move_pawn
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.questions import may_leave
from pandemic_env.board.rules.sharing import Give, companions
from pandemic_env.board.rules.state import ACTIONS, ESCORT, LIAISE, State
from pandemic_env.board.rules.treating import treat, treatable_or_vaccinable
from pandemic_env.core.bits import bit, has, lowest, members
from pandemic_env.core.frames import NOBODY, Frame
from pandemic_env.core.offers import Offers

PILOT_RANGE: Final = 3


@final
class FieldDirectorTreat(Move):
    """Treat Disease, or Distribute Vaccines, in a connected city."""

    def available(self, s: State, seat: Seat) -> bool:
        return self._spaces(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.space == NOWHERE:
            out.add_set(actions.SPACE, self._spaces(s, s.seats[f.seat]))
        else:
            out.add_set(actions.COLOUR, treatable_or_vaccinable(s, s.seats[f.seat], f.space))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.space == NOWHERE:
            f.space = action - actions.SPACE
        else:
            s.pop()
            treat(s, s.seats[f.seat], s.diseases[action - actions.COLOUR], f.space)

    def _spaces(self, s: State, seat: Seat) -> i64:
        spaces: i64 = 0
        for space in members(s.variant.map.links[seat.city]):
            if treatable_or_vaccinable(s, seat, space):
                spaces |= bit(space)
        return spaces


def may_escort(s: State, director: Seat) -> bool:
    return not s.used & ESCORT and _pawns_to_escort(s, director) != 0


def _pawns_to_escort(s: State, director: Seat) -> i64:
    near = bit(director.city) | s.variant.map.links[director.city]
    pawns: i64 = 0
    for pawn in s.seats:
        if pawn is not director and pawn.role != roles.PILOT and has(near, pawn.city):
            pawns |= bit(pawn.index)
    return pawns & free_pawns(s, director)


@final
class FieldDirectorEscort(Event):
    """Once a turn, for free, he drives another pawn that is in or next to his city.

    His own action prompts offer it. So he needs a window only after his last action, and in a team
    game during his partner's actions.
    """

    def available(self, s: State, seat: Seat) -> bool:
        has_finished = seat.index == s.active and s.actions_left <= 0
        partner_acts = s.variant.teams > 0 and seat.index == s.active ^ 1
        return s.phase == ACTIONS and (has_finished or partner_acts) and may_escort(s, seat)

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.pawn == NOBODY:
            offer_seats(s, f.seat, _pawns_to_escort(s, s.seats[f.seat]), out)
        else:
            out.add_set(actions.SPACE, s.variant.map.links[s.seats[f.pawn].city])

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.pawn == NOBODY:
            f.pawn = chosen_seat(s, f.seat, action)
        elif may_move(s, f, action, s.seats[f.pawn], action - actions.SPACE):
            s.pop()
            s.used |= ESCORT
            move_pawn(s, s.seats[f.pawn], action - actions.SPACE)


@final
class LocalLiaison(Give):
    """Once a turn she gives a card of her city's colour to a player in any city of that colour."""

    def available(self, s: State, seat: Seat) -> bool:
        return not s.used & LIAISE and super().available(s, seat)

    def allowed(self, s: State, giver: Seat, taker: Seat) -> i64:
        colour = colour_of(giver.city)
        return cities_of(colour) if has(s.variant.map.region(colour), taker.city) else 0

    def pay(self, s: State, giver: Seat, taker: Seat) -> None:
        s.actions_left -= 1
        s.used |= LIAISE


@final
class Pilot(Move):
    """Pick a city within range, and then a passenger or `done`.

    The flight may start or end in a Hinterland, but not pass through one.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return may_leave(s, seat)

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        pilot = s.seats[f.seat]
        if f.space == NOWHERE:
            reach = bit(pilot.city)
            for _each in range(PILOT_RANGE):
                reach |= s.variant.map.linked_to(reach & (ALL_CITIES | bit(pilot.city)))
            out.add_set(actions.SPACE, reach & ~bit(pilot.city))
        else:
            out.add(actions.DONE)
            offer_seats(s, f.seat, companions(s, pilot) & free_pawns(s, pilot), out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.space == NOWHERE:
            f.space = action - actions.SPACE
        elif action == actions.DONE:
            finish_action(s)
            move_pawn(s, s.seats[f.seat], f.space)
        else:
            passenger = s.seats[chosen_seat(s, f.seat, action)]
            if may_move(s, f, action, passenger, f.space):
                finish_action(s)
                move_pawn(s, s.seats[f.seat], f.space)
                move_pawn(s, passenger, f.space)


@final
class Virologist(Move):
    """Discard a City card to take a cube of its colour from any city."""

    def available(self, s: State, seat: Seat) -> bool:
        return self._cards(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.cards:
            out.add_set(actions.SPACE, s.diseases[f.colour].infected)
        else:
            out.add_set(actions.CARD, self._cards(s, s.seats[f.seat]))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.cards:
            finish_action(s)
            discard(s, s.seats[f.seat], lowest(f.cards))
            remove_cubes(s, s.diseases[f.colour], action - actions.SPACE, 1)
        else:
            f.cards = bit(action - actions.CARD)
            f.colour = colour_of(action - actions.CARD)
            show(s, s.seats[f.seat], action - actions.CARD)

    def _cards(self, s: State, seat: Seat) -> i64:
        cards: i64 = 0
        for disease in s.diseases:
            if disease.infected:
                cards |= cities_of(disease.colour)
        return cards & seat.cards


register_role_action(roles.FIELD_DIRECTOR, actions.TREAT_NEARBY, FieldDirectorTreat())
windows.register_power(
    roles.FIELD_DIRECTOR,
    events.ESCORT,
    FieldDirectorEscort(
        windows.FREE_ACTION | windows.TURN_START | windows.BETWEEN_ACTIONS, windows.FREE_ACTION
    ),
)
register_role_action(roles.LOCAL_LIAISON, actions.LIAISE, LocalLiaison())
register_role_action(roles.PILOT, actions.FLY, Pilot())
register_role_action(roles.VIROLOGIST, actions.SUPPRESS, Virologist())
