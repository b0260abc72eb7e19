"""The map as matrices, for features whose last two axes are [space, game]."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from pandemic_agents.networks.roads import distances_between
from pandemic_env.search.board import CITIES, SPACES

# The distance to a Hinterland that is not in play. The longest real one is 9.
UNREACHABLE = 15.0


class Spread(nn.Module):
    """Sums values over the spaces, with weights that depend on the distance between two spaces."""

    main: Tensor
    wider: Tensor

    def __init__(self, weights: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        main = torch.full((SPACES, SPACES), UNREACHABLE).fill_diagonal_(0)
        main[:CITIES, :CITIES] = distances_between(CITIES)
        self.register_buffer("main", weights(main), persistent=False)
        self.register_buffer("wider", weights(distances_between(SPACES)), persistent=False)

    def forward(self, values: Tensor, hinterlands: Tensor | None) -> Tensor:
        """`hinterlands` tells which games have them, and may be None if no game has."""
        on_main = _product(self.main, values)
        if hinterlands is None:
            return on_main
        return torch.where(hinterlands, _product(self.wider, values), on_main)


def _product(matrix: Tensor, values: Tensor) -> Tensor:
    matrix = matrix.to(values.dtype)
    if values.ndim == 2:
        return matrix @ values
    return torch.bmm(matrix.expand(len(values), -1, -1), values)
