"""Layers that work in the precision of their input, while their weights stay in float32."""

from typing import Final

import torch
from torch import Tensor, nn
from torch.nn import functional

# With fewer rows, looking for unused inputs costs more than it saves.
FEWEST_ROWS: Final = 32


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        bias = None if self.bias is None else self.bias.to(input.dtype)
        return functional.linear(input, self.weight.to(input.dtype), bias)


class FirstLinear(Linear):
    """For inputs that are never negative. It skips those that are zero in every row.

    Most of them describe challenges, roles and cards that are not in play. Only a CPU's float32
    products are slow enough for this to pay.
    """

    def forward(self, input: Tensor) -> Tensor:
        if not input.is_cpu or input.dtype != torch.float32 or len(input) < FEWEST_ROWS:
            return super().forward(input)
        columns = input.amax(dim=0).nonzero().T
        used, weight = (x.gather(1, columns.expand(len(x), -1)) for x in (input, self.weight))
        return functional.linear(used, weight, self.bias)


class Head(nn.Linear):
    """Gives one number for each row, in float32: bfloat16 would round a score of 10 by 0.03."""

    def __init__(self, width: int) -> None:
        super().__init__(width, 1)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.float())[:, 0]
