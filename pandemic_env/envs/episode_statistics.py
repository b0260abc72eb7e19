"""A backport of Gymnasium 1.4's fix to the vector `RecordEpisodeStatistics`.

Earlier releases, one of which Ray pins, assume that the step after an episode's end only resets.
Under `SAME_STEP` that step is the next episode's first, so they lose its reward and count the
episode one step short. Nothing that an environment returns can prevent this, so the wrapper itself
is corrected, and only where it wraps one of our environments. Remove this module when the project
requires Gymnasium 1.4.
"""

import time
from functools import wraps
from typing import Any, Final

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

MISCOUNTING_RELEASES: Final = ("1.2.", "1.3.")


def correct_episode_statistics(env_class: type[VectorEnv[Any, Any, Any]]) -> None:
    """Make the wrapper count every step of `env_class`, whose autoreset mode is `SAME_STEP`."""
    if not gymnasium.__version__.startswith(MISCOUNTING_RELEASES):
        return
    original_step = RecordEpisodeStatistics.step

    @wraps(original_step)
    def step(self: Any, actions: Any) -> Any:
        outcome = original_step(self, actions)
        if isinstance(self.unwrapped, env_class):
            ended = self.prev_dones
            self.episode_returns[ended] = 0
            self.episode_lengths[ended] = 0
            self.episode_start_times[ended] = time.perf_counter()
            self.prev_dones = np.zeros_like(ended)  # A new array, since the infos hold `ended`.
        return outcome

    RecordEpisodeStatistics.step = step  # type: ignore[method-assign]
