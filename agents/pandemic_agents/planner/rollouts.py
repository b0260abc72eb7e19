"""Playing a sampled world forward. Each game says how to find plans and describe a position."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env import View
from pandemic_env.search import NONE, BaseState, BaseWorld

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

    def follow(self, moment: i64, s: BaseState) -> i64:
        """The answer planned for this moment, or NONE."""
        if self._next == len(self._steps):
            return NONE
        planned: i64 = self._steps[self._next]
        if planned // _IDS != moment or not s.is_legal(planned % _IDS):
            return NONE
        self._next += 1
        return planned % _IDS


@final
class Leaves:
    """Where some rollouts stopped: each in a finished game, or in a position to be valued."""

    def __init__(self) -> None:
        self.outcomes: list[int] = []  # 1 for a win, 0 for a loss, and NONE if play goes on
        self.features: list[float] = []  # of the positions in which it does


class Rollouts:
    """Plays candidates forward in sampled worlds. It holds reusable buffers only.

    In a rollout every seat plays by a quick heuristic, from its own view of the sampled world.
    A rollout stops when a turn's actions are over, before the cards or dice that follow them.
    """

    def __init__(self, start: BaseWorld, world: BaseWorld) -> None:
        self.start = start  # a sampled world, as it was dealt
        self.world = world  # the copy of it in which a candidate is being played
        self.nodes: i64 = 0  # the answers tried so far, in searches and in rollouts

    def state_of(self, view: View) -> BaseState:
        raise NotImplementedError

    def candidates(self, view: View, most: i64) -> list[Candidate]:
        """The plans worth simulating, with the heuristic's favourite first."""
        raise NotImplementedError

    def should_replan(self, state: BaseState) -> bool:
        """Whether a seat in the middle of a plan has cause to plan again."""
        return False

    def quick_plan(self, world: BaseState) -> list[int]:
        """The heuristic's plan for whoever is asked in a sampled world."""
        raise NotImplementedError

    def moment(self, state: BaseState) -> i64:
        """A number that tells a prompt from the others of its turn, by what its seat knows."""
        raise NotImplementedError

    def last_turn(self, state: BaseState, horizon: i64) -> i64:
        """The turn in which rollouts from here stop. A horizon of NONE is the game's own."""
        raise NotImplementedError

    def describe(self, world: BaseState, viewer: i64, out: list[float]) -> None:
        """Add the features of a position in which a rollout has stopped."""
        raise NotImplementedError

    def simulate(
        self, view: View, candidates: list[Candidate], seeds: range, horizon: i64
    ) -> Leaves:
        """Play each candidate in each seed's world, so that all meet the same luck."""
        known, world = self.state_of(view), self.world
        leaves, last_turn = Leaves(), self.last_turn(known, horizon)
        for seed in seeds:
            self.start.deal(view, seed)
            for candidate in candidates:
                agenda = Agenda()
                world.load(self.start)
                world.answer(agenda.begin(candidate.steps))
                self._play_on(agenda, last_turn)
                if world.state.is_over:
                    leaves.outcomes.append(int(world.state.has_won(known.viewer)))
                else:
                    leaves.outcomes.append(NONE)
                    self.describe(world.state, known.viewer, leaves.features)
        return leaves

    def play_to_the_end(self, view: View, seed: int, viewer: i64) -> list[list[float]]:
        """Play `self.world` out from a view, giving each turn's features, to learn values from."""
        turns: list[list[float]] = []
        self.world.deal(view, seed)
        state = self.world.state
        agenda, last_turn = Agenda(), max(1, state.turns)
        self._answer(agenda)
        self._play_on(agenda, last_turn)
        while not state.is_over:
            turns.append([])
            self.describe(state, viewer, turns[-1])
            self._play_on(agenda, state.turns + 1)
        return turns

    def _play_on(self, agenda: Agenda, last_turn: i64) -> None:
        while self.world.run(last_turn):
            self._answer(agenda)

    def _answer(self, agenda: Agenda) -> None:
        state = self.world.state
        self.nodes += 1
        if state.is_forced:
            self.world.answer(state.legal_actions()[0])
            return
        action = agenda.follow(self.moment(state), state)
        if action == NONE:
            action = agenda.begin(self.quick_plan(state))
        self.world.answer(action)
