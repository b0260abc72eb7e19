"""The third step of a turn: Infect Cities."""

from typing import final

from pandemic_env.board.data import events
from pandemic_env.board.data.world import colour_of
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import place_cubes
from pandemic_env.board.rules.infection_deck import draw_top
from pandemic_env.board.rules.kinds import Kind, register
from pandemic_env.board.rules.pieces import NONE, Frame
from pandemic_env.board.rules.questions import infection_rate
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.windows import BEFORE_INFECTIONS, BETWEEN_INFECTIONS, interrupted
from pandemic_env.core.bits import bit


@final
class InfectCities(Kind):
    """Cards are turned one by one, with a window before each."""

    def run(self, s: State, f: Frame) -> bool:
        if s.infections >= infection_rate(s):
            s.pop()
            s.infections = 0
        elif interrupted(s, BETWEEN_INFECTIONS if s.infections else BEFORE_INFECTIONS):
            pass
        elif s.infections == 0 and s.is_in_force(events.ONE_QUIET_NIGHT):
            s.pop()
            s.in_force &= ~bit(events.ONE_QUIET_NIGHT)
            s.note("the night is quiet")
            s.changed()
        else:
            s.infections += 1
            self._infect(s)
        return False

    def _infect(self, s: State) -> None:
        city = draw_top(s)
        if city != NONE:
            s.note("the Infection card is {space}", space=city)
            place_cubes(s, s.diseases[colour_of(city)], city, 1)


register(kinds.INFECT_CITIES, InfectCities())
