"""How the entered agents did across all of a suite's scenarios."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from pandemic_agents.statistics.aggregates import (
    interquartile_mean,
    performance_profile,
    probability_of_improvement,
)
from pandemic_agents.suites.cells import Cell
from pandemic_agents.suites.statistic import Band, Statistic

THRESHOLDS: Final = np.arange(101) / 100


@dataclass(frozen=True)
class Improvement:
    """The chance that a seed of `agent` wins more often than a seed of `baseline`.

    The seeds and the contest are drawn at random, and a tie counts as half. `probability` is None
    if any of their games failed.
    """

    agent: str
    baseline: str
    probability: Statistic | None


@dataclass(frozen=True)
class Aggregate:
    """The entered agents' results over all the contests of one side, each with the same weight.

    Attributes:
        side: `players` or `bioterrorist`.
        contests: The number of those contests.
        interquartile_means: For each agent, the mean of the middle half of the win rates of all its
            seeds in all the contests.
        improvements: The probability of improvement, for every two agents.
        profiles: For each agent, the share of those win rates that are above each threshold.
    """

    side: str
    contests: int
    interquartile_means: dict[str, Statistic]
    improvements: list[Improvement]
    profiles: dict[str, Band]


def aggregate(side: str, contests: Sequence[Mapping[str, Cell]]) -> Aggregate:
    """Each contest has the cell of every entered agent that can play the side."""
    wins = {agent: [contest[agent].wins for contest in contests] for agent in contests[0]}
    failed = {agent for contest in contests for agent, cell in contest.items() if cell.failed}

    def improvement(agent: str, baseline: str) -> Improvement:
        if failed & {agent, baseline}:
            return Improvement(agent, baseline, None)
        probability = probability_of_improvement(wins[agent], wins[baseline])
        return Improvement(agent, baseline, Statistic.of(probability))

    def profile(agent: str) -> Band:
        shares = performance_profile(wins[agent], THRESHOLDS)
        return Band(*(each.tolist() for each in (THRESHOLDS, *shares)))

    return Aggregate(
        side=side,
        contests=len(contests),
        interquartile_means={name: Statistic.of(interquartile_mean(wins[name])) for name in wins},
        improvements=[improvement(*pair) for pair in itertools.combinations(wins, 2)],
        profiles={agent: profile(agent) for agent in wins},
    )
