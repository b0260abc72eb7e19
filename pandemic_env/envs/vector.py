"""The Gymnasium vector environment: one side of every game in a batch."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from pandemic_env.envs import referee, rendering
from pandemic_env.envs.batch import Batch, Finished
from pandemic_env.envs.driver import Actions, Masks
from pandemic_env.envs.episode_statistics import correct_episode_statistics
from pandemic_env.envs.floats import FloatObservations, as_floats, float_space
from pandemic_env.envs.side_batch import Dones, Rewards, SideBatch
from pandemic_env.errors import OptionError
from pandemic_env.policies import Policies

Infos = dict[str, Any]


class SideVectorEnv(VectorEnv[FloatObservations, Actions, NDArray[Any]]):
    """Many games as a Gymnasium vector environment, in which a learner plays one side of each.

    Make one with `gymnasium.make_vec("pandemic/Board-v0", num_envs=256)`. All games run on the
    `Batch` in `batch`. A game restarts in the step that ends it (`SAME_STEP`).

    Args:
        preset: A named set of options, such as `introductory` or `standard` (the default).
        num_envs: The number of games.
        seed: Decides the series of games and the policies' seeds. With None they are random.
        side: The learner's side: `players`, `bioterrorist`, or a team such as `team_1`.
        policies: The policies of other sides or of single seats, as in `SideBatch`.
        render_view: Whose view `render()` shows: `decider`, an agent, a side, or `all`.
        workers: The number of processes that step the games, as in `Batch`.
        **options: Values that replace the preset's, such as `players=2`.
            `help(pandemic_env.env)` and `help(pandemic_env.dice_env)` list all presets and options.

    Raises:
        OptionError: If an option, a side or a seat is wrong, or no seat is left for the learner.

    Example:
        >>> import gymnasium, pandemic_env
        >>> envs = gymnasium.make_vec("pandemic/Board-v0", num_envs=4, players=2)
        >>> observations, infos = envs.reset(seed=7)
        >>> actions = infos["action_mask"].argmax(axis=1)
        >>> observations, rewards, terminations, truncations, infos = envs.step(actions)
        >>> rewards.shape
        (4,)
    """

    def __init__(
        self,
        preset: str | None = None,
        *,
        num_envs: int = 1,
        seed: int | None = None,
        side: str = "players",
        policies: Policies | None = None,
        render_view: str = rendering.DECIDER,
        workers: int = 1,
        **options: Any,
    ) -> None:
        self.metadata = rendering.metadata() | {"autoreset_mode": AutoresetMode.SAME_STEP}
        self.batch = Batch(preset, size=num_envs, seed=seed, workers=workers, **options)
        self._games = SideBatch(self.batch, side, policies, seed)
        self._renderer = rendering.Renderer(self.batch.mix, render_view)
        self.render_mode = self._renderer.mode
        self.num_envs = num_envs
        self.single_observation_space = float_space(self.batch.layout)
        self.single_action_space = referee.action_space(self.batch.layout)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._agent_names = np.array(Batch.AGENTS, dtype=object)
        self._masks: Masks | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[FloatObservations, Infos]:
        """Deal new games from one seed, and return observations and infos. It takes no options."""
        if options and "reset_mask" in options:
            raise OptionError("reset_mask is not available: each game restarts as it ends")
        if known := referee.known_reset_options(self.batch.layout.game, options):
            raise OptionError(
                f"the vector environment's reset() cannot change {', '.join(known)}: give options "
                "and a position when making it, and a new mix to batch.set_mix()"
            )
        observations, masks = self._games.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        return as_floats(observations), self._infos(masks)

    def step(self, actions: Actions) -> tuple[FloatObservations, Rewards, Dones, Dones, Infos]:
        """Take the learner's action in each game, as `SideBatch.step` does.

        For a game that ended, the infos have `final_obs`, and its result in `final_info`.
        """
        observations, masks, rewards, dones = self._games.step(actions)
        infos = self._infos(masks)
        for row in self._games.substituted:
            self._add_info(infos, {"illegal_action": int(actions[row])}, row)
        for record in self._games.finished:
            self._add_info(infos, self._final_infos(record), record.row)
        return as_floats(observations), rewards, dones, np.zeros(self.num_envs, np.bool_), infos

    def action_masks(self) -> Masks:
        """The mask of legal actions in each game."""
        if self._masks is None:
            raise ResetNeeded("call reset() before using the environment")
        return self._masks.copy()

    def render(self) -> Any:
        """Each board as the deciding seat sees it, unless `render_view` says otherwise."""
        frames = self._renderer.render(rendering.games_and_deciders(self.batch), self.metadata)
        return None if frames is None else tuple(frames)

    def close_extras(self, **kwargs: Any) -> None:
        """End the batch's workers, and close the window if rendering has opened one."""
        self.batch.close()
        self._renderer.close()

    def _infos(self, masks: Masks) -> Infos:
        self._masks = masks.copy()
        if self.render_mode == "human":
            self.render()
        infos = {"action_mask": masks, "agent": self._agent_names[self.batch.agents]}
        return infos | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in infos}

    def _final_infos(self, record: Finished) -> Infos:
        info = {
            "agent": self._games.final_agent(record),
            "result": record.result.as_dict(),
            "is_success": self._games.won(record),
        }
        return {"final_obs": as_floats(self._games.final_observation(record)), "final_info": info}


correct_episode_statistics(SideVectorEnv)
