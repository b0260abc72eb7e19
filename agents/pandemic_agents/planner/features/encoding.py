"""A buffer of features, and ways to encode a count or a set in it."""

from typing import final

import numpy as np
from librt.vecs import append, vec
from mypy_extensions import i64
from numpy.typing import NDArray


@final
class Features:
    """The features of some states, in a row for each state."""

    def __init__(self) -> None:
        self._values = vec[float](capacity=4096)
        self.rows: i64 = 0

    def append(self, value: float) -> None:
        self._values = append(self._values, value)

    def end_row(self) -> None:
        self.rows += 1

    def array(self) -> NDArray[np.float32]:
        """A copy of the rows, as a matrix."""
        width = len(self._values) // max(1, self.rows)
        return np.array(self._values, np.float32).reshape(self.rows, width)


def add_flag(out: Features, flag: bool) -> None:
    out.append(1.0 if flag else 0.0)


def add_zeros(out: Features, size: i64) -> None:
    for _each in range(size):
        out.append(0.0)


def add_bits(out: Features, members: i64, size: i64) -> None:
    """Append a 0 or a 1 for each possible member of a set."""
    for member in range(size):
        out.append(1.0 if members >> member & 1 else 0.0)


def add_thermometer(out: Features, number: i64, size: i64) -> None:
    """Append a thermometer code: whether the number is at least 1, at least 2, and so on."""
    for below in range(size):
        out.append(1.0 if number > below else 0.0)
