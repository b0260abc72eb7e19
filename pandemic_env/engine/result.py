"""How a game ended."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Result:
    winners: tuple[str, ...]
    sides: tuple[str, ...]  # the winning sides
    reason: str
    returns: dict[str, float]
    scores: dict[str, int]
    cures: int
    outbreaks: int
    turns: int

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "winners": list(self.winners),
            "sides": list(self.sides),
            "returns": dict(self.returns),
            "scores": dict(self.scores),
        }
