"""Build a Research Station."""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import actions, roles
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.hands import discard
from pandemic_env.board.rules.kinds import Move, finish_action, register
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.questions import may_build, stations_in_game
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers


def place_station(s: State, builder: Seat, space: i64) -> None:
    if count(s.stations) < stations_in_game(s):
        s.stations |= bit(space)
        if s.lab is not None:
            s.push(kinds.BONUS_LAB_ACTION, builder.index)
    else:
        s.push(kinds.MOVE_STATION, builder.index).space = space


@final
class MoveStation(Move):
    """With no station left in the supply, the builder picks one to move to `f.space`."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.SPACE, s.stations)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        s.stations &= ~bit(action - actions.SPACE)
        place_station(s, s.seats[f.seat], f.space)


@final
class Build(Move):
    def available(self, s: State, seat: Seat) -> bool:
        return may_build(s, seat)

    def run(self, s: State, f: Frame) -> bool:
        seat = s.seats[f.seat]
        finish_action(s)
        if seat.role != roles.OPERATIONS_EXPERT:
            discard(s, seat, seat.city)
        place_station(s, seat, seat.city)
        return False


register(actions.BUILD, Build())
register(kinds.MOVE_STATION, MoveStation())
