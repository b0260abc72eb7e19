"""The positions that the values are learnt from, and their targets."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch

LAMBDA = 0.6
CONTROL_VARIATE_WEIGHT = 0.8


class Positions(NamedTuple):
    """A row for each turn of some rollouts, in order, at the end of the turn's actions.

    Attributes:
        features: The value network's inputs.
        wins: The rollout's result, with a column for each head. NaN if it stopped before the end.
        rows_left: How many more rows the rollout has.
        groups: A number from 0, shared by the rows of one turn in rollouts with the same cards.
    """

    features: np.ndarray
    wins: np.ndarray
    rows_left: np.ndarray
    groups: np.ndarray


def rollout(features: np.ndarray, wins: list[float]) -> Positions:
    turns = np.arange(len(features))
    results = np.tile(np.float32(wins), (len(turns), 1))
    return Positions(features.astype(np.float16), results, turns[::-1], turns)


def joined(parts: Iterable[Positions], same_cards: bool = False) -> Positions:
    """Put positions together. With `same_cards`, each part is a rollout from one sampled world."""
    parts = [part for part in parts if len(part.wins)]
    if not same_cards:
        firsts = np.cumsum([0, *(part.groups.max() + 1 for part in parts[:-1])])
        pairs = zip(parts, firsts, strict=True)
        parts = [part._replace(groups=part.groups + first) for part, first in pairs]
    return Positions(*map(np.concatenate, zip(*parts, strict=True)))


def targets(positions: Positions, estimates: torch.Tensor) -> torch.Tensor:
    """The TD(lambda) return of each position, with a control variate for the cards drawn.

    The control variate is the mean TD error of the other positions in its group, which meet the
    same cards. Once the estimates are right its mean is zero, so it removes noise and adds no bias.
    The last position of a rollout that was cut short has no return, and its target is NaN.

    Here the positions hold tensors in place of arrays.
    """
    _, wins, rows_left, groups = positions
    returns = torch.where(wins.isnan(), estimates, wins)
    for left in range(1, int(rows_left.max()) + 1):
        (rows,) = torch.where(rows_left == left)
        returns[rows] = torch.lerp(estimates[rows + 1], returns[rows + 1], LAMBDA)
    errors = returns - estimates
    others = torch.zeros_like(errors).index_add_(0, groups, errors)[groups] - errors
    control = others / (groups.bincount()[groups, None] - 1).clamp(min=1)
    cut_short = wins.isnan() & (rows_left[:, None] == 0)
    return (returns - CONTROL_VARIATE_WEIGHT * control).masked_fill(cut_short, torch.nan)
