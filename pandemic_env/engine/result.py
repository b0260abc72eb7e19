"""How a game ended."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Result:
    winners: tuple[str, ...]
    winning_sides: tuple[str, ...]
    reason: str
    returns: dict[str, float]
    scores: dict[str, int]
    cures: int
    outbreaks: int
    turns: int

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "winners": list(self.winners),
            "winning_sides": list(self.winning_sides),
            "returns": dict(self.returns),
            "scores": dict(self.scores),
        }
