"""Layers that work in the precision of their input, while their weights stay in float32."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pandemic_agents.networks.legal import is_eager_on_cpu

# With fewer rows, looking for unused inputs costs more than it saves.
FEWEST_ROWS: Final = 32
ROWS_AT_A_TIME: Final = 256
COLUMNS_AT_A_TIME: Final = 64
# These entries of the tensor `rules` differ between training and evaluation, so architecture 2
# ignores them in both games.
TRAINING_RULES: Final = ("shaped_reward", "key_windows")


class Widths(NamedTuple):
    """Of the layers for each city or region, for the whole position, and for each legal action."""

    city: int
    trunk: int
    action: int


@contextmanager
def own_precision(device: torch.device) -> Iterator[torch.dtype]:
    """Gives the precision that `torch.autocast` asks for, and leaves the casting to the network."""
    kind = "cuda" if device.type == "cuda" else "cpu"
    precision = torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else torch.float32
    with torch.autocast(kind, enabled=False):
        yield precision


def rounded_up(items: Tensor, precision: torch.dtype, multiple: int = ROWS_AT_A_TIME) -> Tensor:
    """Repeat the last row. A CPU's bfloat16 products are compiled anew for each number of rows."""
    if precision == torch.float32 or not is_eager_on_cpu(items):
        return items
    missing = -len(items) % multiple
    return torch.cat([items, items[-1:].expand(missing, *items.shape[1:])])


def look_up(table: Tensor, rows: Tensor, precision: torch.dtype) -> Tensor:
    """These rows of a table of weights, in this precision.

    A row's gradient is a sum of thousands of terms, which a GPU adds up one by one in the table's
    type. A bfloat16 sum loses terms under 1/512 of itself, so there the table stays in float32.
    """
    if table.is_cpu:
        return table.to(precision).index_select(0, rows)
    return table.index_select(0, rows).to(precision)


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        bias = None if self.bias is None else self.bias.to(input.dtype)
        return functional.linear(input, self.weight.to(input.dtype), bias)


class FirstLinear(Linear):
    """For inputs that are never negative. It skips those that are zero in every row.

    Most of them describe challenges, roles and cards that are not in play. Only a CPU's products
    are slow enough for this to pay.
    """

    def forward(self, input: Tensor) -> Tensor:
        if not is_eager_on_cpu(input) or len(input) < FEWEST_ROWS:
            return super().forward(input)
        is_used = input.amax(dim=0) > 0
        count = int(is_used.sum())
        if input.dtype != torch.float32:  # Some unused ones, so that there are few shapes.
            count += -count % COLUMNS_AT_A_TIME
        columns = is_used.argsort(descending=True, stable=True)[None, :count]
        used, weight = (x.gather(1, columns.expand(len(x), -1)) for x in (input, self.weight))
        return functional.linear(used, weight.to(input.dtype), self.bias.to(input.dtype))


class Head(nn.Linear):
    """Gives one number for each row, in float32: bfloat16 would round a score of 10 by 0.03."""

    def __init__(self, width: int) -> None:
        super().__init__(width, 1)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.float())[:, 0]
