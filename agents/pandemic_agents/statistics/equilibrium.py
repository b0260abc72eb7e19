"""The equilibrium of a matrix of mean scores, as a zero-sum game of rows against columns."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from pandemic_agents.evaluation.intervals import CONFIDENCE, Estimate, Floats
from pandemic_agents.statistics.means import Means, rate_estimate

# The slack that keeps a set of mixes from being empty through rounding.
SLACK: Final = 1e-7


class Solution(NamedTuple):
    """A matrix game's equilibrium.

    Attributes:
        value: The rows' score when both sides play their equilibrium mixes.
        scores: Each row's score against the columns' mix. None is above `value`.
        rows: Each row's share of the rows' mix.
        columns: Each column's share of the columns' mix.
    """

    value: Floats
    scores: Floats
    rows: Floats
    columns: Floats


class Equilibrium(NamedTuple):
    """The fields of a `Solution`, each with its interval."""

    value: Estimate
    scores: Estimate
    rows: Estimate
    columns: Estimate


def solve(matrix: Floats) -> Solution:
    """The equilibrium. If there are several, each side's mix is the most even one.

    Equal rows or columns count once and split their share, so a copy changes no other figure.
    """
    rows, row_of = np.unique(matrix, axis=0, return_inverse=True)
    distinct, column_of = np.unique(rows, axis=1, return_inverse=True)
    value = _value(distinct)
    row_mix = _split(_most_even_mix(-distinct.T, -value), row_of.ravel())
    column_mix = _split(_most_even_mix(distinct, value), column_of.ravel())
    return Solution(np.asarray(value), np.minimum(matrix @ column_mix, value), row_mix, column_mix)


def equilibrium(
    scores: Sequence[Sequence[Means]], value_within: tuple[float, float] = (0.0, 1.0)
) -> Equilibrium:
    """The equilibrium of the rows' mean scores, with intervals.

    An equilibrium can jump when a score changes a little, so resampling would not be valid.
    Instead each score gets an interval, with Bonferroni's correction for the rows or the columns.
    A figure's bounds are its extremes over all the mixes that those intervals can't rule out.

    Args:
        scores: For each row, its score against each column, from 0 to 1.
        value_within: What is known of the value before any game, as from the matrix's symmetry.
    """
    matrix = np.array([[means.mean for means in row] for row in scores]).round(12)
    found = solve(matrix)
    miss = (1 - CONFIDENCE) / max(np.unique(matrix, axis=axis).shape[axis] for axis in (0, 1))
    cells = np.array([[rate_estimate(means, miss) for means in row] for row in scores])
    low, high = cells[..., 1], cells[..., 2]
    least, most = np.clip([_value(low), _value(high)], *value_within)

    # A true equilibrium mix holds every row to the true value, and so holds `low` to `most`.
    worst = np.array([_least(row, low, most) for row in low])
    best = np.array([min(-_least(-row, low, most), most) for row in high])
    return Equilibrium(
        value=_within(found.value, least, most),
        scores=_within(found.scores, worst, best),
        rows=_within(found.rows, *_shares(-high.T, -least)),
        columns=_within(found.columns, *_shares(low, most)),
    )


def _within(mean: Floats, low: Floats, high: Floats) -> Estimate:
    mean = np.clip(mean, 0, 1)
    return Estimate(mean, np.clip(low, 0, mean), np.clip(high, mean, 1))


def _value(matrix: Floats) -> float:
    """The lowest score to which a mix of columns holds every row."""
    rows, columns = matrix.shape
    is_share = np.append(np.ones(columns), 0)  # The last variable is that score.
    limits = np.column_stack([matrix, -np.ones(rows)])
    return _minimum(1 - is_share, limits, np.zeros(rows), is_share)


def _least(costs: Floats, matrix: Floats, value: float) -> float:
    """The lowest cost of any mix of columns that holds every row to `value`."""
    return _minimum(costs, matrix, np.full(len(matrix), value + SLACK), np.ones(len(costs)))


def _minimum(costs: Floats, matrix: Floats, limits: Floats, is_share: Floats) -> float:
    """The lowest `costs @ x` for x >= 0 with `matrix @ x <= limits`, whose shares sum to 1."""
    from scipy.optimize import linprog

    found = linprog(costs, matrix, limits, [is_share], [1])
    if found.fun is None:
        raise ArithmeticError(f"no equilibrium was found: {found.message}")
    return float(found.fun)


def _shares(matrix: Floats, value: float) -> tuple[Floats, Floats]:
    """Each column's lowest and highest share in those mixes."""
    columns = np.eye(matrix.shape[1])
    lowest = [_least(column, matrix, value) for column in columns]
    return np.array(lowest), -np.array([_least(-column, matrix, value) for column in columns])


def _most_even_mix(matrix: Floats, value: float) -> Floats:
    """Of those mixes, the one with the lowest sum of squares.

    This is the shortest x with G x >= h, which Lawson and Hanson reduce to non-negative least
    squares. The shortest x whose sum is at least 1 has a sum of exactly 1.
    """
    from scipy.optimize import nnls

    columns = matrix.shape[1]
    g = np.vstack([value + SLACK - matrix, np.eye(columns), np.ones(columns)])
    system = np.vstack([g.T, np.eye(len(g))[-1]])  # Its last row is h.
    target = np.eye(columns + 1)[-1]
    residual = system @ nnls(system, target, maxiter=100 * len(g))[0] - target
    mix = np.maximum(-residual[:-1] / residual[-1], 0)
    return np.asarray(mix / mix.sum())


def _split(mix: Floats, kind_of: np.ndarray) -> Floats:
    return np.asarray((mix / np.bincount(kind_of))[kind_of])
