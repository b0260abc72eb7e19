"""Where PPO's games start."""

from collections.abc import Sequence

from pandemic_agents.checkpoints.config import Config
from pandemic_env import Game


class Curriculum:
    def __init__(self, config: Config, sides: Sequence[str], seed: int) -> None:
        self._settings = config.curriculum

    def start(self, fraction: float) -> Game | None:
        """The game to play next, or None for the real deal."""
        return None
