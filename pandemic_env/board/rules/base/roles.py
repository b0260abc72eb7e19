"""The actions that only one role of the base box has.

The other powers are in `questions.py`: the Medic's (with `cubes.apply_medic`), the Quarantine
Specialist's, the Researcher's, the Scientist's, and the Operations Expert's free station.
"""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import actions, roles
from pandemic_env.board.data.cards import FIRST_EVENT
from pandemic_env.board.data.world import NOWHERE
from pandemic_env.board.rules.consent import may_move
from pandemic_env.board.rules.hands import discard, show
from pandemic_env.board.rules.kinds import (
    Move,
    chosen_seat,
    finish_action,
    offer_seats,
    register_role_action,
)
from pandemic_env.board.rules.movement import (
    destination,
    elsewhere,
    free_pawns,
    is_movement,
    move_pawn,
    offer_movement,
    start_movement,
)
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.questions import may_leave, occupied, stations_and_factories
from pandemic_env.board.rules.state import OPERATIONS_FLIGHT, State
from pandemic_env.core.bits import bit, has
from pandemic_env.core.frames import NOBODY, Frame
from pandemic_env.core.offers import Offers


@final
class ContingencyPlanner(Move):
    """Store a discarded Event on the role card. `play_event` later takes it out of the game."""

    def available(self, s: State, seat: Seat) -> bool:
        return seat.stored == 0 and s.discarded_events != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.CARD + FIRST_EVENT, s.discarded_events)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        finish_action(s)
        event = bit(action - actions.CARD - FIRST_EVENT)
        s.discarded_events &= ~event
        s.seats[f.seat].stored = event


@final
class Dispatcher(Move):
    """Pick a pawn (`f.pawn`), and send it to another pawn's city or move it as if it were his.

    With Special Orders, any player may move the named pawn in the second way.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return self._pawns(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        dispatcher = s.seats[f.seat]
        if f.pawn == NOBODY:
            offer_seats(s, f.seat, self._pawns(s, dispatcher), out)
            return
        pawn = s.seats[f.pawn]
        if dispatcher.role == roles.DISPATCHER:
            out.add_set(actions.SPACE, self._other_pawns_spaces(s, pawn))
        if pawn is not dispatcher:
            offer_movement(s, dispatcher, pawn, out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.pawn == NOBODY:
            f.pawn = chosen_seat(s, f.seat, action)
            return
        payer, pawn = s.seats[f.seat], s.seats[f.pawn]
        if actions.DIRECT <= action < actions.SHUTTLE:
            show(s, payer, destination(action))
        # A Charter Flight asks once its city is picked.
        if action != actions.CHARTER and not may_move(s, f, action, pawn, destination(action)):
            return
        if is_movement(action):
            s.pop()
            start_movement(s, payer, pawn, action)
        else:
            finish_action(s)
            move_pawn(s, pawn, destination(action))

    def lead(self, action: i64) -> str:
        return "to" if actions.SPACE <= action < actions.CARD else ""

    def _pawns(self, s: State, seat: Seat) -> i64:
        pawns = free_pawns(s, seat)
        if seat.role != roles.DISPATCHER:
            return pawns & s.ordered & ~bit(seat.index)
        return pawns if self._other_pawns_spaces(s, seat) else pawns & ~bit(seat.index)

    def _other_pawns_spaces(self, s: State, pawn: Seat) -> i64:
        return occupied(s) & elsewhere(s, pawn)


@final
class OperationsExpert(Move):
    """Once a turn, go from a station or a factory to any city for any City card."""

    def available(self, s: State, seat: Seat) -> bool:
        if s.used & OPERATIONS_FLIGHT or not has(stations_and_factories(s), seat.city):
            return False
        return seat.cards != 0 and may_leave(s, seat)

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        if f.space == NOWHERE:
            out.add_set(actions.SPACE, elsewhere(s, seat))
        else:
            out.add_set(actions.CARD, seat.cards)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.space == NOWHERE:
            f.space = action - actions.SPACE
            return
        finish_action(s)
        s.used |= OPERATIONS_FLIGHT
        discard(s, s.seats[f.seat], action - actions.CARD)
        move_pawn(s, s.seats[f.seat], f.space)


register_role_action(roles.CONTINGENCY_PLANNER, actions.RETRIEVE, ContingencyPlanner())
register_role_action(roles.DISPATCHER, actions.DISPATCH, Dispatcher())
register_role_action(roles.OPERATIONS_EXPERT, actions.OPERATIONS_FLIGHT, OperationsExpert())
