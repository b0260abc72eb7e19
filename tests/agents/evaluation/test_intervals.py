"""Each 95% interval holds the true value about as often as it claims."""

import numpy as np
import pytest
from scipy.stats import binom

import interval_coverage
from pandemic_agents.evaluation.intervals import RoleGames, role_estimate, wilson_interval

SAMPLES = 2000  # A coverage near 95% then has a standard error of half a point.


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("games", [1, 2, 10, 100])
def test_a_rate_is_covered_however_close_to_0_or_1_it_is(games):
    counts, rates = np.arange(games + 1), np.linspace(0, 1, 4001)[:, None]
    low, high = np.array([wilson_interval(int(count), games) for count in counts]).T
    exact = (binom.pmf(counts, games, rates) * ((low <= rates) & (rates <= high))).sum(axis=1)
    assert exact.min() > 0.91


def test_one_win_is_as_likely_as_5_in_100_at_the_lower_bound():
    low, _ = wilson_interval(1, 400)
    assert 1 - (1 - low) ** 400 == pytest.approx(0.05)
    assert wilson_interval(399, 400)[1] == pytest.approx(1 - low)


@pytest.mark.parametrize("games", [5, 100])
@pytest.mark.parametrize("rates", [(0.5, 0.5), (0.02, 0.002), (0.998, 0.85), (0.98, 0.02)])
def test_a_paired_difference_is_covered(rng, games, rates):
    assert interval_coverage.paired_coverage(rng, SAMPLES, games, rates, shared_luck=0.5) > 0.93


@pytest.mark.parametrize(("matchups", "shared_luck"), [(1, 0), (4, 0), (4, 1)])
@pytest.mark.parametrize(
    ("games", "share", "rates"),
    [
        (100, 2 / 23, (0.85, 0.85)),
        (100, 2 / 23, (0.02, 0.02)),
        (100, 2 / 7, (0.7, 0.5)),
        (10, 4 / 7, (0.95, 0.85)),
        (2, 2 / 7, (0.9, 0.1)),
    ],
)
def test_a_roles_effect_is_covered(rng, games, share, rates, matchups, shared_luck):
    found = interval_coverage.role_coverage(
        rng, SAMPLES, games, share, rates, matchups, shared_luck
    )
    assert found > 0.93


def test_a_roles_interval_is_no_wider_than_many_games_need():
    """The effect is half of the gap between two rates of 50%, each from 5,000 games."""
    deals = np.arange(10_000)
    games = RoleGames(held=deals % 2 == 0, won=deals % 4 < 2)
    margin = 1.96 * 0.5 * np.sqrt(2 * 0.25 / 5000)
    assert role_estimate([games]) == pytest.approx((0, -margin, margin), abs=1e-5)
    # The same games again, in another scenario, tell nothing new.
    assert role_estimate([games, games]) == pytest.approx((0, -margin, margin), abs=1e-5)


def test_a_rare_role_that_never_lost_is_not_shown_to_help():
    """At a rate of 85%, nine games are all won 23% of the time."""
    deals = np.arange(100)
    estimate = role_estimate([RoleGames(held=deals < 9, won=deals < 85)])
    assert estimate.mean == pytest.approx(0.15)
    assert estimate.low < 0


def test_a_mean_over_seeds_is_covered(rng):
    assert interval_coverage.mean_coverage(rng, SAMPLES, seeds=6, rate=0.15, games=1000) > 0.93
