"""The settings of a curriculum. `configs/default.yaml` explains them."""

from typing import Annotated, Any

from pydantic import Field

from pandemic_agents.checkpoints.numbers import Share, Size
from pandemic_env.formats.schemas import Model


class CurriculumConfig(Model):
    agent: str | None
    games: Annotated[Size, Field(le=100_000)]
    positions: list[dict[str, Any]]
    share: Share
    until: Share
