"""Means, differences and ratios over training seeds and deals."""

import numpy as np
import pytest
from scipy import stats

from pandemic_agents.evaluation.intervals import paired_estimate
from pandemic_agents.statistics.curves import mean_curve
from pandemic_agents.statistics.means import (
    Means,
    difference_estimate,
    holm,
    p_value,
    rate_estimate,
    ratio_estimate,
)

MANY = 200_000  # With so many deals, they add next to nothing to an interval.


def seeds_winning(rates, name="ours", deals=MANY):
    """Each seed wins the first deals, up to its rate."""
    return Means.of(np.arange(deals) < deals * np.reshape(rates, (-1, 1, 1)), name)


def test_with_many_deals_the_interval_is_the_t_interval_of_the_seeds():
    rates = [0.4, 0.5, 0.55, 0.35, 0.45]
    expected = stats.ttest_1samp(rates, 0).confidence_interval()
    assert rate_estimate(seeds_winning(rates)) == pytest.approx((0.45, *expected), abs=1e-4)


def test_seeds_that_win_the_same_deals_tell_no_more_than_one_does():
    margin = 1.96 * np.sqrt(0.25 / 1000)
    found = rate_estimate(seeds_winning([0.5] * 5, deals=1000))
    assert found == pytest.approx((0.5, 0.5 - margin, 0.5 + margin), abs=1e-4)


def test_seeds_that_never_won_may_still_win():
    """A rate of 3% gives no win in 100 deals about one time in twenty."""
    _, low, high = rate_estimate(seeds_winning([0, 0, 0], deals=100))
    assert (low, 0.03 < high < 0.05) == (0, True)


def test_an_opponents_seeds_count_too():
    wins = np.arange(MANY) < MANY * np.reshape([0.4, 0.5, 0.6], (1, 3, 1))
    _, _, high = rate_estimate(Means.of(wins, "ours", "theirs"))
    assert high == pytest.approx(0.5 + 4.303 * 0.1 / np.sqrt(3), abs=1e-4)


def test_without_seeds_a_difference_is_that_of_one_evaluation():
    gains = np.random.default_rng(0).integers(-1, 2, 50)
    assert difference_estimate(Means(1.0 * gains)) == pytest.approx(paired_estimate(gains))


def test_an_agents_seeds_are_paired_with_themselves_and_not_with_anothers():
    """Each seed loses exactly 10 points, and the seeds have a standard deviation of 10."""
    before, after = seeds_winning([0.4, 0.5, 0.6]), [0.3, 0.4, 0.5]
    paired = difference_estimate(before - seeds_winning(after))
    assert paired == pytest.approx((0.1, 0.1, 0.1), abs=0.002)
    apart = difference_estimate(before - seeds_winning(after, "theirs"))
    assert apart.high == pytest.approx(0.1 + 4.303 * 0.1 * np.sqrt(2 / 3), abs=1e-4)


def test_with_many_deals_the_p_value_is_that_of_the_t_test():
    rates = [0.5, 0.6, 0.55, 0.45]
    gains = seeds_winning(rates) - seeds_winning([0.4], "theirs")
    assert p_value(gains) == pytest.approx(stats.ttest_1samp(rates, 0.4).pvalue, rel=0.01)


def test_a_p_value_is_under_5_percent_just_when_the_interval_excludes_zero():
    verdicts = set()
    for lead in np.linspace(0, 0.5, 26):
        ours = seeds_winning(lead + np.array([0.35, 0.4, 0.45]), deals=100)
        gains = ours - seeds_winning([0.38, 0.4, 0.42], "theirs", deals=100)
        verdicts.add((p_value(gains) < 0.05, bool(difference_estimate(gains).low > 0)))
    assert verdicts == {(False, False), (True, True)}


def test_p_values_at_the_extremes():
    assert p_value(Means(np.zeros(10))) == 1
    assert 0 < p_value(Means(np.ones(10_000))) < 1e-15


def test_holms_correction():
    """The smallest of four is multiplied by 4, the next by 3, and none falls below an earlier."""
    assert holm([0.04, 0.005, 0.03, 0.6]) == pytest.approx([0.09, 0.02, 0.09, 0.6])
    assert (holm([0.7, 0.9]), holm([])) == ([1, 1], [])


def test_a_share_of_the_same_wins_has_a_binomial_interval():
    """A quarter of the 8,000 deals that are won alone are also won against the adversary."""
    found = ratio_estimate(*(seeds_winning([rate], deals=10_000) for rate in (0.2, 0.8)))
    margin = 1.96 * np.sqrt(0.25 * 0.75 / 8000)
    assert found == pytest.approx((0.25, 0.25 - margin, 0.25 + margin), abs=2e-4)


def test_seeds_that_each_keep_half_agree_however_strong_they_are():
    rates = np.array([0.6, 0.7, 0.8])
    found = ratio_estimate(seeds_winning(rates / 2), seeds_winning(rates))
    assert found == pytest.approx((0.5, 0.5, 0.5), abs=0.005)


@pytest.mark.parametrize("rate", [0, 0.01])
def test_a_share_of_hardly_any_wins_is_unbounded(rate):
    assert ratio_estimate(*(seeds_winning([r], deals=100) for r in (0, rate))).high == np.inf


def test_a_mean_curve_goes_only_as_far_as_every_run():
    """The runs rise by 0.01 and 0.03 a step, and the t factor for two runs is 12.706."""
    short, long = ([0, 10], [0.5, 0.6]), ([0, 5, 15], [0.5, 0.65, 0.95])
    budgets, (mean, _, high) = mean_curve([np.array(short), np.array(long)], games=10**12)
    assert (budgets[0], budgets[-1]) == (0, 10)
    assert mean == pytest.approx(0.5 + 0.02 * budgets)
    assert high == pytest.approx(np.minimum(mean + 12.706 * 0.01 * budgets, 1), abs=1e-4)


def test_runs_that_share_no_budget_have_no_mean_curve():
    budgets, _ = mean_curve([np.array([[0, 1], [0.1, 0.2]]), np.array([[2, 3], [0.1, 0.2]])], 10)
    assert len(budgets) == 0


def test_runs_that_agree_still_have_the_interval_of_their_games():
    """With no win in n games, the Wilson interval ends at 1.96² / (n + 1.96²)."""
    _, found = mean_curve([np.array([[0, 1], [0, 0]])] * 2, games=100)
    assert found.high == pytest.approx(3.8415 / 103.8415, abs=1e-5)
