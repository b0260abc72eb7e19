"""The dice game's rollouts. A roll may follow any action, so each plan is a single action."""

from typing import Final, cast, final

from mypy_extensions import i64

from pandemic_agents.dice_heuristic.numbers import Action, Phase, Prompt
from pandemic_agents.dice_heuristic.policy import choose_action
from pandemic_agents.dice_heuristic.search import BeamSearch
from pandemic_agents.dice_heuristic.weights import DEFAULTS, Weights
from pandemic_agents.planner.features.dice import DiceFeatures
from pandemic_agents.planner.features.encoding import Features
from pandemic_agents.planner.rollouts import Candidate, Rollouts
from pandemic_env import View
from pandemic_env.search import NONE, BaseState
from pandemic_env.search.dice import State, World

_RUNNERS_UP: Final = 3
_SCORE_GAP: Final = 1.0  # the score gap given to every action but the heuristic's own


@final
class DiceRollouts(Rollouts):
    """The `wide` beam search finds the candidates, and the `narrow` one is the rollout policy."""

    def __init__(self, view: View, wide: i64, narrow: i64) -> None:
        super().__init__(World(view), World(view))
        weights = Weights(DEFAULTS)
        self.wide = BeamSearch(weights, view, wide)
        self.narrow = BeamSearch(weights, view, narrow)
        self.features = DiceFeatures(weights, view)

    def state_of(self, view: View) -> BaseState:
        return State.of(view)

    def candidates(self, view: View, most: i64) -> list[Candidate]:
        """The heuristic's action and its runners-up, and then passing and rolling a die again."""
        s, search = State.of(view), self.wide
        search.action_values.clear()
        favourite = self._choose(search, s)
        ranked = sorted([(-value, action) for action, value in search.action_values.items()])
        others = [entry[1] for entry in ranked[:_RUNNERS_UP]]
        if s.prompt == Prompt.ACTION:
            others += [Action.PASS, search.least_useful_reroll(s)]
        found = [Candidate([favourite], 0.0)]
        for action in dict.fromkeys(others):
            same = action == favourite or (action == Action.PASS and favourite == Action.WAIT)
            if s.is_legal(action) and not same:
                found.append(Candidate([action], _SCORE_GAP))
        return found[:most]

    def rollout_plan(self, world: BaseState) -> list[int]:
        """The heuristic may read the world itself, which hides nothing and shows no later roll."""
        return [self._choose(self.narrow, cast(State, world))]

    def _choose(self, search: BeamSearch, s: State) -> i64:
        before = search.nodes
        action = choose_action(search, s)
        self.nodes += search.nodes - before
        return action

    def prompt_key(self, state: BaseState) -> i64:
        """Plans of one step are never continued, so prompts need not be told apart."""
        return 0

    def last_turn(self, state: BaseState, horizon: i64) -> i64:
        """The default is the current turn, since later rolls add more noise than information."""
        actions_are_over: i64 = 1 if cast(State, state).phase == Phase.INFECT else 0
        return max(1, state.turns + (actions_are_over if horizon == NONE else horizon))

    def append_features(self, world: BaseState, viewer: i64, out: Features) -> None:
        self.features.append_features(cast(State, world), out)
