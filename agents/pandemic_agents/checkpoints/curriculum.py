"""The settings of a curriculum. `configs/curriculum.yaml` explains them."""

from typing import Annotated, Any, Final

from pydantic import BeforeValidator, Field

from pandemic_agents.checkpoints.numbers import Share, Size
from pandemic_env.formats.positions import read_position
from pandemic_env.formats.schemas import Model

MAX_KEPT: Final = 5000  # Of games, or of positions. A kept board game takes about 40 kB.

# A run must not depend on a file that may change or move, so the config holds what the file held.
Position = Annotated[dict[str, Any], BeforeValidator(read_position)]


class CurriculumConfig(Model):
    agent: str | None
    games: Annotated[Size, Field(le=MAX_KEPT)]
    positions: Annotated[list[Position], Field(max_length=MAX_KEPT)]
    share: Share
    until: Share

    @property
    def is_used(self) -> bool:
        """Whether any game starts from somewhere other than the deal."""
        has_starts = self.agent is not None or bool(self.positions)
        return has_starts and self.share > 0 and self.until > 0
