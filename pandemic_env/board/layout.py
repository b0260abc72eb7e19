"""The layout of observations and action ids, which every board game shares."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pandemic_env.board.data import actions
from pandemic_env.board.views.tensors import SIZE, TENSORS, VERSION, Tensor
from pandemic_env.errors import OptionError
from pandemic_env.names import lookup

GAMES = ["board"]


@dataclass(frozen=True, eq=False)
class Layout:
    version: int
    size: int
    actions: int
    blocks: dict[str, range]
    tensors: tuple[Tensor, ...]
    referee_tensors: tuple[Tensor, ...]
    high: NDArray[np.uint8]
    state_high: NDArray[np.uint8]

    def __reduce__(self) -> tuple[Any, ...]:
        return layout, ()

    def split(self, array: Any) -> dict[str, Any]:
        """Name the parts of observations or of referee's states, over any leading axes."""
        *leading, size = array.shape
        if size not in (self.size, len(self.state_high)):
            raise OptionError(f"an observation has {self.size} entries, not {size}")
        named = self.tensors + (self.referee_tensors if size > self.size else ())
        return {
            t.name: array[..., t.offset : t.offset + t.size].reshape((*leading, *t.shape))
            for t in named
        }


@cache
def layout(game: str = "board") -> Layout:
    lookup(game, GAMES, "game")
    high = np.concatenate([np.full(t.size, t.high, np.uint8) for t in TENSORS])
    high.flags.writeable = False
    return Layout(
        version=VERSION,
        size=SIZE,
        actions=actions.ACTIONS,
        blocks=dict(actions.BLOCKS),
        tensors=tuple(t for t in TENSORS if t.scope != "referee"),
        referee_tensors=tuple(t for t in TENSORS if t.scope == "referee"),
        high=high[:SIZE],
        state_high=high,
    )
