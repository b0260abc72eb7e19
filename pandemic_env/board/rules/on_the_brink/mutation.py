"""The Mutation challenge: its Infection cards and its Mutation Events, and Worldwide Panic.

Purple's other rules are shared with the Bio-Terrorist challenge: how it spreads is in
`epidemics.spread_purple`, and its cure and the two ways to win are in `questions.py`.
"""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.data.cards import (
    FIRST_MUTATION_EVENT,
    MUTATION_EVENT_NAMES,
    THE_MUTATION_SPREADS,
    THE_MUTATION_THREATENS,
)
from pandemic_env.board.data.world import PURPLE
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import place_cubes
from pandemic_env.board.rules.infection_deck import draw_bottom
from pandemic_env.board.rules.kinds import Prompt, register
from pandemic_env.board.rules.pieces import ERADICATED
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, lowest, members
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers


def _mutate(s: State, cubes: i64) -> None:
    """Put purple cubes, and no others, on the city of the bottom Infection card."""
    purple = s.diseases[PURPLE]
    if purple.status == ERADICATED or s.ending:
        return
    city = draw_bottom(s)
    if city != NONE:
        s.note("the mutation reaches {space}", space=city)
        place_cubes(s, purple, city, cubes)


def resolve_mutation_card(s: State) -> None:
    s.note("the Infection card is a Mutation card")
    if s.strain == PURPLE:
        s.strain_drawn = True
    _mutate(s, 2 if s.variant.worldwide_panic else 1)


def _the_mutation_intensifies(s: State) -> None:
    purple = s.diseases[PURPLE]
    for space in members(purple.two_or_more & ~purple.full):
        place_cubes(s, purple, space, 1)


@final
class MutationEvents(Prompt):
    """Resolve the Mutation Events just drawn. A player who drew several picks their order.

    `f.number` is the set of those that have yet to be resolved.
    """

    def __init__(self) -> None:
        super().__init__()
        self.numbers = [f"resolve {name}" for name in MUTATION_EVENT_NAMES]

    def run(self, s: State, f: Frame) -> bool:
        if count(f.number) > 1:
            return True
        s.pop()
        self._resolve(s, lowest(f.number))
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.NUMBER, f.number)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        f.number &= ~bit(action - actions.NUMBER)
        self._resolve(s, action - actions.NUMBER)

    def _resolve(self, s: State, event: i64) -> None:
        s.note("{card} takes effect", card=FIRST_MUTATION_EVENT + event)
        s.spent_mutation_events |= bit(event)
        if event == THE_MUTATION_THREATENS:
            _mutate(s, 3)
        elif event == THE_MUTATION_SPREADS:
            for _each in range(3):
                _mutate(s, 1)
        else:
            _the_mutation_intensifies(s)


register(kinds.MUTATION_EVENTS, MutationEvents())
