"""The interquartile mean, the probability of improvement and performance profiles."""

import numpy as np
import pytest
from scipy import stats

from pandemic_agents.evaluation.intervals import wilson_interval
from pandemic_agents.statistics.aggregates import (
    interquartile_mean,
    performance_profile,
    probability_of_improvement,
    wilson_bounds,
)


def wins(*scenarios, deals=1000):
    """Each scenario is its seeds' win rates. A seed wins the first deals, up to its rate."""
    return [np.arange(deals) < np.round(deals * np.reshape(each, (-1, 1))) for each in scenarios]


def test_the_interquartile_mean_drops_a_quarter_at_each_end():
    found = interquartile_mean(wins([0, 0.2, 0.3, 1], [0.1, 0.4, 0.7, 0.9]))
    assert found.mean == pytest.approx((0.2 + 0.3 + 0.4 + 0.7) / 4)


def test_a_quarter_of_three_rates_is_three_quarters_of_one():
    found = interquartile_mean(wins([0.1], [0.2], [0.9]))
    assert found.mean == pytest.approx((0.1 / 4 + 0.2 + 0.9 / 4) / 1.5)


def test_a_scenario_has_the_same_weight_however_many_games_it_has():
    found = interquartile_mean([*wins([0.2], deals=10), *wins([0.6], deals=500)])
    assert found.low < found.mean == pytest.approx(0.4)


@pytest.mark.parametrize(
    "figure", [interquartile_mean, lambda w: performance_profile(w, np.array([0.42]))]
)
def test_the_same_scenario_again_tells_nothing_new(figure):
    once = wins([0.3, 0.4, 0.45, 0.5, 0.55, 0.35, 0.6, 0.25])
    assert np.array(figure(once * 5)) == pytest.approx(np.array(figure(once)))


def test_the_probability_of_improvement_is_the_mean_of_mann_whitney_statistics():
    ours, theirs = ([0.3, 0.5, 0.7], [0.1, 0.1, 0.2]), ([0.4, 0.5], [0.1, 0.6])
    expected = np.mean(stats.mannwhitneyu(ours, theirs, axis=1).statistic) / (3 * 2)
    assert probability_of_improvement(wins(*ours), wins(*theirs)).mean == pytest.approx(expected)


def test_three_seeds_that_all_lead_prove_an_improvement_only_if_the_lead_is_large():
    """Of two equal methods, one has all three best seeds one time in ten."""
    theirs = wins([0.1, 0.15, 0.2], deals=10_000)
    narrow = probability_of_improvement(wins([0.25, 0.3, 0.4], deals=10_000), theirs)
    large = probability_of_improvement(wins([0.85, 0.87, 0.89], deals=10_000), theirs)
    assert narrow.mean == large.mean == 1
    assert narrow.low < 0.5 < large.low


def test_a_profiles_bounds_are_close_to_those_of_the_noncentral_t_distribution():
    """At each bound, the t statistic that was seen is at the edge of the 95% range."""
    logits = np.array([-0.5, 0.2, 0.5, 0.8, 1.5])
    _, low, high = performance_profile(
        wins(1 / (1 + np.exp(-logits)), deals=100_000), np.array([0.5])
    )
    leads = np.sqrt(5) * stats.norm.ppf([*low, *high])
    seen = stats.ttest_1samp(logits, 0).statistic
    assert stats.nct.cdf(seen, 4, leads) == pytest.approx([0.975, 0.025], abs=0.01)


def test_a_lead_that_the_deals_leave_in_doubt_proves_no_improvement():
    ours, theirs = (wins([rate] * 20, deals=100) for rate in (0.51, 0.5))
    assert probability_of_improvement(ours, theirs) == (1, 0, 1)


def test_a_profile_counts_the_rates_above_each_threshold():
    found = performance_profile(wins([0, 0.5], [0.3, 0.9]), np.array([0, 0.4, 0.5, 1]))
    assert list(found.mean) == [0.75, 0.5, 0.25, 0]


@pytest.mark.parametrize("trials", [1, 3, 20])
def test_wilsons_bounds_are_those_of_a_whole_count(trials):
    expected = [wilson_interval(count, trials) for count in range(trials + 1)]
    found = wilson_bounds(np.arange(trials + 1) / trials, trials)
    assert np.transpose(found) == pytest.approx(np.array(expected), abs=1e-9)
