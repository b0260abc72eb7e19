"""How often a suite's 95% intervals over training seeds hold the true value, by simulation.

python benchmarks/seed_coverage.py

A seed adds its own amount to the logit of a win rate. Most of that is the same in every scenario,
as it is for one network. In half of the deals, one random number decides everyone's games.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Final

import numpy as np
import typer
from numpy.random import Generator
from scipy import stats
from scipy.special import expit, logit

from pandemic_agents.evaluation.intervals import Estimate, RoleGames, wilson_interval
from pandemic_agents.output.markdown import print_header, print_row
from pandemic_agents.statistics import aggregates, means
from pandemic_agents.statistics.bradley_terry import ELO, bradley_terry
from pandemic_agents.statistics.curves import mean_curve
from pandemic_agents.statistics.equilibrium import equilibrium, solve
from pandemic_agents.statistics.means import Means

SEEDS: Final = (2, 3, 5, 10)
DEALS: Final = (100, 400)
# Standard deviations between seeds, in logits. At a win rate of 50%, 0.2 is about 5 points.
SPREADS: Final = (0.0, 0.2, 0.6)
RATES: Final = (0.03, 0.2, 0.5)
# Each is the median seed's win rates in a suite's scenarios.
SUITES: Final = ((0.4,), (0.1, 0.3, 0.7), (0.02, 0.1, 0.3, 0.35, 0.4, 0.8))
THRESHOLDS: Final = np.array([0.15, 0.33, 0.5])
SHARED_LUCK: Final = 0.5
# Of a seed's variance, the part that is the same in every scenario.
SHARED_TALENT: Final = 0.8
# So many seeds stand for all of them, where a true value has no formula.
POPULATION: Final = 100_000
# The rows' scores. In the second there is a cycle, and in the third nobody is better.
MATRICES: Final = {
    "ordered": [[0.75, 0.3], [0.5, 0.15], [0.05, 0.01]],
    "a cycle": [[0.5, 0.7, 0.3], [0.3, 0.5, 0.7], [0.7, 0.3, 0.5]],
    "all equal": [[0.4] * 3] * 3,
}


@dataclass(frozen=True)
class Method:
    """A way of training, whose runs `fail` with some chance and then win nothing."""

    rates: Sequence[float]
    spread: float
    seeds: int
    fail: float = 0.0

    def __str__(self) -> str:
        rates = ", ".join(f"{rate:.0%}" for rate in self.rates)
        return f"{self.seeds} seed{'s' * (self.seeds > 1)} at {rates} with spread {self.spread}"

    def draw(self, rng: Generator, *shape: int) -> np.ndarray:
        """Runs' true win rates, with a last axis for the scenarios."""
        shared, own = rng.normal(size=(*shape, 1)), rng.normal(size=(*shape, len(self.rates)))
        talent = np.sqrt(SHARED_TALENT) * shared + np.sqrt(1 - SHARED_TALENT) * own
        learned = rng.random((*shape, 1)) >= self.fail
        return expit(logit(self.rates) + self.spread * talent) * learned

    def true_rates(self, rng: Generator) -> np.ndarray:
        return self.draw(rng, POPULATION).mean(0)

    def play(self, rng: Generator, luck: np.ndarray) -> list[np.ndarray]:
        """For each scenario, the wins with the axes [sample, seed, deal]."""
        rates = self.draw(rng, len(luck), self.seeds)
        return [play(rng, each[..., None], luck[:, None]) for each in np.moveaxis(rates, -1, 0)]


def deal(rng: Generator, samples: int, deals: int) -> np.ndarray:
    """The number that decides each deal's games, or NaN where each game draws its own."""
    luck = rng.random((samples, deals), dtype=np.float32)
    return np.where(rng.random(luck.shape) < SHARED_LUCK, luck, np.nan)


def play(rng: Generator, rates: np.ndarray, luck: np.ndarray) -> np.ndarray:
    own = rng.random(np.broadcast_shapes(rates.shape, luck.shape), dtype=np.float32)
    return np.where(np.isnan(luck), own, luck) < rates.astype(np.float32)


def as_means(wins: np.ndarray, name: str) -> Means:
    return Means.of(wins[..., None, :], name)


def covered(estimate: Estimate, truth: np.ndarray | float) -> float:
    """With several figures in a sample, the coverage of the one that is held least often."""
    held = (estimate.low <= truth + 1e-6) & (truth - 1e-6 <= estimate.high)
    return float(held.mean(0).min())


def win_rate(rng: Generator, samples: int, deals: int, method: Method) -> float:
    (wins,) = method.play(rng, deal(rng, samples, deals))
    return covered(means.rate_estimate(as_means(wins, "a")), method.true_rates(rng)[0])


def wilson_of_all_games(rng: Generator, samples: int, deals: int, method: Method) -> float:
    (wins,) = method.play(rng, deal(rng, samples, deals))
    counts, found = np.unique(wins.sum((1, 2)), return_inverse=True)
    low, high = np.array([wilson_interval(int(n), wins[0].size) for n in counts])[found].T
    return covered(Estimate(low, low, high), method.true_rates(rng)[0])


