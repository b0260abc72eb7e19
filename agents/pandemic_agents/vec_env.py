"""Stable-Baselines3's `VecEnv` over a batch of games."""

import time
from collections.abc import Mapping
from itertools import islice
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import (
    VecEnvIndices,
    VecEnvStepReturn,
    tile_images,
)

from pandemic_agents.registry.loading import policy_for
from pandemic_agents.settings.agent_names import Agent
from pandemic_env.envs import referee, rendering
from pandemic_env.envs.batch import Batch, Finished
from pandemic_env.envs.driver import Masks
from pandemic_env.envs.floats import FloatObservations, as_floats, float_space
from pandemic_env.envs.side_batch import SideBatch
from pandemic_env.errors import OptionError


def make_vec_env(
    preset: str | None = None,
    *,
    size: int = 256,
    seed: int | None = None,
    side: str = "players",
    policies: Mapping[str, Agent] | None = None,
    render_view: str = rendering.DECIDER,
    **options: Any,
) -> "BatchVecEnv":
    """`size` games in which the learner plays `side`, and `policies` (or random) the rest."""
    batch = Batch(preset, size=size, seed=seed, **options)
    game = batch.layout.game
    frozen = {place: policy_for(game, agent) for place, agent in (policies or {}).items()}
    return BatchVecEnv(SideBatch(batch, side, frozen, seed), render_view)


class BatchVecEnv(VecEnv):
    """One side's decisions and rewards in every game of a batch, with masks for MaskablePPO.

    No array is written to after it is returned, since SB3 stores each one a step late.
    A game always terminates: running out of cards is a loss, not a time limit.
    """

    def __init__(self, games: SideBatch, render_view: str = rendering.DECIDER) -> None:
        self.games = games
        self.batch = games.batch
        self._renderer = rendering.Renderer(games.batch.mix, render_view)
        self.render_mode = self._renderer.mode
        size, layout = games.batch.size, games.batch.layout
        self._masks: Masks | None = None
        self._actions = np.zeros(size, np.int64)
        self._returns = np.zeros(size)
        self._lengths = np.zeros(size, np.int64)
        self._began = time.monotonic()
        super().__init__(size, float_space(layout), referee.action_space(layout))
        self.metadata = rendering.metadata()

    def reset(self) -> FloatObservations:
        seed, options = self._seeds[0], self._options
        self._reset_seeds()
        self._reset_options()
        game = self.batch.layout.game
        if known := {
            name for given in options for name in referee.known_reset_options(game, given)
        }:
            raise OptionError(f"reset() cannot change {', '.join(sorted(known))} in a VecEnv")
        observations, self._masks = self.games.reset(seed)
        self._returns[:] = self._lengths[:] = 0
        if self.render_mode == "human":
            self.render()
        return as_floats(observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = np.asarray(actions)

    def step_wait(self) -> VecEnvStepReturn:
        observations, self._masks, rewards, dones = self.games.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for record in self.games.finished:
            infos[record.row] = self._ending(record)
        for row in self.games.substituted:
            infos[row]["illegal_action"] = int(self._actions[row])
        self._returns[dones] = self._lengths[dones] = 0
        if self.render_mode == "human":
            self.render()
        return as_floats(observations), rewards, dones, infos

    def action_masks(self) -> Masks:
        if self._masks is None:
            raise ResetNeeded("call reset() before using the environment")
        return self._masks.copy()

    def get_images(self) -> list[Any]:
        if self.render_mode != "rgb_array":
            raise OptionError('get_images() needs an environment made with render_mode="rgb_array"')
        return self._renderer.render(rendering.rows_of(self.batch), self.metadata) or []

    def render(self, mode: str | None = None) -> Any:
        """The first few games in one picture, text or window. 256 pictures would take 1.3 GB."""
        if mode not in (None, self.render_mode):
            return super().render(mode)
        rows = islice(rendering.rows_of(self.batch), rendering.MOST_TILES)
        if (frames := self._renderer.render(rows, self.metadata)) is None:
            return None
        return "\n\n".join(frames) if self.render_mode == "ansi" else tile_images(frames)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"the games of a batch have no method {method_name!r}")
        masks = self.action_masks()
        return [masks[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"the games of a batch have no attribute {attr_name!r} to set")

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """It writes what a Monitor would, and SB3 reads true returns only from one."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def close(self) -> None:
        self._renderer.close()

    def _ending(self, record: Finished) -> dict[str, Any]:
        """The keys that SB3's loggers and buffers read, and the game's result."""
        result = record.game.result
        assert result is not None
        return {
            "terminal_observation": as_floats(self.games.final_observation(record)),
            "TimeLimit.truncated": False,
            "episode": {
                "r": float(self._returns[record.row]),
                "l": int(self._lengths[record.row]),
                "t": time.monotonic() - self._began,
            },
            "is_success": self.games.won(record),
            "result": result.as_dict(),
        }
