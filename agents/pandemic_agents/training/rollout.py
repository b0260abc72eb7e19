"""PPO's memory of one rollout. It holds the network's features, so each is worked out once."""

from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.buffers import RolloutBuffer
from torch import Tensor

from pandemic_agents.networks.base import Seen
from pandemic_agents.networks.choices import Choices


class Minibatch(NamedTuple):
    """The fields that MaskablePPO reads. It hands the first and last to the policy unopened."""

    observations: Seen
    actions: Tensor
    old_values: Tensor
    old_log_prob: Tensor
    advantages: Tensor
    returns: Tensor
    action_masks: Choices


class Rollout(RolloutBuffer):
    """SB3's buffer keeps the rewards and works out the advantages. Its observations are blank."""

    def __init__(
        self,
        steps: int,
        _: spaces.Space[Any],
        actions: "spaces.Discrete[Any]",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(steps, spaces.Discrete(1), actions, *args, **kwargs)
        self._masks = np.zeros((steps * self.n_envs, int(actions.n)), np.int8)
        self._seen: Seen = None

    def keep(self, seen: Seen, masks: NDArray[np.int8]) -> None:
        """Store what the games show in the step that `add` will complete."""
        rows = slice(self.pos * self.n_envs, (self.pos + 1) * self.n_envs)
        self._masks[rows] = masks
        if self._seen is None:
            self._seen = seen._make(x.new_zeros(len(self._masks), *x.shape[1:]) for x in seen)
        # In a mix, only the steps that have a game with Hinterlands have their columns.
        self._seen = seen._make(map(_widened, self._seen, seen))
        for store, new in zip(self._seen, seen, strict=True):
            store[rows] = _widened(new, store)

    def get(self, batch_size: int | None = None) -> Generator[Minibatch, None, None]:  # type: ignore[override]
        """The same minibatches as SB3's, which numbers the samples game by game."""
        games, steps = np.divmod(np.random.permutation(len(self._masks)), self.buffer_size)  # noqa: NPY002
        order = steps * self.n_envs + games
        size = batch_size or len(order)
        for start in range(0, len(order), size):
            yield self._minibatch(order[start : start + size])

    def _minibatch(self, rows: NDArray[np.int64]) -> Minibatch:
        index = self.to_torch(rows)
        seen = self._seen._make(store.index_select(0, index) for store in self._seen)
        columns = (self.actions, self.values, self.log_probs, self.advantages, self.returns)
        actions, values, log_odds, advantages, returns = (
            self.to_torch(column.ravel()[rows]) for column in columns
        )
        choices = Choices.of(self._masks[rows], self.device)
        return Minibatch(seen, actions, values, log_odds, advantages, returns, choices)


def _widened(tensor: Tensor, other: Tensor) -> Tensor:
    """`tensor`, with zeros added if it has fewer columns than `other`."""
    missing = other.shape[-1] - tensor.shape[-1] if tensor.ndim > 1 else 0
    return torch.nn.functional.pad(tensor, (0, missing)) if missing > 0 else tensor
