"""Rollouts: playing plans forward in sampled worlds. Each game has a subclass of `Rollouts`."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.planner.features.encoding import Features
from pandemic_env import View
from pandemic_env.search import NONE, BaseState, BaseWorld

_IDS: Final = 512  # more than any action id


def make_step(prompt_key: i64, action: i64) -> i64:
    """One step of a plan: an action and the key of the prompt that it is for, in one integer."""
    return prompt_key * _IDS + action


@final
class Candidate:
    """A plan's steps, and how far its score is below that of the best plan."""

    def __init__(self, steps: list[int], score_gap: float) -> None:
        self.steps = steps
        self.score_gap = score_gap


@final
class PlanFollower:
    """Gives out a plan's actions one by one, while the prompts are those that it expects."""

    def __init__(self) -> None:
        self._steps: list[int] = []
        self._next: i64 = 0

    def begin(self, steps: list[int]) -> i64:
        """Start a plan, and return its first action.

        A plan of one step, such as a pass in a window, leaves the previous plan in place.
        """
        if len(steps) > 1:
            self._steps, self._next = steps, 1
        return steps[0] % _IDS

    def next_action(self, prompt_key: i64, s: BaseState) -> i64:
        """The plan's next action, or NONE if the plan is over or doesn't fit this prompt."""
        if self._next == len(self._steps):
            return NONE
        planned: i64 = self._steps[self._next]
        if planned // _IDS != prompt_key or not s.is_legal(planned % _IDS):
            return NONE
        self._next += 1
        return planned % _IDS


@final
class RolloutResults:
    """Where some rollouts stopped: each in a finished game, or in a state to be evaluated."""

    def __init__(self) -> None:
        self.outcomes: list[int] = []  # 1 for a win, 0 for a loss, and NONE if play goes on
        self.features = Features()  # a row for each unfinished game


class Rollouts:
    """Plays candidate plans forward in sampled worlds. It holds reusable buffers only.

    In a rollout every seat plays by a search with a narrow beam, from its own view of the
    sampled world. A rollout stops when a turn's actions are over, before the cards or dice that
    follow them.
    """

    def __init__(self, start: BaseWorld, world: BaseWorld) -> None:
        self.start = start  # a sampled world, as it was dealt
        self.world = world  # the copy of it in which a candidate is being played
        self.nodes: i64 = 0  # the actions tried so far, in searches and in rollouts

    def state_of(self, view: View) -> BaseState:
        """The view as this game's `State`."""
        raise NotImplementedError

    def candidates(self, view: View, most: i64) -> list[Candidate]:
        """The plans worth simulating, with the one of the best score first."""
        raise NotImplementedError

    def should_replan(self, state: BaseState) -> bool:
        """Whether a seat should drop the plan that it is following, and plan again."""
        return False

    def rollout_plan(self, world: BaseState) -> list[int]:
        """The rollout policy: a plan for whichever seat is asked in a world."""
        raise NotImplementedError

    def prompt_key(self, state: BaseState) -> i64:
        """A number that identifies a prompt within the game, made only of what its seat knows."""
        raise NotImplementedError

    def last_turn(self, state: BaseState, horizon: i64) -> i64:
        """The turn in which rollouts from here stop. A horizon of NONE means the game's default."""
        raise NotImplementedError

    def likely_seed(self, view: View, seed: int) -> int:
        """The seed of the world to use in place of this one, given what the seat believes."""
        return seed

    def append_features(self, world: BaseState, viewer: i64, out: Features) -> None:
        """Append a row to `out`, with the features of a state in which a rollout has stopped."""
        raise NotImplementedError

    def simulate(
        self, view: View, candidates: list[Candidate], seeds: range, horizon: i64
    ) -> RolloutResults:
        """Play each candidate in each seed's world, so that all get the same cards and rolls."""
        known, world = self.state_of(view), self.world
        results, last_turn = RolloutResults(), self.last_turn(known, horizon)
        for seed in seeds:
            self.start.deal(view, self.likely_seed(view, seed))
            for candidate in candidates:
                follower = PlanFollower()
                world.load(self.start)
                world.answer(follower.begin(candidate.steps))
                self._play_on(follower, last_turn)
                if world.state.is_over:
                    results.outcomes.append(int(world.state.has_won(known.viewer)))
                else:
                    results.outcomes.append(NONE)
                    self.append_features(world.state, known.viewer, results.features)
        return results

    def play_turns(self, last_turn: i64) -> None:
        """Let the rollout policy play on in `world`, up to the end of that turn's actions."""
        self._play_on(PlanFollower(), last_turn)

    def play_to_the_end(self, view: View, seed: int, viewer: i64) -> Features:
        """Play a whole sampled game, and return each turn's features to train the values on."""
        turns = Features()
        self.world.deal(view, seed)
        state = self.world.state
        follower, last_turn = PlanFollower(), max(1, state.turns)
        self._answer(follower)
        self._play_on(follower, last_turn)
        while not state.is_over:
            self.append_features(state, viewer, turns)
            self._play_on(follower, state.turns + 1)
        return turns

    def _play_on(self, follower: PlanFollower, last_turn: i64) -> None:
        while self.world.run(last_turn):
            self._answer(follower)

    def _answer(self, follower: PlanFollower) -> None:
        """Answer the world's prompt: by the current plan if it still fits, or else by a new one."""
        state = self.world.state
        self.nodes += 1
        if state.is_forced:
            self.world.answer(state.legal_actions()[0])
            return
        action = follower.next_action(self.prompt_key(state), state)
        if action == NONE:
            action = follower.begin(self.rollout_plan(state))
        self.world.answer(action)
