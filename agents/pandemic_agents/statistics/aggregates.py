"""Figures across scenarios, as Agarwal et al. (2021) define them.

Their stratified bootstrap takes each task's runs to be independent. Here one network plays every
scenario, on shared deals, so a seed is one observation however many scenarios there are.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray

from pandemic_agents.evaluation.intervals import CONFIDENCE, FEW, Estimate, Floats, paired_estimate
from pandemic_agents.statistics.means import Variance, margin, widened

# The jackknife leaves out one group of deals at a time. The number is prime, so that no group keeps
# to one seat of a rotation.
GROUPS: Final = 53

# For each scenario, whether each game was won, with the axes [..., seed, deal].
Wins = Sequence[NDArray[np.bool_]]


def interquartile_mean(wins: Wins) -> Estimate:
    """The mean of the middle half of the win rates of every seed in every scenario.

    The deals' margin is by the jackknife, with two imagined deals won and two lost. The seeds' is
    from the spread of their winsorised means, with degrees of freedom only for the seeds
    that have a rate in the middle half.
    """
    rates = _win_rates(wins)
    won, played = _in_groups(wins)
    all_won, all_played = won.sum(0), played.sum(0)
    without_each = np.moveaxis(_middle_mean((all_won - won) / (all_played - played)), 0, -1)
    groups = len(won)
    half = margin([Variance((groups - 1) * without_each.var(-1), groups - 1)])
    mean, centre = _middle_mean(rates), _middle_mean(all_won / all_played)

    by_seed = []
    if rates.shape[-2] > 1:
        ranked = np.sort(rates.reshape(*rates.shape[:-2], 1, -1))
        cut = ranked.shape[-1] // 4
        winsorised = np.clip(rates, ranked[..., [cut]], ranked[..., [-1 - cut]])
        counted = (winsorised == rates).any(-1).sum(-1)
        variance = Variance.of_mean(2 * winsorised.mean(-1)).value
        by_seed.append(Variance(variance, np.maximum(counted - 1, 1)))
    return widened(Estimate(mean, centre - half, centre + half), margin(by_seed), lowest=0.0)


def probability_of_improvement(ours: Wins, theirs: Wins) -> Estimate:
    """The chance that a seed of ours wins more often than one of theirs in a random scenario.

    A tie counts as half.
    """
    gains = np.array(
        [
            [paired_estimate(seed[..., None, :] - other) for seed in np.moveaxis(1.0 * own, -2, 0)]
            for own, other in zip(ours, theirs, strict=True)
        ]
    )
    mean, low, high = np.moveaxis(gains, 2, 0)  # Each is [scenario, our seed, ..., their seed].
    shares = (np.mean(each, (0, 1, -1)) for each in (np.sign(mean) / 2 + 0.5, low > 0, high >= 0))
    several = [each[0].shape[-2] for each in (ours, theirs) if each[0].shape[-2] > 1]
    if not several:
        return Estimate(*shares)
    (own, own_spread), (other, other_spread) = _spread_of_seeds(ours), _spread_of_seeds(theirs)
    leads = (own - other) / np.hypot(own_spread, other_spread)
    return _over_seeds(Estimate(*shares), leads, min(several))


def performance_profile(wins: Wins, thresholds: Floats) -> Estimate:
    """The share of seeds and scenarios whose win rate is above each threshold, on the last axis."""
    rates, deals = _win_rates(wins), _deals(wins)
    low, high = wilson_bounds(rates, deals)
    shares = ((each[..., None] > thresholds).mean((-3, -2)) for each in (rates, low, high))
    if (seeds := rates.shape[-2]) == 1:
        return Estimate(*shares)
    mean, spread = (each[..., None, :] for each in _spread_of_seeds(wins))
    leads = (mean - _logits(thresholds[:, None], deals)) / spread
    return _over_seeds(Estimate(*shares), leads, seeds)


def wilson_bounds(share: Floats, trials: Floats | float) -> tuple[Floats, Floats]:
    """`wilson_interval` for arrays, and for counts that need not be whole."""
    from scipy.special import betaincinv, ndtri

    pull = ndtri((1 + CONFIDENCE) / 2) ** 2 / trials

    def lower(rate: Floats) -> Floats:
        count = rate * trials
        wilson = (rate + pull / 2 - np.sqrt(pull * rate * (1 - rate) + pull**2 / 4)) / (1 + pull)
        exact = betaincinv(np.maximum(count, 1e-9), trials - count + 1, 1 - CONFIDENCE)
        return np.where(count < FEW + 1e-9, np.clip(exact, 0, wilson.clip(0)), wilson)

    return lower(share), 1 - lower(1 - share)


def _over_seeds(over_deals: Estimate, leads: Floats, seeds: int) -> Estimate:
    """Add the seeds' margin to a share, whose bounds count only what the deals leave in no doubt.

    In each scenario the share is the normal probability of a lead. That lead's bounds combine the
    error of its mean with the chi-squared bounds of its standard deviation. Counting seeds instead
    would need no normal distribution, but with five seeds every interval would be 40 points wide.

    Args:
        over_deals: The share, with its bounds over the deals.
        leads: The seeds' mean lead in standard deviations between seeds, by scenario.
        seeds: The number of seeds.
    """
    from scipy.special import chdtri, ndtr, ndtri

    tail = (1 - CONFIDENCE) / 2
    factors = np.sqrt(chdtri(seeds - 1, [tail, 1 - tail]) / (seeds - 1))
    moves, of_mean = leads[..., None] * (factors - 1), ndtri(tail) / np.sqrt(seeds)
    lowest = ndtr(leads - np.hypot(of_mean, moves.min(-1))).mean(-1)
    highest = ndtr(leads + np.hypot(of_mean, moves.max(-1))).mean(-1)
    share, low, high = over_deals
    below = np.hypot(share - low, np.maximum(share - lowest, 0))
    above = np.hypot(high - share, np.maximum(highest - share, 0))
    return Estimate(share, np.maximum(share - below, 0.0), np.minimum(share + above, 1.0))


def _spread_of_seeds(wins: Wins) -> tuple[Floats, Floats]:
    """By scenario, the mean and the standard deviation of the seeds' win rates, in logits.

    Seeds that happen to win equally often are taken to differ by the error of a win rate.
    """
    logits = _logits(_win_rates(wins), deals := _deals(wins))
    mean = logits.mean(-2)
    if logits.shape[-2] == 1:
        return mean, np.zeros_like(mean)
    return mean, np.maximum(logits.std(-2, ddof=1), 2 * np.cosh(mean / 2) / np.sqrt(deals + 1))


def _logits(rates: Floats, deals: Floats) -> Floats:
    """With half a win and half a loss added, so that they are finite."""
    return np.asarray(np.log((rates * deals + 0.5) / ((1 - rates) * deals + 0.5)))


def _deals(wins: Wins) -> Floats:
    return np.array([each.shape[-1] for each in wins], dtype=float)


def _win_rates(wins: Wins) -> Floats:
    """The axes are [..., seed, scenario]."""
    return np.stack([each.mean(-1) for each in wins], axis=-1)


def _middle_mean(rates: Floats) -> Floats:
    """With each rate taken four times, exactly a quarter can be cut from each end."""
    from scipy.stats import trim_mean

    flat = rates.reshape(*rates.shape[:-2], -1)
    return np.asarray(trim_mean(np.repeat(flat, 4, axis=-1), 0.25, axis=-1))


def _in_groups(wins: Wins) -> tuple[Floats, Floats]:
    """The games won and played, with the axes [group, ..., seed, scenario].

    A deal is in the same group in every scenario. The last four groups are the imagined deals.
    """
    groups = min(GROUPS, max(each.shape[-1] for each in wins))
    won = np.zeros((groups + 4, *wins[0].shape[:-1], len(wins)))
    played = np.ones_like(won)
    won[-2:] = 1
    for scenario, games in enumerate(wins):
        for group in range(groups):
            members = games[..., group::groups]
            won[group, ..., scenario] = members.sum(-1)
            played[group, ..., scenario] = members.shape[-1]
    return won, played
