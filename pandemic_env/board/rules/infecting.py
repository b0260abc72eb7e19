"""The third step of a turn: Infect Cities."""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import events
from pandemic_env.board.data.world import CITIES, PURPLE, colour_of
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import place_cubes
from pandemic_env.board.rules.infection_deck import draw_top
from pandemic_env.board.rules.kinds import Kind, register
from pandemic_env.board.rules.on_the_brink.mutation import resolve_mutation_card
from pandemic_env.board.rules.pieces import NONE, Frame
from pandemic_env.board.rules.questions import cubes_infected, infection_cards
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.windows import BEFORE_INFECTIONS, BETWEEN_INFECTIONS, interrupted
from pandemic_env.core.bits import bit, has


@final
class InfectCities(Kind):
    """Cards are turned one by one, with a window before each."""

    def run(self, s: State, f: Frame) -> bool:
        if s.infections >= infection_cards(s):
            s.pop()
            s.infections = 0
            s.strain_drawn = False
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
        card = draw_top(s)
        if card >= CITIES:
            resolve_mutation_card(s)
        elif card != NONE:
            s.note("the Infection card is {space}", space=card)
            self._infect_city(s, card)

    def _infect_city(self, s: State, city: i64) -> None:
        if s.variant.colours > PURPLE and has(s.diseases[PURPLE].one, city):
            place_cubes(s, s.diseases[PURPLE], city, 1)
        disease = s.diseases[colour_of(city)]
        if disease.colour == s.strain:
            s.strain_drawn = True
        place_cubes(s, disease, city, cubes_infected(s, disease, city))


register(kinds.INFECT_CITIES, InfectCities())
