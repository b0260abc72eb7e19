"""How often each kind of 95% interval that we print holds the true value, by simulation.

python benchmarks/interval_coverage.py
"""

from collections.abc import Iterator
from itertools import product
from typing import Annotated

import numpy as np
import typer
from numpy.random import Generator
from scipy import stats

from pandemic_agents.evaluation.intervals import (
    Estimate,
    RoleGames,
    paired_estimate,
    role_estimate,
    wilson_interval,
)
from pandemic_agents.output.markdown import print_header, print_row

GAMES = (2, 5, 10, 30, 100, 400)
RATES = (0.002, 0.02, 0.15, 0.5, 0.85, 0.98, 0.998)
# How often an agent holds a role: in one seat of 23 roles, in two, and in two or four of 7.
SHARES = (1 / 23, 2 / 23, 2 / 7, 4 / 7)

Cases = Iterator[tuple[str, float]]  # Each case in words, and its coverage.


def rate_coverage(rng: Generator, samples: int, games: int, rate: float) -> float:
    counts, times = np.unique(rng.binomial(games, rate, samples), return_counts=True)
    low, high = np.array([wilson_interval(int(count), games) for count in counts]).T
    return float(times[(low <= rate) & (rate <= high)].sum() / samples)


def paired_coverage(
    rng: Generator, samples: int, games: int, rates: tuple[float, float], shared_luck: float
) -> float:
    """In a fraction `shared_luck` of the deals, one random number decides both agents' games."""
    ours, theirs = _luck(rng, (2, samples, games), shared_luck)
    differences = (ours < rates[0]).astype(int) - (theirs < rates[1])
    return _coverage(paired_estimate(differences), rates[0] - rates[1])


def role_coverage(
    rng: Generator,
    samples: int,
    games: int,
    share: float,
    rates: tuple[float, float],
    matchups: int = 1,
    shared_luck: float = 0.0,
) -> float:
    """`rates` are the win rates with the role and without it. Each matchup deals the same roles.

    Samples in which the role was never dealt are left out, as they are from a suite's results.
    """
    held = rng.random((samples, games)) < share
    held = held[held.any(axis=1)]
    won = _luck(rng, (matchups, *held.shape), shared_luck) < np.where(held, *rates)
    truth = (1 - share) * (rates[0] - rates[1])
    return _coverage(role_estimate([RoleGames(held, each) for each in won]), truth)


def mean_coverage(rng: Generator, samples: int, seeds: int, rate: float, games: int) -> float:
    """The t interval of `ppo_learning.py`, over seeds that each give an average of many games."""
    averages = rng.binomial(games, rate, (samples, seeds)) / games
    margin = stats.t.ppf(0.975, seeds - 1) * averages.std(axis=1, ddof=1) / np.sqrt(seeds)
    return float(np.mean(abs(averages.mean(axis=1) - rate) <= margin))


def _luck(rng: Generator, shape: tuple[int, ...], shared: float) -> np.ndarray:
    """Uniform random numbers, of which a fraction are the same all along the first axis."""
    draws = rng.random(shape, dtype=np.float32)
    return np.where(rng.random(shape[1:], dtype=np.float32) < shared, draws[0], draws)


def _coverage(estimate: Estimate, truth: float) -> float:
    return float(np.mean((estimate.low <= truth) & (truth <= estimate.high)))


def rate_cases(rng: Generator, samples: int) -> Cases:
    for games in (1, *GAMES, 1000):
        # The worst rates are those at which a fraction of a win, or a few wins, are expected.
        small = [wins / games for wins in (0.05, 0.17, 0.35, 0.54, 0.8, 1, 1.3, 2) if wins < games]
        for rate in (*RATES, *small, *(1 - each for each in small)):
            yield f"{games} games at {rate:.2%}", rate_coverage(rng, samples, games, rate)


def paired_cases(rng: Generator, samples: int) -> Cases:
    for games, rates, luck in product(GAMES, product(RATES, RATES), (0.0, 0.8)):
        if rates[0] >= rates[1]:
            case = f"{games} games at {rates[0]:.1%} and {rates[1]:.1%}, {luck:.0%} shared luck"
            yield case, paired_coverage(rng, samples, games, rates, luck)


def role_cases(rng: Generator, samples: int) -> Cases:
    rate_pairs = [(rate, rate) for rate in RATES]
    rate_pairs += [(0.95, 0.85), (0.7, 0.85), (0.7, 0.5), (0.15, 0.02), (0.02, 0.15), (0.9, 0.1)]
    suites = [(1, 0.0), (4, 0.0), (4, 0.8)]
    for games, share, rates, (matchups, luck) in product(GAMES, SHARES, rate_pairs, suites):
        case = (
            f"{games} games, {share:.0%} with the role, at {rates[0]:.1%} with it and "
            f"{rates[1]:.1%} without, {matchups} matchups with {luck:.0%} shared luck"
        )
        yield case, role_coverage(rng, samples, games, share, rates, matchups, luck)


def mean_cases(rng: Generator, samples: int) -> Cases:
    for seeds, rate in product((3, 6, 12), (0.02, 0.15, 0.5, 0.85, 0.98)):
        yield f"{seeds} seeds at {rate:.0%}", mean_coverage(rng, samples, seeds, rate, 1000)


def main(
    samples: Annotated[int, typer.Option(min=100, help="Simulated results for each case.")] = 4000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Print a Markdown table of each interval's coverage over its cases."""
    kinds = {
        "A rate": rate_cases,
        "A paired difference": paired_cases,
        "A role's effect": role_cases,
        "A mean over seeds": mean_cases,
    }
    print_header("Interval", "Cases", "Median coverage", "Lowest", "The lowest case")
    for name, cases in kinds.items():
        coverages = dict(cases(np.random.default_rng(seed), samples))
        worst = min(coverages, key=coverages.__getitem__)
        median = np.median(list(coverages.values()))
        print_row(name, len(coverages), f"{median:.1%}", f"{coverages[worst]:.1%}", worst)


if __name__ == "__main__":
    typer.run(main)
