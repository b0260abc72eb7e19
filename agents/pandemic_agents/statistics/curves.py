"""The mean of several runs' learning curves."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from pandemic_agents.evaluation.intervals import Estimate, Floats
from pandemic_agents.statistics.aggregates import wilson_bounds
from pandemic_agents.statistics.means import Variance, margin

POINTS: Final = 50


def mean_curve(curves: Sequence[tuple[Floats, Floats]], games: int) -> tuple[Floats, Estimate]:
    """Budgets that all of two or more runs have passed through, and the mean win rate at each.

    Runs validate at different moments, so each curve is interpolated linearly, and none is
    extended. The interval is the t interval over runs. Runs with different seeds have different
    validation deals, so it covers the deals too. A few runs often win equally many games, so it is
    never narrower than Wilson's interval of all their games.

    Args:
        curves: Each run's budgets, in rising order, and its win rates at those budgets.
        games: The number of validation games that the runs play together at one point.
    """
    first, last = max(spent[0] for spent, _ in curves), min(spent[-1] for spent, _ in curves)
    budgets = np.unique(np.linspace(first, last, POINTS if first <= last else 0))
    rates = np.stack([np.interp(budgets, spent, won) for spent, won in curves], axis=-1)
    mean, half = rates.mean(-1), margin([Variance.of_mean(rates)])
    low, high = wilson_bounds(mean, games)
    return budgets, Estimate(mean, np.clip(mean - half, 0, low), np.clip(mean + half, high, 1))
