"""Layers that work in the precision of their input, while their weights stay in float32."""

from torch import Tensor, nn
from torch.nn import functional


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        bias = None if self.bias is None else self.bias.to(input.dtype)
        return functional.linear(input, self.weight.to(input.dtype), bias)


class Head(nn.Linear):
    """Gives one number for each row, in float32: bfloat16 would round a score of 10 by 0.03."""

    def __init__(self, width: int) -> None:
        super().__init__(width, 1)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.float())[:, 0]
