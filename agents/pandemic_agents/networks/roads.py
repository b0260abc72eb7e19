"""The map as matrices. Each game has its own: the main board, with or without the Hinterlands."""

from collections.abc import Callable
from typing import Final

import torch
from torch import Tensor, nn

from pandemic_env import layout
from pandemic_env.search.board import CITIES, SPACES

# What reaches a space that a game lacks. It has a logarithm, which 0 has not.
NOTHING: Final = 1e-30


class Roads(nn.Module):
    """Spreads values over the spaces, by weights that depend on the distance between them."""

    main: Tensor
    wider: Tensor

    def __init__(self, weigh: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.register_buffer("main", weigh(distances_between(CITIES)), persistent=False)
        self.register_buffer("wider", weigh(distances_between(SPACES)), persistent=False)

    def forward(self, values: Tensor, hinterlands: Tensor) -> Tensor:
        """`values` ends in [game, space], and `hinterlands` is [game, 1]."""
        main = self.main.to(values.dtype)
        if values.shape[-1] == CITIES:
            return values @ main
        on_main = nn.functional.pad(
            values[..., :CITIES] @ main, (0, SPACES - CITIES), value=NOTHING
        )
        return torch.where(hinterlands, values @ self.wider.to(values.dtype), on_main)


def distances_between(spaces: int) -> Tensor:
    """The fewest drives between the first `spaces` spaces, by the Floyd-Warshall algorithm.

    An observation doesn't hold the Hinterlands' links, so they are the built-in ones.
    """
    linked = torch.tensor(layout().adjacency[:spaces, :spaces])
    distances = torch.where(linked, 1.0, torch.inf).fill_diagonal_(0)
    for via in range(spaces):
        distances = torch.minimum(distances, distances[:, via, None] + distances[via])
    return distances
