"""Rates and intervals from the rows of an evaluation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Final

import numpy as np

from pandemic_agents.evaluation.play import GameRow
from pandemic_env.core.seats import SIDES
from pandemic_env.errors import OptionError
from pandemic_env.faces.seating import names_of
from pandemic_env.names import lookup

NOBODY: Final = "nobody"


@dataclass(frozen=True)
class Summary:
    """A failed game counts among `games` and is no win; the means are over finished games."""

    side: str
    games: int
    failed: int
    wins: int
    win_rate: float
    interval: tuple[float, float]
    outcomes: dict[str, int]
    reasons: dict[str, int]
    mean_return: float | None
    mean_cures: float | None
    mean_outbreaks: float | None
    mean_turns: float | None


@dataclass(frozen=True)
class Difference:
    """How much more often one agent won than another on the same deals."""

    mean: float
    interval: tuple[float, float]

    @property
    def beats(self) -> bool:
        return self.interval[0] > 0


def summarise(rows: Sequence[GameRow], side: str = "players") -> Summary:
    """The figures of an evaluation, with wins and returns counted for `side`.

    In a team game, `players` stands for team 0.
    """
    side, finished = _side_in(rows, side), [row for row in rows if row.failure is None]
    wins = sum(_wins(finished, side))
    return Summary(
        side=side,
        games=len(rows),
        failed=len(rows) - len(finished),
        wins=wins,
        win_rate=wins / len(rows),
        interval=wilson_interval(wins, len(rows)),
        outcomes=_outcomes(rows, side),
        reasons=dict(Counter(row.reason for row in finished).most_common()),
        mean_return=_mean([paid for row in finished for paid in _returns(row, side)]),
        mean_cures=_mean([row.cures for row in finished]),
        mean_outbreaks=_mean([row.outbreaks for row in finished]),
        mean_turns=_mean([row.turns for row in finished]),
    )


def summarise_entries(rows: Sequence[GameRow], side: str = "players") -> dict[str, Summary]:
    """The figures of each entry of a mix that was drawn, by its name."""
    by_entry: dict[str, list[GameRow]] = defaultdict(list)
    for row in rows:
        if row.entry:
            by_entry[row.entry].append(row)
    return {name: summarise(by_entry[name], side) for name in sorted(by_entry)}


def wilson_interval(count: int, games: int) -> tuple[float, float]:
    """The 95% interval of a rate."""
    from scipy.stats import binomtest  # A second to import, which workers need not pay.

    interval = binomtest(count, games).proportion_ci(0.95, method="wilson")
    return float(interval.low), float(interval.high)


def paired_difference(
    rows: Sequence[GameRow], baseline: Sequence[GameRow], side: str = "players"
) -> Difference:
    """The win rate of `side` in `rows` less that in `baseline`, with its 95% t interval."""
    if len(rows) < 2 or [row.seed for row in rows] != [row.seed for row in baseline]:
        raise OptionError("a paired difference needs the same two or more games on both sides")
    side = _side_in(rows, side)
    return mean_difference(np.subtract(_wins(rows, side), _wins(baseline, side)).tolist())


def mean_difference(gains: Sequence[float]) -> Difference:
    """The mean of differences between -1 and 1, with its 95% t interval.

    The interval also counts one imagined deal won each way, after Bonett and Price. Without those
    it shrinks to nothing where few deals differ, as when two agents hardly ever win.
    """
    from scipy.stats import sem, t

    padded = [*gains, 1, -1]
    low, high = t.interval(0.95, len(padded) - 1, fmean(padded), sem(padded))
    return Difference(fmean(gains), (max(float(low), -1.0), min(float(high), 1.0)))


def _side_in(rows: Sequence[GameRow], side: str) -> str:
    if not rows:
        raise OptionError("there are no games to sum up")
    return SIDES[lookup(side, SIDES, "side")]


def _outcomes(rows: Sequence[GameRow], side: str) -> dict[str, int]:
    """Games by who won them. Every side is listed, so that a table keeps its shape."""
    sides = dict.fromkeys(each for row in rows for each in row.returns)
    outcomes = Counter(dict.fromkeys([*(sides or [side]), NOBODY], 0))
    outcomes.update("+".join(row.winning_sides) or NOBODY for row in rows if not row.failure)
    return dict(outcomes)


def _wins(rows: Sequence[GameRow], side: str) -> list[int]:
    return [int(any(name in row.winning_sides for name in names_of(side))) for row in rows]


def _returns(row: GameRow, side: str) -> list[float]:
    return [row.returns[name] for name in names_of(side) if name in row.returns]


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