def bootstrap(rng: Generator, samples: int, deals: int, method: Method) -> float:
    """The seeds and the deals are both resampled, each independently of the other."""
    (wins,) = method.play(rng, deal(rng, samples, deals))

    def win_rates(drawn_seeds: np.ndarray, drawn_deals: np.ndarray, axis: int) -> np.ndarray:
        of_seed, of_deal = (
            np.apply_along_axis(np.bincount, axis, drawn, minlength=count) / count
            for drawn, count in ((drawn_seeds, method.seeds), (drawn_deals, deals))
        )
        return (np.tensordot(wins, of_deal.T, 1) * of_seed.T).sum(1)

    numbers = [np.arange(method.seeds), np.arange(deals)]
    found = stats.bootstrap(
        numbers, win_rates, n_resamples=500, axis=-1, method="percentile", random_state=rng
    )
    low, high = found.confidence_interval
    return covered(Estimate(low, low, high), method.true_rates(rng)[0])


def difference(rng: Generator, samples: int, deals: int, ours: Method, theirs: Method) -> float:
    luck = deal(rng, samples, deals)
    gains = as_means(ours.play(rng, luck)[0], "a") - as_means(theirs.play(rng, luck)[0], "b")
    truth = ours.true_rates(rng)[0] - theirs.true_rates(rng)[0]
    return covered(means.difference_estimate(gains), truth)


def no_false_claim(rng: Generator, samples: int, deals: int, method: Method) -> float:
    """Three agents that are really equal are compared in every scenario.

    Holm's correction finds a difference just when some p-value is under 5% over their number.
    """
    luck = deal(rng, samples, deals)
    played = [[as_means(wins, name) for wins in method.play(rng, luck)] for name in "abc"]
    pairs = itertools.combinations(played, 2)
    gains = [one - two for pair in pairs for one, two in zip(*pair, strict=True)]
    found = [means.difference_estimate(each, 0.05 / len(gains)) for each in gains]
    return float(np.all([(each.low <= 0) & (each.high >= 0) for each in found], axis=0).mean())


def survival(rng: Generator, samples: int, deals: int, method: Method) -> float:
    """The method's two scenarios are those without an adversary and with one."""
    alone, against = (as_means(wins, "a") for wins in method.play(rng, deal(rng, samples, deals)))
    whole, part = method.true_rates(rng)
    return covered(means.ratio_estimate(against, alone), part / whole)


def role(rng: Generator, samples: int, deals: int, method: Method) -> float:
    """The method's two rates are those with a role that is dealt 2 times in 7, and without it."""
    luck, held = deal(rng, samples, deals), rng.random((samples, deals)) < 2 / 7
    wins = np.where(held[:, None], *method.play(rng, luck))
    seeds = [[RoleGames(held, each)] for each in np.moveaxis(wins, 1, 0)]
    truth = 5 / 7 * np.subtract(*method.true_rates(rng))
    return covered(means.role_estimate_over_seeds(seeds), truth)


def interquartile_mean(rng: Generator, samples: int, deals: int, method: Method) -> float:
    found = aggregates.interquartile_mean(method.play(rng, deal(rng, samples, deals)))
    return covered(found, stats.trim_mean(method.draw(rng, POPULATION), 0.25, axis=None))


def improvement(rng: Generator, samples: int, deals: int, ours: Method, theirs: Method) -> float:
    luck = deal(rng, samples, deals)
    found = aggregates.probability_of_improvement(ours.play(rng, luck), theirs.play(rng, luck))
    gains = ours.draw(rng, POPULATION) - theirs.draw(rng, POPULATION)
    return covered(found, np.sign(gains).mean() / 2 + 0.5)


def profile(rng: Generator, samples: int, deals: int, method: Method) -> float:
    found = aggregates.performance_profile(method.play(rng, deal(rng, samples, deals)), THRESHOLDS)
    return covered(found, (method.draw(rng, POPULATION)[..., None] > THRESHOLDS).mean((0, 1)))


