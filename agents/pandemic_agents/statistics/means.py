"""Means over training seeds and deals together, and their intervals.

A result varies with the deals and with each agent's training seeds. Each of these sources has its
own t margin, with its own degrees of freedom, and the margins are added in quadrature. Pooling the
degrees of freedom, or resampling, would trust three seeds that happen to agree.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pandemic_agents.evaluation.intervals import (
    CONFIDENCE,
    Estimate,
    Floats,
    RoleGames,
    paired_moments,
    role_estimate,
)

SMALLEST_P_VALUE: Final = 1e-16


class Variance(NamedTuple):
    """The variance that one source adds to an estimate, and its degrees of freedom."""

    value: Floats
    freedom: int | NDArray[np.int64]

    @classmethod
    def of_mean(cls, values: Floats) -> Self:
        """That of the mean along the last axis, which has at least two values."""
        count = values.shape[-1]
        return cls(values.var(-1, ddof=1) / count, count - 1)


@dataclass(frozen=True)
class Means:
    """Scores, averaged in each way that an interval needs. Any leading axes are separate samples.

    Attributes:
        by_deal: Each deal's mean over all the seeds, along the last axis.
        by_seed: For each agent that has several training seeds, each seed's mean over all its
            games. Only their spread is used.
    """

    by_deal: Floats
    by_seed: Mapping[str, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, scores: ArrayLike, agent: str, other: str = "") -> Self:
        """`scores` has the axes [..., the agent's seed, the other's seed, deal]."""
        values = np.asarray(scores, dtype=float)
        by_pair = values.mean(-1)
        by_seed = [(agent, by_pair.mean(-1)), (other, by_pair.mean(-2))]
        several = {name: means for name, means in by_seed if means.shape[-1] > 1}
        return cls(values.mean((-3, -2)), several)

    @property
    def mean(self) -> Floats:
        return np.asarray(self.by_deal.mean(-1))

    @property
    def seed_variances(self) -> list[Variance]:
        return [Variance.of_mean(means) for means in self.by_seed.values()]

    def scaled(self, factor: float, offset: float = 0.0) -> "Means":
        by_seed = {name: factor * means + offset for name, means in self.by_seed.items()}
        return Means(factor * self.by_deal + offset, by_seed)

    def __add__(self, other: "Means") -> "Means":
        """Deals are paired, and so are the seeds of an agent that is in both."""
        by_seed = {
            name: np.add(self.by_seed.get(name, 0.0), other.by_seed.get(name, 0.0))
            for name in {**self.by_seed, **other.by_seed}
        }
        return Means(self.by_deal + other.by_deal, by_seed)

    def __sub__(self, other: "Means") -> "Means":
        return self + other.scaled(-1)


def margin(variances: Iterable[Variance], miss: float = 1 - CONFIDENCE) -> Floats:
    """Half the width of an interval that may miss the true value with the chance `miss`."""
    from scipy.special import stdtrit

    return np.sqrt(sum(stdtrit(freedom, miss / 2) ** 2 * value for value, freedom in variances))


def rate_estimate(means: Means, miss: float = 1 - CONFIDENCE) -> Estimate:
    """The mean of scores from 0 to 1.

    After Agresti and Coull, the interval also counts about two imagined deals won and two lost.
    Without those it would shrink to nothing where no game is won.
    """
    from scipy.special import ndtri

    imagined = ndtri(miss / 2) ** 2 / 2
    deals = means.by_deal.shape[-1] + 2 * imagined
    centre = (means.by_deal.sum(-1) + imagined) / deals
    variance = ((means.by_deal**2).sum(-1) + imagined - deals * centre**2) / (deals - 1)
    half = margin([Variance(variance / deals, round(deals) - 1)], miss)
    over_deals = Estimate(means.mean, centre - half, centre + half)
    return widened(over_deals, margin(means.seed_variances, miss), lowest=0.0)


def difference_estimate(differences: Means, miss: float = 1 - CONFIDENCE) -> Estimate:
    """The mean of differences from -1 to 1. With no seeds, it is `paired_estimate`."""
    centre, variances = _centre_and_variances(differences)
    half = margin(variances, miss)
    return Estimate(differences.mean, np.maximum(centre - half, -1), np.minimum(centre + half, 1))


def p_value(differences: Means) -> float:
    """The two-sided p-value of one sample. It is under 0.05 just when its interval excludes 0."""
    from scipy.optimize import brentq

    centre, variances = _centre_and_variances(differences)

    def excess(log_p: float) -> float:
        return float(margin(variances, np.exp(log_p)) - abs(centre))

    if excess(0.0) >= 0:
        return 1.0
    if excess(smallest := np.log(SMALLEST_P_VALUE)) <= 0:
        return SMALLEST_P_VALUE
    return float(np.exp(brentq(excess, smallest, 0.0)))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values after Holm's correction, which holds however the tests depend on each other."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(float(each), 1.0) for each in adjusted]


def ratio_estimate(part: Means, whole: Means) -> Estimate:
    """One win rate divided by another on the same deals, with Fieller's interval.

    That holds each ratio r for which the interval of `part - r * whole` holds zero. Where `whole`
    can't be told from zero, it runs from zero to infinity.
    """

    def with_imagined(means: Means, *scores: float) -> Means:
        extra = np.broadcast_to(scores, (*means.by_deal.shape[:-1], len(scores)))
        return Means(np.concatenate([means.by_deal, extra], axis=-1), means.by_seed)

    def squared_margin(means: Means) -> Floats:
        return margin([Variance.of_mean(means.by_deal), *means.seed_variances]) ** 2

    top, bottom = with_imagined(part, 1, 0), with_imagined(whole, 0, 1)
    of_top, of_bottom = squared_margin(top), squared_margin(bottom)
    of_both = (squared_margin(top + bottom) - of_top - of_bottom) / 2
    # The interval's ends are the roots of a r² - 2 b r + c.
    a, b, c = bottom.mean**2 - of_bottom, top.mean * bottom.mean - of_both, top.mean**2 - of_top
    with np.errstate(divide="ignore", invalid="ignore"):
        root, ratio = np.sqrt(np.maximum(b**2 - a * c, 0)), part.mean / whole.mean
        low = np.where(a > 0, np.clip((b - root) / a, 0, ratio), 0.0)
        high = np.where(a > 0, np.maximum((b + root) / a, ratio), np.inf)
    return Estimate(ratio, low, high)


def role_estimate_over_seeds(seeds: Sequence[Sequence[RoleGames]]) -> Estimate:
    """`role_estimate` for the matchups of each of an agent's training seeds."""
    over_deals = role_estimate([matchup for matchups in seeds for matchup in matchups])
    if len(seeds) == 1:
        return over_deals
    by_seed = np.stack([role_estimate(matchups).mean for matchups in seeds], axis=-1)
    return widened(over_deals, margin([Variance.of_mean(by_seed)]))


def widened(estimate: Estimate, by: Floats, lowest: float = -1.0) -> Estimate:
    """An interval over deals, with the margin of the seeds added in quadrature on each side."""
    mean, low, high = estimate
    low, high = mean - np.hypot(mean - low, by), mean + np.hypot(high - mean, by)
    return Estimate(mean, np.maximum(low, lowest), np.minimum(high, 1.0))


def _centre_and_variances(differences: Means) -> tuple[Floats, list[Variance]]:
    centre, variance, freedom = paired_moments(differences.by_deal)
    return centre, [Variance(variance, freedom), *differences.seed_variances]
