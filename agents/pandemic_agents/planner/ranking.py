"""Ranking the plans for a turn by the value of their afterstates, before any card is drawn."""

from typing import Final, final

from pandemic_agents.heuristic.numbers import ACTIONS_PHASE, Prompt
from pandemic_agents.planner.features.board import BoardFeatures
from pandemic_agents.planner.features.encoding import Features
from pandemic_agents.planner.plans import REVEALING_ACTIONS, ScoredPlan
from pandemic_agents.planner.values import Values
from pandemic_env import View
from pandemic_env.search.board import Simulator, State

LOGITS_PER_POINT: Final = 0.1  # about what a point of the heuristic's score is worth
HEURISTIC_SHARE: Final = 0.15  # how much of that score still counts beside the value


def has_no_secrets(s: State) -> bool:
    """Whether all seats know the same. If not, the features need a sampled world, not a view."""
    return not s.set_up.private_hands and s.set_up.teams == 0 and s.bioterrorist is None


def can_rank(s: State) -> bool:
    """Whether the plans from here have afterstates that the value network can read."""
    return has_no_secrets(s) and s.phase == ACTIONS_PHASE and s.active < s.set_up.pawns


@final
class Ranker:
    """Scores plans with the value network. It holds reusable buffers only."""

    def __init__(self, view: View, features: BoardFeatures, values: Values) -> None:
        self.replayed = Simulator(view)
        self.features = features
        self.values = values

    def rank(self, s: State, plans: list[ScoredPlan]) -> list[ScoredPlan]:
        """The heuristic's plans, of which its favourite is the first, sorted by their new scores.

        A plan that turns up a card has no afterstate, so it keeps its gap to the favourite. If the
        favourite is such a plan, all keep their scores.
        """
        features = Features()
        if len(plans) == 1 or not self._append_afterstate(s, plans[0][1], features):
            return plans
        valued = [True] + [self._append_afterstate(s, each[1], features) for each in plans[1:]]
        logits: list[float] = self.values.logits(features.array())[:, 0].tolist()
        gaps, row = [], 0
        for index, (gap, _plan) in enumerate(plans):
            if valued[index]:
                gap = HEURISTIC_SHARE * gap + (logits[0] - logits[row]) / LOGITS_PER_POINT
                row += 1
            gaps.append((gap, index))
        gaps.sort()
        return [(gap - gaps[0][0], plans[index][1]) for gap, index in gaps]

    def _append_afterstate(self, start: State, plan: list[int], out: Features) -> bool:
        """Append the features of the state that a plan leads to, and say whether it has one."""
        s = start
        for action in plan:
            if action in REVEALING_ACTIONS:
                return False
            self.replayed.try_pick(s, action)
            s = self.replayed.state
        if s.is_over or s.prompt != Prompt.ACTION:
            return False
        self.features.append_features(s, start.decider, out)
        return True
