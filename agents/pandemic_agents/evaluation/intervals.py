"""The 95% intervals that results give. `benchmarks/interval_coverage.py` checks them.

SciPy is imported where it is used, because that takes a second, which workers need not pay.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONFIDENCE: Final = 0.95
# With up to this many wins or losses, Wilson's bound on that side is too close to the rate seen.
FEW: Final = 3

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    """A difference between win rates, and its interval. Each has a value for each sample."""

    mean: Floats
    low: Floats
    high: Floats


class RoleGames(NamedTuple):
    """One matchup's games: whether the agent held the role, and whether it won, by deal."""

    held: NDArray[np.bool_]
    won: NDArray[np.bool_]


def wilson_interval(count: int, games: int) -> tuple[float, float]:
    """The Wilson interval of a rate, modified near 0 and 1 after Brown, Cai and DasGupta.

    With one to three wins, the lower bound is the exact one-sided bound, and likewise the upper
    bound with one to three losses. Unmodified, the interval holds some small rates only 84% of the
    time, however many games are played.
    """
    from scipy.stats import beta, binomtest

    low, high = map(float, binomtest(count, games).proportion_ci(CONFIDENCE, method="wilson"))
    if 1 <= count <= FEW:
        low = min(low, float(beta.ppf(1 - CONFIDENCE, count, games - count + 1)))
    if 1 <= games - count <= FEW:
        high = max(high, float(beta.ppf(CONFIDENCE, count + 1, games - count)))
    return low, high


def paired_estimate(differences: ArrayLike) -> Estimate:
    """The mean of differences of -1, 0 or 1 along the last axis, with its t interval.

    The interval also counts one imagined deal won each way, after Bonett and Price. Without those
    it shrinks to nothing where few deals differ, as when two agents hardly ever win.
    """
    real = np.asarray(differences, dtype=float)
    centre, variance, freedom = paired_moments(real)
    return _t_interval(real.mean(-1), centre, np.sqrt(variance), freedom)


def paired_moments(real: Floats) -> tuple[Floats, Floats, int]:
    """The mean with the two imagined deals, its variance, and the degrees of freedom of that."""
    deals = real.shape[-1] + 2
    centre = real.sum(-1) / deals
    variance = ((real**2).sum(-1) + 2 - deals * centre**2) / (deals - 1)
    return centre, variance / deals, deals - 1


def role_estimate(matchups: Sequence[RoleGames]) -> Estimate:
    """The win rate with a role, minus the same matchups' win rates over all their games.

    Matchups share their deals, so all the games of one deal count as one observation, and the
    effect is a ratio of two sums over deals. The interval is that of a ratio estimator. After
    Agresti and Caffo, it also counts four imagined deals: a win and a loss with the role, and a win
    and a loss without it. Otherwise a rare role that happened never to lose would look certain.
    With fewer than two deals of either kind, nothing is known, and the interval is -1 to 1.
    """
    samples = matchups[0].held.shape[:-1]
    shape = (*samples, max(each.held.shape[-1] for each in matchups))
    gains, times_held, lacked = np.zeros(shape), np.zeros(shape), np.zeros(shape, bool)
    imagined_held, imagined_won = np.array([1, 1, 0, 0]), np.array([1, 0, 1, 0])
    imagined_gains = np.zeros((*samples, 4))
    for held, won in matchups:
        games = held.shape[-1]
        times, wins = held.sum(-1, keepdims=True), won.sum(-1, keepdims=True)
        gains[..., :games] += (held - times / games) * (won - wins / games)
        times_held[..., :games] += held
        lacked[..., :games] |= ~held
        share_held, usual_rate = (times + 2) / (games + 4), (wins + 2) / (games + 4)
        imagined_gains += times * (imagined_held - share_held) * (imagined_won - usual_rate)
    effect = gains.sum(-1) / times_held.sum(-1)

    # An imagined deal has as many games as the average deal in which the role was held.
    deals_held = (times_held > 0).sum(-1, keepdims=True)
    games_per_deal = times_held.sum(-1, keepdims=True) / deals_held
    gains = np.concatenate([gains, imagined_gains / deals_held], axis=-1)
    times_held = np.concatenate([times_held, imagined_held * games_per_deal], axis=-1)
    centre = gains.sum(-1) / times_held.sum(-1)
    residuals = gains - centre[..., None] * times_held
    error = np.sqrt((residuals**2).sum(-1)) / times_held.sum(-1)
    fewest = np.minimum(deals_held[..., 0], lacked.sum(-1))
    _, low, high = _t_interval(effect, centre, np.where(fewest < 2, np.inf, error), fewest + 1)
    # The imagined deals pull a large effect towards zero, so the far end moves out by as much.
    shift = effect - centre
    low, high = low + np.minimum(shift, 0), high + np.maximum(shift, 0)
    return Estimate(effect, np.maximum(low, -1.0), np.minimum(high, 1.0))


def _t_interval(mean: Floats, centre: Floats, error: Floats, freedom: ArrayLike) -> Estimate:
    from scipy.stats import t

    margin = t.ppf((1 + CONFIDENCE) / 2, np.asarray(freedom, dtype=float)) * error
    return Estimate(mean, np.maximum(centre - margin, -1.0), np.minimum(centre + margin, 1.0))
