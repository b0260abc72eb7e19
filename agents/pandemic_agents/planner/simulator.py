"""Playing a sampled world forward. Each game says how to find plans and describe a position."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.core.frames import NONE
from pandemic_env.core.offers import Offers
from pandemic_env.core.state import BaseState, BaseVariant
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.engine.view import View

_IDS: Final = 512


def step(moment: i64, action: i64) -> i64:
    """One answer of a plan, with the moment that it is meant for."""
    return moment * _IDS + action


@final
class Candidate:
    """A plan, and how much less the heuristic makes of it than of its favourite."""

    def __init__(self, steps: list[int], deficit: float) -> None:
        self.steps = steps
        self.deficit = deficit


@final
class Agenda:
    """What is left of a plan. It is followed only while the game goes as was foreseen."""

    def __init__(self) -> None:
        self._steps: list[int] = []
        self._next: i64 = 0

    def begin(self, steps: list[int]) -> i64:
        """Give a plan's first answer. A lone one, such as a pass in a window, replaces nothing."""
        if len(steps) > 1:
            self._steps, self._next = steps, 1
        return steps[0] % _IDS

    def follow(self, moment: i64, offers: Offers) -> i64:
        """The answer planned for this moment, or NONE."""
        if self._next == len(self._steps):
            return NONE
        planned: i64 = self._steps[self._next]
        if planned // _IDS != moment or not offers.allows(planned % _IDS):
            return NONE
        self._next += 1
        return planned % _IDS


@final
class Leaves:
    """Where some simulations stopped: each in a finished game, or in a position to be valued."""

    def __init__(self) -> None:
        self.outcomes: list[int] = []  # 1 for a win, 0 for a loss, and NONE if play goes on
        self.features: list[float] = []  # of the positions in which it does


class Simulator:
    """It keeps scratch space, and nothing that sways an answer.

    In a simulation every seat plays by a quick heuristic, from its own view of the sampled world.
    A simulation stops when a turn's actions are over, before the chance that follows them.
    """

    def __init__(self, rules: Rulebook, variant: BaseVariant) -> None:
        self.rules = rules
        self.known = rules.blank(variant)
        self.offers = Offers()
        self.nodes: i64 = 0  # the answers tried so far, in searches and in simulations

    def candidates(self, view: View, most: i64) -> list[Candidate]:
        """The plans worth simulating, with the heuristic's favourite first."""
        raise NotImplementedError

    def has_news(self, view: View) -> bool:
        """Whether a seat in the middle of a plan has cause to plan again."""
        return False

    def quick_plan(self, world: BaseState) -> list[int]:
        """The heuristic's plan for whoever is asked, among `self.offers`."""
        raise NotImplementedError

    def moment(self, s: BaseState) -> i64:
        """A number that tells a prompt from the others of its turn, by what its seat knows."""
        raise NotImplementedError

    def last_turn(self, s: BaseState, horizon: i64) -> i64:
        """The turn in which simulations from here stop. A horizon of NONE is the game's own."""
        raise NotImplementedError

    def run(self, world: BaseState, last_turn: i64) -> bool:
        """Run on to the next prompt, and say whether there is one before the stop."""
        raise NotImplementedError

    def describe(self, world: BaseState, viewer: i64, out: list[float]) -> None:
        """Add the features of a position in which a simulation has stopped."""
        raise NotImplementedError

    def simulate(
        self, view: View, candidates: list[Candidate], seeds: range, horizon: i64
    ) -> Leaves:
        """Play each candidate in each seed's world, so that all meet the same luck."""
        leaves, last_turn = Leaves(), self.last_turn(view.known, horizon)
        side = view.known.seating.sides[view.seat]
        for seed in seeds:
            start = view.sample_state(seed, self.offers)
            for candidate in candidates:
                world, agenda = self.rules.copy(start), Agenda()
                self.rules.machine.answer(world, agenda.begin(candidate.steps), True)
                self._play_on(world, agenda, last_turn)
                if world.ending:
                    leaves.outcomes.append(int(self.rules.side_won(world, side)))
                else:
                    leaves.outcomes.append(NONE)
                    self.describe(world, view.seat, leaves.features)
        return leaves

    def play_to_the_end(self, world: BaseState, viewer: i64) -> list[list[float]]:
        """From a prompt, giving the features of each turn on the way. Values are learnt from it."""
        turns: list[list[float]] = []
        agenda, last_turn = Agenda(), max(1, world.turns)
        self._answer(world, agenda)
        self._play_on(world, agenda, last_turn)
        while not world.ending:
            turns.append([])
            self.describe(world, viewer, turns[-1])
            self._play_on(world, agenda, world.turns + 1)
        return turns

    def _play_on(self, world: BaseState, agenda: Agenda, last_turn: i64) -> None:
        while self.run(world, last_turn):
            self._answer(world, agenda)

    def _answer(self, world: BaseState, agenda: Agenda) -> None:
        machine, offers = self.rules.machine, self.offers
        machine.list_offers(world, offers)
        self.nodes += 1
        if offers.forced():
            machine.answer(world, offers.at(0), False)
            return
        action = agenda.follow(self.moment(world), offers)
        if action == NONE:
            action = agenda.begin(self.quick_plan(world))
        machine.answer(world, action, True)
