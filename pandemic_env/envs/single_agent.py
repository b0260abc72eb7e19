"""The Gymnasium environment: one controller plays one side."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from pandemic_env.engine.game import Game
from pandemic_env.envs import referee, rendering
from pandemic_env.envs.driver import Driver
from pandemic_env.envs.floats import FloatObservations, as_floats, float_space
from pandemic_env.envs.seating import check_learner_is_seated, find_side, frozen_seats
from pandemic_env.envs.side_batch import MOST_UNSEEN_GAMES, never_asked
from pandemic_env.options.base import Options
from pandemic_env.options.mixture import Mixture
from pandemic_env.policies import Policies


class SideEnv(gymnasium.Env[FloatObservations, int]):
    """Each observation is from the seat that decides, which `info["agent"]` names.

    `policies` maps other sides, or single seats of any side, to the policies that play them.
    Other sides play at random by default. A reward is all that the side earned since the last one.
    """

    metadata = rendering.metadata()

    def __init__(
        self,
        preset: str | None = None,
        *,
        side: str = "players",
        policies: Policies | None = None,
        position: Mapping[str, Any] | None = None,
        render_view: str = rendering.DECIDER,
        **options: Any,
    ) -> None:
        self.metadata = rendering.metadata()  # Gymnasium's vector environments write to it.
        self._referee = referee.Referee(preset, options, position)
        mix = self._referee.mix
        self.options = mix.options
        self._renderer = rendering.Renderer(mix, render_view)
        self.render_mode = self._renderer.mode
        self.side = find_side(mix, side)
        self.observation_space = float_space(self._referee.layout)
        self.action_space = referee.action_space(self._referee.layout)
        self._policies = frozen_seats(mix, self.side, policies)
        self._side_in_play = self.side
        self._agent = ""
        self._owed = 0.0

    @property
    def game(self) -> Game:
        """The referee's game, secrets included."""
        return self._referee.game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[FloatObservations, dict[str, Any]]:
        """Deal a game. One that ends before the controller's first decision is dealt again."""
        known = referee.known_reset_options(self._referee.rules.name, options)
        for attempt in range(MOST_UNSEEN_GAMES):
            self._deal(None if attempt else seed, known)
            if self.game.result is None:
                super().reset(seed=None if seed is None else int(seed))
                return self._report({})
        raise never_asked(self.side)

    def step(self, action: int) -> tuple[FloatObservations, float, bool, bool, dict[str, Any]]:
        game = self.game
        if game.result is not None:
            raise ResetNeeded("the game is over: call reset() before step()")
        info = self._referee.act(action)
        self._owed += game.rewards[self._side_in_play]
        self._play_others()
        reward, self._owed = self._owed, 0.0
        observation, info = self._report(info)
        return observation, reward, game.result is not None, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """The legal actions, under the name that MaskablePPO looks for."""
        return self.game.mask(self._agent)

    def state(self) -> NDArray[np.uint8]:
        """The referee's array, for a central critic."""
        return self.game.state()

    def render(self) -> Any:
        """The board as the controller's seat sees it, unless `render_view` says otherwise."""
        return self._renderer.render_one(self.game, self._agent, self.metadata)

    def close(self) -> None:
        self._renderer.close()

    def _check(self, mix: Mixture[Options]) -> None:
        check_learner_is_seated(mix, side=self.side, frozen=self._policies)
        self._renderer.check(mix)

    def _deal(self, seed: int | None, options: dict[str, Any]) -> None:
        game = self._referee.deal(seed, options, self._check)
        self._side_in_play = find_side(game.options, self.side)
        self._driver = Driver(game, self._policies)
        self._driver.start_all()
        self._owed = 0.0
        self._play_others()

    def _play_others(self) -> None:
        game = self.game
        while self._driver.has_decision:
            self._driver.play()
            self._owed += game.rewards[self._side_in_play]
        self._agent = game.agent or self._agent

    def _report(self, info: dict[str, Any]) -> tuple[FloatObservations, dict[str, Any]]:
        seen = self.game.observe(self._agent)
        info.update(agent=self._agent, action_mask=seen["action_mask"])
        if (result := self.game.result) is not None:
            info["result"] = result.as_dict()
            info["is_success"] = self._side_in_play in result.winning_sides
        if self.render_mode == "human":
            self.render()
        return as_floats(seen["observation"]), info
