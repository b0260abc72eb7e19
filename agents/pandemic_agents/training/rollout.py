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


class Decisions(NamedTuple):
    """A row for each decision. `starts` marks the learner's first in a game."""

    seen: Seen
    masks: NDArray[np.int8]
    actions: NDArray[np.int64]
    starts: NDArray[np.bool_]
    values: Tensor
    log_odds: Tensor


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
    """SB3's buffer keeps the rewards and works out the advantages. Its observations are blank.

    Each game fills its column at its own pace, since opponents take longer in some than in others.
    """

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

    def reset(self) -> None:
        super().reset()
        self.taken = np.zeros(self.n_envs, np.int64)  # The decisions kept of each game.

    def keep(self, games: NDArray[np.intp], decisions: Decisions) -> None:
        """Store the next decision of each of these games."""
        places = self.taken[games], games
        self.actions[(*places, 0)] = decisions.actions
        self.episode_starts[places] = decisions.starts
        self.values[places] = decisions.values.cpu().numpy()
        self.log_probs[places] = decisions.log_odds.cpu().numpy()
        rows = self.taken[games] * self.n_envs + games
        self._masks[rows] = decisions.masks
        self._keep_features(self.to_torch(rows), decisions.seen)
        self.taken[games] += 1

    def pay(self, rewards: NDArray[np.float32]) -> None:
        """Add to the reward of each game's latest decision."""
        self.rewards[self.taken - 1, np.arange(self.n_envs)] += rewards

    def _keep_features(self, rows: Tensor, seen: Seen) -> None:
        if self._seen is None:
            self._seen = seen._make(x.new_zeros(len(self._masks), *x.shape[1:]) for x in seen)
        # In a mix, only the steps that have a game with Hinterlands have their columns.
        self._seen = seen._make(map(_widened, self._seen, seen))
        for store, new in zip(self._seen, seen, strict=True):
            store.index_copy_(0, rows, _widened(new, store))

    def get(self, batch_size: int | None = None) -> Generator[Minibatch, None, None]:  # type: ignore[override]
        """The same minibatches as SB3's, which numbers the samples game by game.

        A lone last sample joins the minibatch before it. Advantages are divided by their
        standard deviation in each minibatch, and one sample has none.
        """
        games, steps = np.divmod(np.random.permutation(len(self._masks)), self.buffer_size)  # noqa: NPY002
        order = steps * self.n_envs + games
        size = batch_size or len(order)
        for rows in np.split(order, range(size, len(order) - 1, size)):
            yield self._minibatch(rows)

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
