"""Choosing the best of several plans by successive elimination.

All plans are simulated in the same sampled worlds (common random numbers), a few worlds at a time.
After each round the worst plans are dropped, so that the budget goes to the close contenders.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

WORLDS_PER_ROUND: Final = 4
FEWEST_WORLDS_TO_COMPARE: Final = 8  # with fewer, a standard error means too little to drop a plan
MOST_WORLDS: Final = 1024
STANDARD_ERRORS: Final = 2.0
NEGLIGIBLE: Final = 0.001  # a gain in the chance of winning that isn't worth more worlds

Chances = NDArray[np.float64]
# Simulates some plans in some worlds. It returns the chances of winning, with a row for each world
# and a column for each plan, and the number of nodes that it used.
Simulate = Callable[[list[int], range], tuple[Chances, int]]


@dataclass(frozen=True)
class SuccessiveElimination:
    """Finds the plan with the best chance of winning, within a budget.

    Attributes:
        nodes: The budget, in actions tried.
        prior_weight: How much the plans' scores count against the result of one world. Their
            influence falls as more worlds are simulated.
        lasting_weight: How much the scores count however many worlds are simulated. No number of
            worlds removes the errors of the rollout policy.
    """

    nodes: float
    prior_weight: float
    lasting_weight: float = 0.0

    def best_plan(self, score_gaps: list[float], simulate: Simulate) -> int:
        """The index of the best plan.

        The number of plans shrinks geometrically as the budget is spent, and reaches one when it
        runs out. A plan that is clearly behind the leader is dropped sooner.

        Args:
            score_gaps: For each plan, how far its score is below the best plan's.
            simulate: Plays the remaining plans in the next worlds.
        """
        remaining, spent = np.arange(len(score_gaps)), 0
        chances = np.empty((0, len(score_gaps)))
        while len(remaining) > 1:
            worlds = range(len(chances), len(chances) + WORLDS_PER_ROUND)
            latest, nodes = simulate(remaining.tolist(), worlds)
            chances, spent = np.vstack([chances, latest]), spent + nodes
            share_left = 1 - max(spent / self.nodes, len(chances) / MOST_WORLDS)
            most_kept = math.ceil(len(score_gaps) ** max(0.0, share_left))
            kept = self._contenders(chances, np.take(score_gaps, remaining))[:most_kept]
            remaining, chances = remaining[kept], chances[:, kept]
        return int(remaining[0])

    def _contenders(self, chances: Chances, score_gaps: Chances) -> NDArray[np.intp]:
        """The columns of the plans that may still be the best, with the leader first."""
        worlds, means = len(chances), chances.mean(axis=0)
        # A point of a plan's score matters most in an even game.
        variance = means.max() * (1 - means.max()) + NEGLIGIBLE
        weight = self.lasting_weight + self.prior_weight / worlds
        estimates = means - weight * variance * score_gaps
        order = np.argsort(-estimates, kind="stable")
        if worlds < FEWEST_WORLDS_TO_COMPARE:
            return order
        differences = chances[:, order] - chances[:, order[:1]]
        margins = STANDARD_ERRORS * differences.std(axis=0, ddof=1) / math.sqrt(worlds)
        may_be_best = estimates[order] + margins > estimates[order[0]] + NEGLIGIBLE
        may_be_best[0] = True
        contenders: NDArray[np.intp] = order[may_be_best]
        return contenders
