"""The learnt chance of winning from a position: a small network, run by NumPy."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from io import BytesIO
from typing import Final

import numpy as np
from numpy.typing import NDArray

# A column each. The first is for the players, or for the viewer's team.
HEADS: Final = ("own", "bioterrorist")

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Values:
    """Each layer is a matrix, with a column for each input and a last one for the bias."""

    layers: list[Floats]

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Values":
        with np.load(BytesIO(saved)) as arrays:
            return cls([arrays[name] for name in arrays.files])

    def to_bytes(self) -> bytes:
        saved = BytesIO()
        np.savez(saved, *self.layers)
        return saved.getvalue()

    @property
    def inputs(self) -> int:
        return int(self.layers[0].shape[1]) - 1

    def chances(self, features: Floats) -> Floats:
        """BLAS is left out, since its rounding can change with the number of threads."""
        signal = features
        for depth, layer in enumerate(self.layers):
            signal = np.maximum(signal, 0) if depth else signal
            signal = np.einsum("ni,oi->no", signal, layer[:, :-1]) + layer[:, -1]
        chances: Floats = (1 + np.tanh(signal / 2)) / 2
        return chances


@cache
def shipped_values(game: str) -> Values:
    return Values.from_bytes(files("pandemic_agents.planner").joinpath(f"{game}.npz").read_bytes())
