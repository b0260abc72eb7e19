"""The odds that several dice hit one region."""

import math

from mypy_extensions import i64


def at_least(hits: i64, dice: float, chance: float) -> float:
    """The chance of at least `hits` successes. `dice` may be a fraction, so it can be tuned."""
    tail, exactly = 1.0, math.pow(1.0 - chance, dice)
    for fewer in range(hits):
        tail -= exactly
        exactly *= max(0.0, dice - float(fewer)) / float(fewer + 1) * chance / (1.0 - chance)
    return max(0.0, tail)