def learning_curve(rng: Generator, samples: int, deals: int, method: Method) -> float:
    """Each run has its own validation deals. Here the samples are the points of one curve."""
    rates = rng.binomial(deals, method.draw(rng, method.seeds, samples)[..., 0]) / deals
    budgets = np.arange(50.0)
    parts = np.split(rates[:, : samples - samples % 50], samples // 50, axis=1)
    found = np.hstack(
        [mean_curve([(budgets, run) for run in part], deals * len(part))[1] for part in parts]
    )
    return covered(Estimate(*found), method.true_rates(rng)[0])


def played_matrices(
    rng: Generator, samples: int, deals: int, matrix: str, seeds: int
) -> tuple[np.ndarray, list[list[list[Means]]]]:
    """The true scores, and each sample's. Each row and column has seeds, with a spread of 0.2."""
    logits, spread = logit(MATRICES[matrix]), 0.2 * (seeds > 1)
    truth = expit(logits[..., None] + np.sqrt(2) * spread * rng.normal(size=POPULATION)).mean(-1)
    played = []
    for luck in deal(rng, samples, deals):
        rows, columns = (spread * rng.normal(size=(count, seeds)) for count in logits.shape)
        leads = logits[..., None, None] + rows[:, None, :, None] - columns[:, None, :]
        wins = play(rng, expit(leads)[..., None], luck)
        played.append(
            [
                [Means.of(cell, f"row {y}", f"column {x}") for x, cell in enumerate(row)]
                for y, row in enumerate(wins)
            ]
        )
    return truth, played


def rating(rng: Generator, samples: int, deals: int, matrix: str, seeds: int) -> float:
    truth, played = played_matrices(rng, samples, deals, matrix, seeds)
    found = []
    for cells in played:
        scores = {(f"row {y}", f"column {x}"): cells[y][x] for y, x in np.ndindex(truth.shape)}
        ratings = bradley_terry(scores)
        found.append([ratings[name] for name in sorted(ratings)])
    return covered(Estimate(*np.moveaxis(found, -1, 0)), _true_ratings(truth))


def _true_ratings(scores: np.ndarray) -> np.ndarray:
    """The columns' and then the rows', by Zermelo's iteration."""
    rows, columns = (np.ones(count) for count in scores.shape)
    for _ in range(2000):
        rows = scores.sum(1) / (1 / np.add.outer(rows, columns)).sum(1)
        columns = (1 - scores).sum(0) / (1 / np.add.outer(rows, columns)).sum(0)
    ratings = ELO * np.log([*columns, *rows])
    return ratings - ratings.mean()


def equilibrium_figure(rng: Generator, samples: int, deals: int, matrix: str, seeds: int) -> float:
    """Each sample takes some twenty linear programs, so there are a quarter as many."""
    truth, played = played_matrices(rng, samples // 4, deals, matrix, seeds)
    found = [np.column_stack([np.array(part) for part in equilibrium(each)]) for each in played]
    return covered(Estimate(*np.moveaxis(found, 1, 0)), np.hstack(solve(truth)))


def methods(suites: Sequence[Sequence[float]], fail: float = 0.0) -> list[tuple[Method]]:
    return [(Method(*case, fail),) for case in itertools.product(suites, SPREADS, SEEDS)]


def rivals(suites: Sequence[Sequence[float]]) -> Iterator[tuple[Method, Method]]:
    """Each method against its equal, and against one agent that is a little weaker."""
    for (method,) in methods(suites):
        yield method, method
        yield method, Method(expit(logit(method.rates) - 0.3), 0.0, 1)


ONE_SCENARIO: Final = [(rate,) for rate in RATES]
TWO_SCENARIOS: Final = [(0.8, 0.6), (0.5, 0.03), (0.2, 0.15)]
KINDS: Final[dict[str, tuple[Callable[..., float], Sequence[tuple[object, ...]]]]] = {
    "A win rate": (win_rate, methods(ONE_SCENARIO)),
    "A difference": (difference, list(rivals(ONE_SCENARIO))),
    "No false claim after Holm's correction": (no_false_claim, methods(SUITES[1:2])),
    "The interquartile mean": (interquartile_mean, methods(SUITES)),
    "The probability of improvement": (improvement, list(rivals(SUITES[:2]))),
    "A point of a performance profile": (profile, methods(SUITES)),
    "A point of a learning curve": (learning_curve, methods(ONE_SCENARIO)),
    "The share that survives an adversary": (survival, methods(TWO_SCENARIOS)),
    "A role's effect": (role, methods(TWO_SCENARIOS[::2])),
    "A Bradley-Terry rating": (rating, list(itertools.product(MATRICES, (1, 3)))),
    "A figure of an equilibrium": (equilibrium_figure, list(itertools.product(MATRICES, (1, 3)))),
    "A win rate, if 1 run in 5 learns nothing": (win_rate, methods([(0.5,)], fail=0.2)),
    "Not used: a percentile bootstrap of seeds and deals": (bootstrap, methods([(0.5,)])),
    "Not used: Wilson's interval of all the games": (wilson_of_all_games, methods([(0.5,)])),
}


def main(
    samples: Annotated[int, typer.Option(min=100, help="Simulated results for each case.")] = 1000,
    only: Annotated[str, typer.Option(help="Only the rows whose name has this text.")] = "",
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Print a Markdown table of each interval's coverage over its cases."""
    print_header("Interval", "Cases", "Median coverage", "Lowest", "The lowest case")
    for name, (coverage, cases) in KINDS.items():
        if only.lower() not in name.lower():
            continue
        rng = np.random.default_rng(seed)
        found = {
            f"{deals} deals, {' and '.join(map(str, case))}": coverage(rng, samples, deals, *case)
            for deals, case in itertools.product(DEALS, cases)
        }
        worst, median = min(found, key=found.__getitem__), np.median(list(found.values()))
        print_row(name, len(found), f"{median:.1%}", f"{found[worst]:.1%}", worst)


if __name__ == "__main__":
    typer.run(main)
