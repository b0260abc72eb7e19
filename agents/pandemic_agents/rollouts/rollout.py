"""The decisions that a collector has gathered, and the advantages that follow from them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pandemic_env.errors import OptionError


@dataclass(frozen=True)
class Rollout:
    """A learner's decisions in many games, in the order in which they were made.

    Every array has a row for each decision. A trajectory is one side's decisions in one game, or
    with private hands one seat's. `successors` links its rows, which lie among those of others.

    The latest decision of an unfinished trajectory is not `complete`, since what it earns is not
    known yet. The rollout holds that decision only so that you can bootstrap from its value. Do not
    learn from it until the next rollout, which has it again.

    Attributes:
        observations, masks: What the deciding seat saw.
        actions: What it chose.
        sides: Its side, as an index into `Batch.SIDES`.
        rewards: What that side earned from this decision up to the trajectory's next one, or to the
            end of the game, whoever moved in between.
        outcomes: The part of the reward that is +1 for a win or -1 for a loss. It is 0 elsewhere.
        successors: The row of the trajectory's next decision, or -1 if there is none here.
        extras: Whatever else the `act` function gave, by name.
        episodes: The games that ended during this rollout, once for each side that learns in them.
        blocks: The first row of each block of rows. No row's successor is in the same block, so
            the advantages of a whole block can be computed at once.

    Example:
        >>> from pandemic_agents import Collector
        >>> from pandemic_env import Batch
        >>> collector = Collector(Batch(size=1, seed=0))
        >>> rollout = collector.collect(lambda asked: (asked.masks.argmax(axis=1), {}), 3)
        >>> rollout.successors.tolist(), rollout.complete.tolist()
        ([1, 2, -1], [True, True, False])
    """

    observations: Any
    masks: Any
    actions: NDArray[np.int64]
    sides: NDArray[np.int64]
    rewards: NDArray[np.float32]
    outcomes: NDArray[np.float32]
    successors: NDArray[np.int64]
    extras: dict[str, Any]
    episodes: list["Episode"]
    blocks: list[int]

    def __len__(self) -> int:
        return len(self.actions)

    @property
    def dones(self) -> NDArray[np.bool_]:
        """Whether each decision was its trajectory's last."""
        dones: NDArray[np.bool_] = self.outcomes != 0
        return dones

    @property
    def complete(self) -> NDArray[np.bool_]:
        """Whether each decision's reward is known, so that it can be learned from."""
        return self.dones | (self.successors >= 0)

    def advantages(
        self, values: ArrayLike, gamma: float = 1.0, gae_lambda: float = 1.0, shaping: float = 1.0
    ) -> NDArray[np.float32]:
        """Generalised advantage estimates along each trajectory. Add `values` for the returns.

        Args:
            values: Each decision's estimated return.
            gamma: The discount for each decision of a trajectory.
            gae_lambda: 1 for the returns that were seen, and 0 for one-step estimates.
            shaping: The weight of all the reward other than the outcome.

        Returns:
            Each decision's advantage, which is 0 where it is not `complete`.

        Raises:
            OptionError: If there is not one value for each decision.
        """
        estimates = np.asarray(values, np.float32)
        if estimates.shape != (len(self),):
            raise OptionError(f"values must have the shape ({len(self)},), not {estimates.shape}")
        rewards = self.outcomes + shaping * (self.rewards - self.outcomes)
        # The 0 at the end of each of these arrays is what a successor of -1 reads.
        next_values = np.append(estimates, np.float32(0))[self.successors]
        errors = (rewards + gamma * next_values - estimates) * self.complete
        advantages = np.append(errors, np.float32(0)).astype(np.float32)
        for start, end in reversed(list(pairwise([*self.blocks, len(self)]))):
            advantages[start:end] += gamma * gae_lambda * advantages[self.successors[start:end]]
        return advantages[:-1]


@dataclass(frozen=True)
class Episode:
    """How one game ended for one side. `Rollout.episodes` lists them.

    Attributes:
        side: The name of the side, such as `players`.
        won: Whether the side won.
        total_reward: The sum of the side's rewards in the game.
        from_deal: True if the game began with the usual deal, and False if from a loaded position.

    Example:
        >>> from pandemic_agents import Collector
        >>> from pandemic_env import Batch
        >>> collector = Collector(Batch(size=1, seed=0))
        >>> rollout = collector.collect(lambda asked: (asked.masks.argmax(axis=1), {}), 200)
        >>> rollout.episodes[0].side, rollout.episodes[0].won  # It always passes.
        ('players', False)
    """

    side: str
    won: bool
    total_reward: float
    from_deal: bool
