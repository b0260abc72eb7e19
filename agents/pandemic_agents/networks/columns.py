"""Passing an observation's tensors to a network as they are."""

from collections.abc import Callable, Collection
from typing import Final

import torch
from torch import Tensor, nn

from pandemic_env import Layout

# Up to so many slices are quicker to copy than their entries one by one.
MOST_RUNS: Final = 8


class Columns(nn.Module):
    """Picks out every tensor of one scope at once, but those `read`, scaled to at most 1."""

    columns: Tensor
    scales: Tensor

    def __init__(
        self,
        layout: Layout,
        read: Collection[str],
        scope: str,
        arrange: Callable[[Tensor], Tensor] = lambda part: part,
        join: int = 0,
    ) -> None:
        super().__init__()
        specs = [s for s in layout.tensors if s.scope == scope and s.name not in read]
        columns = torch.cat([arrange(torch.arange(s.size) + s.offset) for s in specs], dim=join)
        self.register_buffer("columns", columns.flatten(), persistent=False)
        self.runs = _runs(columns.flatten().tolist())
        self.register_buffer("scales", 1 / torch.tensor(layout.high)[columns], persistent=False)

    def forward(self, numbers: Tensor) -> Tensor:
        if len(self.runs) <= MOST_RUNS:
            picked = torch.cat([numbers[:, run] for run in self.runs], dim=1)
        else:
            picked = numbers.gather(1, self.columns.expand(len(numbers), -1))
        return picked.view(-1, *self.scales.shape).mul_(self.scales)


def _runs(columns: list[int]) -> list[slice]:
    """The columns as slices of neighbours."""
    runs: list[slice] = []
    for column in columns:
        start = runs.pop().start if runs and runs[-1].stop == column else column
        runs.append(slice(start, column + 1))
    return runs
