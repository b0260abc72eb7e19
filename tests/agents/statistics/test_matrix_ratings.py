"""Bradley-Terry ratings and equilibria, on matrices whose answers are known."""

import itertools

import numpy as np
import pytest

from pandemic_agents.statistics.bradley_terry import bradley_terry
from pandemic_agents.statistics.equilibrium import equilibrium, solve
from pandemic_agents.statistics.means import Means

ROCK_PAPER_SCISSORS = np.array([[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]])


def scoring(rate, deals=100_000, **by_seed):
    by_deal = 1.0 * (np.arange(deals) < round(rate * deals))
    return Means(by_deal, {name: np.array(rates) for name, rates in by_seed.items()})


def cells(matrix, deals=400):
    return [[scoring(rate, deals) for rate in row] for row in matrix]


def test_ratings_are_found_again_from_the_scores_that_they_predict():
    """The last two never meet, as frozen agents don't."""
    true = {"a": 300, "b": 100, "c": -50, "d": -350}
    pairs = list(itertools.combinations(true, 2))[:-1]
    scores = {(a, b): scoring(1 / (1 + 10 ** ((true[b] - true[a]) / 400))) for a, b in pairs}
    found = {name: rating.mean for name, rating in bradley_terry(scores).items()}
    assert found == pytest.approx(true, abs=0.1)


def test_two_agents_have_the_interval_of_a_logit():
    """Each is half of the lead from the mean, and a logit's variance is 1 / (n p q)."""
    half = 400 / np.log(10) / 2
    lead, margin = np.log(3), 1.96 / np.sqrt(10_000 * 0.75 * 0.25)
    found = bradley_terry({("a", "b"): scoring(0.75, 10_000)})["a"]
    assert found == pytest.approx(half * np.array([lead, lead - margin, lead + margin]), abs=0.02)


def test_seeds_widen_a_rating():
    """At even odds, a logit moves four times as far as the score."""
    found = bradley_terry({("a", "b"): scoring(0.5, a=[0.45, 0.5, 0.55])})["a"]
    margin = 4 * 4.303 * 0.05 / np.sqrt(3)
    assert found.high == pytest.approx(400 / np.log(10) / 2 * margin, rel=1e-3)


def test_an_agent_that_never_scores_has_the_odds_of_one_imagined_draw():
    found = bradley_terry({("a", "b"): scoring(1, 400)})
    assert found["a"].mean - found["b"].mean == pytest.approx(400 * np.log10(400.5 / 0.5))
    assert 0 < found["a"].low < found["a"].high < np.inf


def test_a_game_of_two_by_two_has_the_textbook_equilibrium():
    """Each mix leaves the other side indifferent."""
    found = solve(np.array([[0.8, 0.2], [0.3, 0.5], [0.1, 0.1]]))
    assert found.rows == pytest.approx([0.25, 0.75, 0], abs=1e-5)
    assert found.columns == pytest.approx([0.375, 0.625], abs=1e-5)
    assert [found.value, *found.scores] == pytest.approx([0.425, 0.425, 0.425, 0.1], abs=1e-5)


def test_copies_of_rock_sway_bradley_terry_and_not_the_equilibrium():
    kinds = [0, 1, 2, 0, 0]
    copied = ROCK_PAPER_SCISSORS[np.ix_(kinds, kinds)]
    pairs = itertools.combinations(range(5), 2)
    ratings = bradley_terry({pair: scoring(copied[pair], 400) for pair in pairs})
    assert ratings[1].low > ratings[2].high  # Paper, over scissors.
    plain, found = equilibrium(cells(ROCK_PAPER_SCISSORS)), equilibrium(cells(copied))
    assert found.scores.mean == pytest.approx([0.5] * 5, abs=1e-5)
    assert np.array(found.scores)[:, :3] == pytest.approx(np.array(plain.scores), abs=1e-5)
    assert found.rows.mean == pytest.approx([1 / 9, 1 / 3, 1 / 3, 1 / 9, 1 / 9], abs=1e-5)


def test_of_many_equilibria_the_most_even_is_taken_with_or_without_copies():
    """Any mix of columns holds the first row to 0.5, and the second if it is at most 80% left."""
    matrix = np.array([[0.5, 0.5], [0.6, 0.1]])
    for columns in ([0, 1], [0, 1, 1, 1]):
        assert solve(matrix[:, columns]).scores == pytest.approx([0.5, 0.35], abs=1e-5)


def test_neither_side_can_do_better_in_any_matrix_however_many_ties_it_has():
    rng = np.random.default_rng(0)
    for levels in (1, 2, 400) * 20:
        matrix = rng.integers(0, levels + 1, rng.integers(1, 12, 2)) / levels
        found = solve(matrix)
        assert (found.rows.sum(), found.columns.sum()) == pytest.approx((1, 1))
        assert (found.rows @ matrix).min() == pytest.approx(found.value, abs=1e-5)
        assert (matrix @ found.columns).max() == pytest.approx(found.value, abs=1e-5)


def test_one_cell_has_the_interval_of_its_rate():
    margin = 1.96 * np.sqrt(0.25 / 10_000)
    found = equilibrium(cells([[0.5]], 10_000))
    assert found.value == pytest.approx((0.5, 0.5 - margin, 0.5 + margin), abs=1e-4)


def test_columns_that_the_games_cant_tell_apart_may_have_any_share():
    assert np.array(equilibrium(cells([[0.5, 0.51]])).columns) == pytest.approx(
        np.array([[1, 0], [0, 0], [1, 1]]), abs=1e-4
    )
