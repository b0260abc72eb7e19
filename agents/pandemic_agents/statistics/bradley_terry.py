"""Bradley-Terry ratings from the mean scores of pairs that met on the same deals."""

from collections.abc import Hashable, Mapping
from typing import Final, TypeVar

import numpy as np

from pandemic_agents.evaluation.intervals import Estimate, Floats
from pandemic_agents.statistics.means import Means, Variance, margin

# On Elo's scale, a lead of 400 points means odds of 10 to 1.
ELO: Final = 400 / np.log(10)

Rated = TypeVar("Rated", bound=Hashable)


def bradley_terry(scores: Mapping[tuple[Rated, Rated], Means]) -> dict[Rated, Estimate]:
    """Ratings on Elo's scale, with a mean of zero.

    About one imagined drawn game is shared among the pairs of each who is rated, so that one who
    never scores still has a finite rating. The interval is by the delta method: to first order a
    rating is a weighted sum of the pairs' scores, and so has its own mean by deal and by seed.

    Args:
        scores: The first's score against the second, from 0 to 1. The pairs must connect everyone.
    """
    rated = {name: at for at, name in enumerate(dict.fromkeys(n for pair in scores for n in pair))}
    design = np.zeros((len(scores), len(rated)))
    for row, (one, other) in enumerate(scores):
        design[row, [rated[one], rated[other]]] = 1, -1
    by_deal = np.array([means.by_deal for means in scores.values()])
    imagined = len(rated) / (2 * len(scores))
    deals = by_deal.shape[-1] + imagined
    observed = (by_deal.sum(-1) + imagined / 2) / deals
    ratings, expected = _fit(design, observed)

    weights = np.linalg.pinv(_information(design, expected), hermitian=True) @ design.T
    of_real = ((weights @ (by_deal - observed[:, None])) ** 2).sum(-1)
    of_imagined = weights**2 @ (imagined / 2 * (observed**2 + (1 - observed) ** 2))
    variances = [Variance((of_real + of_imagined) / deals**2, max(by_deal.shape[-1] - 1, 1))]
    by_seed: dict[str, Floats] = {}
    for column, means in zip(weights.T, scores.values(), strict=True):
        for name, seeds in means.by_seed.items():
            by_seed[name] = by_seed.get(name, 0.0) + np.outer(column, seeds)
    half = margin([*variances, *map(Variance.of_mean, by_seed.values())])
    found = ELO * np.array([ratings, ratings - half, ratings + half])
    return {name: Estimate(*found[:, at]) for name, at in rated.items()}


def _fit(design: Floats, observed: Floats) -> tuple[Floats, Floats]:
    """The ratings of the highest likelihood, in logits, and the scores that they predict."""
    from scipy.optimize import minimize
    from scipy.special import expit

    # Ratings are known only up to a constant. The penalty on their sum chooses the one of mean 0.
    def loss(ratings: Floats) -> tuple[float, Floats]:
        leads = design @ ratings
        value = (np.logaddexp(0, leads) - observed * leads).sum() + ratings.sum() ** 2 / 2
        return value, design.T @ (expit(leads) - observed) + ratings.sum()

    def hessian(ratings: Floats) -> Floats:
        return _information(design, expit(design @ ratings)) + 1

    start = np.zeros(design.shape[1])
    found = minimize(loss, start, jac=True, hess=hessian, method="trust-exact", tol=1e-10).x
    return found, expit(design @ found)


def _information(design: Floats, expected: Floats) -> Floats:
    return (design.T * (expected * (1 - expected))) @ design
