"""The planner's value function: a small network, run in NumPy, that gives the chance of winning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from io import BytesIO
from typing import Any, Final, TypeAlias
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

# The network's outputs. The first is for the players, or in a team game for the viewer's team.
HEADS: Final = ("own", "bioterrorist")

Floats: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class SetEncoder:
    """Layers that read each member of a set, such as each pawn. Their outputs are summed."""

    members: int
    layers: list[Floats]

    @property
    def inputs(self) -> int:
        """The number of features of all the members together."""
        return self.members * (int(self.layers[0].shape[1]) - 1)


@dataclass(frozen=True, eq=False)
class Values:
    """The weights of a value network: a multilayer perceptron with ReLU activations.

    Its inputs are the features at the start of a row, and the encoding of each of the `sets` whose
    features end the row (Deep Sets; Zaheer et al., 2017).

    Each layer is a matrix with a row for each output, a column for each input, and a last column
    for the bias. `tools/learn_values.py` trains one, and `from_bytes` reads the file that it
    writes.
    """

    layers: list[Floats]
    sets: Sequence[SetEncoder] = ()

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Values":
        """Read the network from the content of an `.npz` file.

        Raises:
            ValueError: The file is damaged, or holds something else.
        """
        try:
            arrays = dict(NpzFile(BytesIO(saved)))
        except BadZipFile as error:
            raise ValueError(f"this is not a file of values: {error}") from error

        def layers(prefix: str) -> list[Floats]:
            found = [arrays.pop(name) for name in list(arrays) if name.startswith(prefix)]
            if not found or any(np.ndim(layer) != 2 for layer in found):
                raise ValueError("this is not a file of values: it lacks a matrix for some layer")
            return found

        sizes = enumerate(arrays.pop("members", []))
        sets = tuple(SetEncoder(int(members), layers(f"set{index}_")) for index, members in sizes)
        return cls(layers(""), sets)

    def to_bytes(self) -> bytes:
        """The content of an `.npz` file that holds the network."""
        arrays: dict[str, Any] = {
            "members": np.array([each.members for each in self.sets], np.int64)
        }
        for index, each in enumerate(self.sets):
            arrays |= {f"set{index}_{depth}": layer for depth, layer in enumerate(each.layers)}
        saved = BytesIO()
        np.savez(saved, *self.layers, **arrays)
        return saved.getvalue()

    @property
    def plain_inputs(self) -> int:
        """The number of features that the network reads from the start of a row."""
        encoded = sum(len(each.layers[-1]) for each in self.sets)
        return int(self.layers[0].shape[1]) - 1 - encoded

    @property
    def inputs(self) -> int:
        """The number of features that the network reads."""
        return self.plain_inputs + sum(each.inputs for each in self.sets)

    def logits(self, features: Floats) -> Floats:
        """The logit of winning, with a row for each row of features and a column for each head."""
        rows, start = len(features), features.shape[1] - sum(each.inputs for each in self.sets)
        parts = [features[:, : self.plain_inputs]]
        for each in self.sets:
            members = features[:, start : start + each.inputs]
            encoded = _forward(each.layers, members.reshape(-1, each.inputs // each.members))
            shape = (rows, each.members, encoded.shape[1])
            parts.append(np.maximum(encoded, 0).reshape(shape).sum(axis=1))
            start += each.inputs
        return _forward(self.layers, np.concatenate(parts, axis=1))

    def chances(self, features: Floats) -> Floats:
        """The chance of winning, with a row for each row of features and a column for each head."""
        chances: Floats = (1 + np.tanh(self.logits(features) / 2)) / 2
        return chances


def _forward(layers: list[Floats], hidden: Floats) -> Floats:
    for depth, layer in enumerate(layers):
        hidden = (np.maximum(hidden, 0) if depth else hidden) @ layer[:, :-1].T + layer[:, -1]
    return hidden


def game_of(values: Values) -> str:
    """The game whose features a network reads, `"board"` or `"dice"`, judged by their number."""
    return "dice" if values.inputs == shipped_values("dice").inputs else "board"


@cache
def shipped_values(name: str) -> Values:
    """A value network that comes with the package.

    Its name is `"board"`, `"private_hands"`, `"superbug"`, `"bioterrorist"`, `"team"` or `"dice"`.
    """
    return Values.from_bytes(files("pandemic_agents.planner").joinpath(f"{name}.npz").read_bytes())
