"""What one agent made of one matchup's games."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Final

from pandemic_agents.evaluation.fallback import FallbackMoves
from pandemic_agents.evaluation.intervals import wilson_interval
from pandemic_agents.suites.ledger import Played
from pandemic_agents.suites.plan import Matchup

OUTSCORED: Final = "outscored"

Judge = Callable[[Matchup, Played], bool]


def won(matchup: Matchup, played: Played) -> bool:
    return matchup.side_in(played.deal) in played.winning_sides


def rival_won(matchup: Matchup, played: Played) -> bool:
    return any(side != matchup.side_in(played.deal) for side in played.winning_sides)


def anyone_won(_: Matchup, played: Played) -> bool:
    return bool(played.winning_sides)


@dataclass(frozen=True)
class Score:
    """A failed game counts among `games`, and is nobody's win. `losses` are by cause.

    `fallback_share` is the share of the side's moves that a `TextPolicy` left to its fallback. It
    is None if there was no such move.
    """

    games: int
    failed: int
    wins: int
    win_rate: float
    interval: tuple[float, float]
    losses: dict[str, int]
    mean_cures: float | None
    fallback_share: float | None = None

    @property
    def note(self) -> str:
        """For wherever the rate is shown."""
        failed = f", {self.failed:,} failed" if self.failed else ""
        return failed + (f", {self.fallback_share:.1%} fallback" if self.fallback_share else "")

    @classmethod
    def of(cls, matchup: Matchup, games: Sequence[Played], judge: Judge = won) -> "Score":
        finished = [played for played in games if not played.failure]
        lost = [played for played in finished if not judge(matchup, played)]
        wins = len(finished) - len(lost)

        def is_judged(played: Played, seat: str) -> bool:
            """Whether a win by this seat's side would count."""
            side = matchup.scenario.resolved.side_of(seat)
            return judge(matchup, replace(played, winning_sides=(side,)))

        fell_back = any(played.fallback_moves for played in games)
        share = FallbackMoves.of(games, is_judged).share if fell_back else None
        return cls(
            games=len(games),
            failed=len(games) - len(finished),
            wins=wins,
            win_rate=wins / len(games),
            interval=wilson_interval(wins, len(games)),
            losses=dict(Counter(_cause(matchup, played) for played in lost).most_common()),
            mean_cures=fmean(played.cures for played in finished) if finished else None,
            fallback_share=share or None,
        )


def _cause(matchup: Matchup, played: Played) -> str:
    return OUTSCORED if matchup.scenario.kind == "teams" and played.winning_sides else played.reason
