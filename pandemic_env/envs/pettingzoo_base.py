"""What the two PettingZoo environments share: their agents, spaces, state and rendering."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pandemic_env.engine.game import Game
from pandemic_env.engine.layout import Layout
from pandemic_env.envs import referee, rendering
from pandemic_env.formats.positions import PositionSource

Observation = dict[str, Any]


class PettingZooBase:
    """The base of both PettingZoo environments, which have one agent for each seat."""

    def __init__(
        self,
        preset: str | None = None,
        *,
        position: PositionSource | None = None,
        render_view: str = rendering.DECIDER,
        **options: Any,
    ) -> None:
        self._referee = referee.Referee(preset, options, position)
        self.metadata = {
            "name": f"pandemic_{self._referee.rules.name}_v0",
            **rendering.metadata(),
            "is_parallelizable": False,
        }
        layout = self._referee.layout
        self.options = self._referee.mix.options
        self._renderer = rendering.Renderer(self._referee.mix, render_view)
        self.render_mode = self._renderer.mode
        self.possible_agents = list(self.options.agents)
        self.agents: list[str] = []
        self._sides = {agent: self.options.side_of(agent) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: _observation_space(layout) for agent in self.possible_agents
        }
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: referee.action_space(layout) for agent in self.possible_agents
        }
        self.state_space = referee.state_space(layout)

    @property
    def game(self) -> Game:
        """The game in play, secrets included. Keep it from a policy."""
        return self._referee.game

    def observation_space(self, agent: str) -> spaces.Space[Observation]:
        """A dictionary space of `observation` and `action_mask`, alike for all agents."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """The discrete space of all action ids, alike for all agents."""
        return self.action_spaces[agent]

    def state(self) -> NDArray[np.uint8]:
        """The whole state as an array, secrets included, for a central critic."""
        return self.game.state()

    def close(self) -> None:
        """Close the window, if rendering has opened one."""
        self._renderer.close()

    def _deal(self, seed: int | None, options: Mapping[str, Any]) -> Game:
        return self._referee.deal(seed, options, self._renderer.check)


def _observation_space(layout: Layout) -> spaces.Space[Observation]:
    mask = spaces.Box(0, 1, (layout.actions,), np.int8)
    return spaces.Dict({"observation": referee.observation_space(layout), "action_mask": mask})
