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

__all__ = ["BatchVecEnv", "make_vec_env"]


def make_vec_env(
    preset: str | None = None,
    *,
    size: int = 256,
    seed: int | None = None,
    side: str = "players",
    policies: Mapping[str, Agent] | None = None,
    render_view: str = rendering.DECIDER,
    workers: int = 1,
    **options: Any,
) -> "BatchVecEnv":
    """Make a Stable-Baselines3 `VecEnv` of many games, in which a learner plays one side of each.

    Train on it with `sb3_contrib.MaskablePPO`. Plain SB3 ignores the masks, and the environment
    refuses an illegal action.

    Args:
        preset: A named set of options, such as `introductory` or `standard` (the default).
        size: The number of games.
        seed: Decides the series of games and the policies' seeds. With None they are random.
        side: The learner's side: `players`, `bioterrorist`, or a team such as `team_1`.
        policies: Who plays other sides, or single seats of any side, by name. Each is a policy (see
            `help("pandemic_env.policies")`), the name of an agent such as `heuristic`, or a run
            folder. Other sides play at random by default.
        render_view: Whose view `render()` shows: `decider`, an agent, a side, or `all`.
        workers: The number of processes that step the games, as in `Batch`. `close()` ends them.
        **options: Values that replace the preset's, such as `players=2` or `game="dice"`.
            `help(pandemic_env.env)` and `help(pandemic_env.dice_env)` list all presets and options.

    Returns:
        The environment. Its observations are float32, and `action_masks()` gives the legal actions.

    Raises:
        OptionError: If an option, a side or a seat is wrong, or no seat is left for the learner.
        AgentError: If an agent can't be loaded, or doesn't play this game.

    Example:
        >>> from pandemic_agents.vec_env import make_vec_env
        >>> env = make_vec_env("introductory", players=2, size=4, policies={"player_1": "random"})
        >>> observations = env.reset()
        >>> observations, rewards, dones, infos = env.step(env.action_masks().argmax(axis=1))
        >>> rewards.shape
        (4,)
    """
    batch = Batch(preset, size=size, seed=seed, workers=workers, **options)
    game = batch.layout.game
    frozen = {place: policy_for(game, agent) for place, agent in (policies or {}).items()}
    return BatchVecEnv(SideBatch(batch, side, frozen, seed), render_view)


class BatchVecEnv(VecEnv):
    """A `SideBatch` as a Stable-Baselines3 `VecEnv`. `make_vec_env` makes both in one call.

    No array is written to after it is returned, since SB3 stores each one a step late.
    A game is never truncated: running out of cards is a loss, not a time limit.

    Args:
        games: The games, with the policies of the seats that the learner does not play.
        render_view: Whose view `render()` shows: `decider`, an agent, a side, or `all`.

    Example:
        >>> from pandemic_agents.vec_env import BatchVecEnv
        >>> from pandemic_env import Batch, SideBatch
        >>> BatchVecEnv(SideBatch(Batch(size=4, seed=0))).num_envs
        4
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
        """Deal new games, from the seed given to `seed()` if any, and return the observations."""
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
        """Keep the learner's actions, one for each game, for `step_wait`."""
        self._actions = np.asarray(actions)

    def step_wait(self) -> VecEnvStepReturn:
        """Take those actions, and return the observations, rewards, dones and infos."""
        observations, self._masks, rewards, dones = self.games.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for record in self.games.finished:
            infos[record.row] = self._final_info(record)
        for row in self.games.substituted:
            infos[row]["illegal_action"] = int(self._actions[row])
        self._returns[dones] = self._lengths[dones] = 0
        if self.render_mode == "human":
            self.render()
        return as_floats(observations), rewards, dones, infos

    def action_masks(self) -> Masks:
        """The mask of legal actions in each game."""
        if self._masks is None:
            raise ResetNeeded("call reset() before using the environment")
        return self._masks.copy()

    def get_images(self) -> list[Any]:
        """A picture of every game. It needs `render_mode="rgb_array"`."""
        if self.render_mode != "rgb_array":
            raise OptionError('get_images() needs an environment made with render_mode="rgb_array"')
        return self._renderer.render(rendering.games_and_deciders(self.batch), self.metadata) or []

    def render(self, mode: str | None = None) -> Any:
        """The first four games in one picture, text or window. 256 pictures would take 1.3 GB."""
        if mode not in (None, self.render_mode):
            return super().render(mode)
        rows = islice(rendering.games_and_deciders(self.batch), rendering.MAX_TILES)
        if (frames := self._renderer.render(rows, self.metadata)) is None:
            return None
        return "\n\n".join(frames) if self.render_mode == "ansi" else tile_images(frames)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Answer MaskablePPO's call of `action_masks`. The games have no other method."""
        if method_name != "action_masks":
            raise AttributeError(f"the games of a batch have no method {method_name!r}")
        masks = self.action_masks()
        return [masks[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """This environment's own attribute, once for each of the games in `indices`."""
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Always raises `AttributeError`, since the games have no attributes of their own."""
        raise AttributeError(f"the games of a batch have no attribute {attr_name!r} to set")

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """True only for `Monitor`, whose episode statistics this environment writes itself.

        SB3 reads those statistics only from an environment that reports a `Monitor`.
        """
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def close(self) -> None:
        """End the batch's workers, and close the window if rendering has opened one."""
        self.batch.close()
        self._renderer.close()

    def _final_info(self, record: Finished) -> dict[str, Any]:
        """The keys that SB3's loggers and buffers read, and the game's result."""
        return {
            "terminal_observation": as_floats(self.games.final_observation(record)),
            "TimeLimit.truncated": False,
            "episode": {
                "r": float(self._returns[record.row]),
                "l": int(self._lengths[record.row]),
                "t": time.monotonic() - self._began,
            },
            "is_success": self.games.won(record),
            "result": record.result.as_dict(),
        }
