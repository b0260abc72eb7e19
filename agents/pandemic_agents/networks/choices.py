"""The legal actions of many games, as a table only as wide as the longest list of them."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


class Choices(NamedTuple):
    """The nth legal action is `actions[n]`, in the game `games[n]` and the column `columns[n]`."""

    games: Tensor
    actions: Tensor
    columns: Tensor
    ids: Tensor  # [game, column]: the action, or -1 past the game's last

    @classmethod
    def of(cls, masks: NDArray[Any], device: torch.device) -> "Choices":
        """`masks` is bool or int8. NumPy reads it ten times faster than torch."""
        games, actions = np.divmod(np.flatnonzero(masks.view(np.bool_)), masks.shape[1])
        columns = np.arange(len(games)) - games.searchsorted(np.arange(len(masks)))[games]
        ids = np.full((len(masks), columns.max() + 1), -1)
        ids[games, columns] = actions
        return cls._make(torch.as_tensor(a, device=device) for a in (games, actions, columns, ids))

    def columns_of(self, actions: Tensor) -> Tensor:
        """Where each game's action stands in the table."""
        return (self.ids == actions[:, None]).max(dim=1).indices
