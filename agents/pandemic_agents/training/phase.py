"""What a run needs of a way to learn."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeAlias

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.training.learner import Learner


class Phase(Protocol):
    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        """Learn a little, `fraction` of the way through. Returns new samples, and scalars."""

    def close(self) -> None:
        """End any processes of its own."""


# Makes a phase from the config, the networks that it trains, and a seed.
PhaseKind: TypeAlias = Callable[[Config, Sequence[Learner], int], Phase]
