"""Each 95% interval over training seeds holds the true value about as often as it claims."""

import numpy as np
import pytest

import seed_coverage
from seed_coverage import Method

SAMPLES = 600  # A coverage of 95% then has a standard error of under a point.
DEALS = 100
THREE, FIVE = Method([0.5], 0.6, seeds=3), Method([0.2], 0.2, seeds=5)
ACROSS = Method([0.1, 0.3, 0.7], 0.6, seeds=3)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("coverage", "case"),
    [
        (seed_coverage.win_rate, [THREE]),
        (seed_coverage.win_rate, [FIVE]),
        (seed_coverage.difference, [THREE, FIVE]),
        (seed_coverage.no_false_claim, [ACROSS]),
        (seed_coverage.interquartile_mean, [ACROSS]),
        (seed_coverage.improvement, [ACROSS, ACROSS]),
        (seed_coverage.profile, [ACROSS]),
        (seed_coverage.learning_curve, [FIVE]),
        (seed_coverage.survival, [Method([0.8, 0.6], 0.6, seeds=3)]),
        (seed_coverage.role, [Method([0.8, 0.6], 0.6, seeds=3)]),
        pytest.param(seed_coverage.rating, ["ordered", 3], marks=pytest.mark.slow),
        pytest.param(seed_coverage.equilibrium_figure, ["a cycle", 1], marks=pytest.mark.slow),
    ],
)
def test_an_interval_is_covered(rng, coverage, case):
    assert coverage(rng, SAMPLES, DEALS, *case) > 0.925


@pytest.mark.parametrize("coverage", [seed_coverage.bootstrap, seed_coverage.wilson_of_all_games])
def test_the_simulation_finds_out_an_interval_that_is_too_narrow(rng, coverage):
    """Where seeds differ widely, a bootstrap of three has about 1.6 standard errors, not 4.3."""
    assert coverage(rng, SAMPLES, DEALS, THREE) < 0.9
