"""A batch of observations as named tensors, with the games along the last axis.

With that layout every operation on the features runs over long rows, whether its other axes are
the 52 spaces or the 4 colours. On a CPU it is several times quicker than games first.
"""

from typing import Final

import numpy as np
import torch
from torch import Tensor

from pandemic_agents.networks.legal import is_eager_on_cpu
from pandemic_env import layout
from pandemic_env.search.board import PURPLE

LAYOUT: Final = layout()
SPECS: Final = {tensor.name: tensor for tensor in LAYOUT.tensors}
MAX_SEATS: Final = SPECS["present"].size
RULES: Final = {name: index for index, name in enumerate(LAYOUT.axes["rules"][0])}
PROMPTS: Final = {name: index for index, name in enumerate(LAYOUT.axes["prompt"][0])}
ROLES: Final = {name: index for index, name in enumerate(LAYOUT.axes["roles"][1])}
# The tensors whose first axis runs over the seats.
BY_SEAT: Final = ("pawns", "hands", *(t.name for t in LAYOUT.tensors if t.scope == "seat"))


class Parts:
    """`parts[name]` is that tensor in the network's precision, converted when it is first read.

    Attributes:
        entries: The observations, uint8 [entry, game].
        seats: How many seats the tensors have. It is enough for every game, and at least 2.
        hinterlands: Which games have the Hinterlands, or None if it is known that none has.
    """

    def __init__(self, observations: Tensor, precision: torch.dtype) -> None:
        self.entries = _transposed(observations)
        self.precision = precision
        self._read: dict[str, Tensor] = {}
        self.seats = MAX_SEATS
        hinterlands = self._cut("rules")[RULES["hinterlands"]] > 0
        self.hinterlands: Tensor | None = hinterlands
        if is_eager_on_cpu(observations):
            self.seats = max(2, int(self._cut("present").amax(dim=1).sum()))
            self.hinterlands = hinterlands if hinterlands.any() else None

    def __getitem__(self, name: str) -> Tensor:
        if name not in self._read:
            part = self._cut(name)
            self._read[name] = (part[: self.seats] if name in BY_SEAT else part).to(self.precision)
        return self._read[name]

    def role(self, name: str) -> Tensor:
        """[seat, game]: whether the seat has this role."""
        return self["roles"][:, ROLES[name]]

    def is_prompt(self, *names: str) -> Tensor:
        """[game]: whether the viewer is at one of these prompts."""
        return torch.stack([self["prompt"][PROMPTS[name]] for name in names]).sum(dim=0)

    def uncured(self) -> Tensor:
        """[colour, game]: the diseases that are in the game and have no cure."""
        purple_cubes = self["supply"][PURPLE] + self["cubes"][PURPLE].amax(dim=0)
        uncured = 1 - self["cured"]
        uncured[PURPLE] *= purple_cubes.clamp_(max=1)
        return uncured

    def _cut(self, name: str) -> Tensor:
        spec = SPECS[name]
        return self.entries[spec.offset : spec.offset + spec.size].view(*spec.shape, -1)


def _transposed(observations: Tensor) -> Tensor:
    """On a CPU, only the entries that some game has are copied. That is about a sixth of them."""
    if not is_eager_on_cpu(observations):
        return observations.T.contiguous()
    rows = observations.numpy()
    used = np.flatnonzero(observations.amax(dim=0).numpy())
    entries = np.zeros(rows.shape[::-1], rows.dtype)
    entries[used] = rows.take(used, axis=1).T
    return torch.from_numpy(entries)


def at_least(values: Tensor, thresholds: Tensor) -> Tensor:
    """[threshold, ...]: 1 where a whole number reaches the threshold, and otherwise 0."""
    below = (thresholds - 1).to(values.dtype).view(-1, *[1] * values.ndim)
    return (values - below).clamp_(0, 1)
