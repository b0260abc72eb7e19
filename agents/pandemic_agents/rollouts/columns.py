"""Arrays that are filled a block of rows at a time."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pandemic_env.errors import OptionError


class Columns(dict[str, Any]):
    """Named NumPy arrays or torch tensors. Each is made like the first block that it is given.

    It writes into the arrays of `spare` instead, if those are long enough.
    """

    def __init__(self, capacity: int, spare: "Columns | None" = None) -> None:
        self.capacity = capacity
        if spare is not None and spare.capacity >= capacity:
            self.update(spare)
            self.capacity = spare.capacity
        self.count = 0
        self.blocks: list[int] = []

    def append(self, rows: int, block: Mapping[str, Any]) -> None:
        if self and block.keys() != self.keys():
            raise OptionError(f"`act` gave other extras than before: {set(block) ^ set(self)}")
        for name, part in block.items():
            if getattr(part, "shape", ())[:1] != (rows,):
                raise OptionError(f"{name} must be an array with a row for each of {rows} games")
            if name not in self:
                shape = (self.capacity, *part.shape[1:])
                is_numpy = isinstance(part, np.ndarray)
                self[name] = np.empty(shape, part.dtype) if is_numpy else part.new_empty(shape)
            self[name][self.count : self.count + rows] = part
        self.blocks.append(self.count)
        self.count += rows

    def take(self, rows: NDArray[np.int64]) -> dict[str, Any]:
        """A copy of these rows of each array."""
        return {name: column[rows] for name, column in self.items()}
