"""The layout of observations and action ids, which every variant of a game shares."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pandemic_env.core.tensors import Tensor
from pandemic_env.engine.rulebook import Rulebook, rulebook_named
from pandemic_env.errors import OptionError


@dataclass(frozen=True, eq=False)
class Layout:
    game: str
    version: int
    size: int
    actions: int
    blocks: dict[str, range]
    tensors: tuple[Tensor, ...]
    referee_tensors: tuple[Tensor, ...]
    high: NDArray[np.uint8]
    state_high: NDArray[np.uint8]

    def __reduce__(self) -> tuple[Any, ...]:
        return layout, (self.game,)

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


def layout(game: str = "board") -> Layout:
    return _layout(rulebook_named(game))


@cache
def _layout(rules: Rulebook) -> Layout:
    tensors = rules.tensors
    high = np.concatenate([np.full(t.size, t.high, np.uint8) for t in tensors.listed])
    high.flags.writeable = False
    return Layout(
        game=rules.name,
        version=tensors.version,
        size=tensors.size,
        actions=rules.machine.actions,
        blocks=dict(rules.machine.blocks),
        tensors=tuple(t for t in tensors.listed if t.scope != "referee"),
        referee_tensors=tuple(t for t in tensors.listed if t.scope == "referee"),
        high=high[: tensors.size],
        state_high=high,
    )
