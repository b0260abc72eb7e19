"""Counting the moves that a `TextPolicy` left to its fallback, so that results can say so."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Final, Protocol, TypeVar

from pandemic_agents.evaluation.match import Match
from pandemic_agents.evaluation.rows import GameRow

OPENING: Final = "a fallback made"


class CountsMoves(Protocol):
    """A game that was played, with its moves counted by seat."""

    @property
    def moves(self) -> Mapping[str, int]: ...

    @property
    def fallback_moves(self) -> Mapping[str, int]: ...


Counted = TypeVar("Counted", bound=CountsMoves)


@dataclass(frozen=True)
class FallbackMoves:
    """The number of moves that a fallback `made`, out of all the `moves` of some seats."""

    made: int
    moves: int

    @classmethod
    def of(
        cls, games: Iterable[Counted], includes: Callable[[Counted, str], bool]
    ) -> "FallbackMoves":
        """Count over the seats that `includes` accepts, given a game and a seat's name."""
        made = moves = 0
        for game in games:
            for seat, number in game.moves.items():
                if includes(game, seat):
                    made, moves = made + game.fallback_moves.get(seat, 0), moves + number
        return cls(made, moves)

    def __add__(self, other: "FallbackMoves") -> "FallbackMoves":
        return FallbackMoves(self.made + other.made, self.moves + other.moves)

    @property
    def share(self) -> float:
        return self.made / self.moves if self.moves else 0.0

    def caveats(self, agent: str) -> list[str]:
        """A sentence if the fallback made any move, and otherwise none."""
        if not self.made:
            return []
        counts = f"{self.share:.1%} of the moves of {agent} ({self.made:,} of {self.moves:,})"
        return [f"{OPENING} {counts}, because its model gave no usable answer"]


def fallback_caveats(match: Match, rows: Sequence[GameRow]) -> list[str]:
    """A sentence for each side or seat of an evaluation in which a fallback made moves."""

    def is_played_as(place: str, row: GameRow, seat: str) -> bool:
        if seat in match.agents or row.options is None:
            return seat == place
        return row.options.side_of(seat) == place

    return [
        caveat
        for place in match.agents
        for caveat in FallbackMoves.of(rows, partial(is_played_as, place)).caveats(place)
    ]


def is_fallback_caveat(text: str) -> bool:
    return text.startswith(OPENING)
