"""An evaluation as a progress bar, a table and JSON."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Final

from rich.table import Table

from pandemic_agents.evaluation.description import describe, describe_entries, mix_played
from pandemic_agents.evaluation.fallback import fallback_caveats
from pandemic_agents.evaluation.intervals import wilson_interval
from pandemic_agents.evaluation.match import Match
from pandemic_agents.evaluation.play import GameRow, evaluation_seeds, finished_games, keep_all
from pandemic_agents.evaluation.stand_ins import stand_ins
from pandemic_agents.evaluation.summary import (
    NOBODY,
    Difference,
    Summary,
    summarise,
    summarise_entries,
)
from pandemic_agents.output.console import ERR, OUT, progress_bar
from pandemic_agents.provenance.fingerprint import versions

FORMAT: Final = "pandemic-env evaluation"
VERSION: Final = 1
FAILURES_SHOWN: Final = 5


class Stopped(KeyboardInterrupt):
    """An evaluation was interrupted. `report` has the games that had finished, if any had."""

    def __init__(self, report: "Report | None") -> None:
        super().__init__()
        self.report = report


@dataclass(frozen=True)
class Report:
    """An evaluation's games and statistics. `unplayed` counts those that a stop left out."""

    match: Match
    seed: int
    rows: Sequence[GameRow]
    summary: Summary
    unplayed: int = 0

    @classmethod
    def play(
        cls,
        match: Match,
        side: str,
        games: int,
        seed: int,
        workers: int,
        replays: Path | None = None,
        timeout: float | None = None,
    ) -> "Report":
        """Play the games. With `replays`, save each in that folder, named by number and ending.

        Raises:
            Stopped: In place of a `KeyboardInterrupt`, with the report of the finished games.
        """
        keep, seeds = None if replays is None else keep_all, evaluation_seeds(seed, games)
        finished: dict[int, GameRow] = {}

        def report() -> "Report":
            rows = [finished[number] for number in sorted(finished)]
            return cls(match, seed, rows, summarise(rows, side), games - len(rows))

        try:
            with (
                progress_bar(games) as advance,
                closing(finished_games(match, seeds, workers, keep, timeout)) as played,
            ):
                for number, row in played:
                    finished[number] = replace(row, replay=None)
                    if replays is not None and row.replay is not None:
                        row.replay.save(replays / f"{number:0{len(str(games))}}-{row.reason}.json")
                    advance(1)
            return report()
        except KeyboardInterrupt:
            raise Stopped(report() if finished else None) from None

    def as_dict(self) -> dict[str, Any]:
        mix, position = self.match.setup.resolve(), self.match.setup.position
        return {
            "format": FORMAT,
            "version": VERSION,
            "versions": versions([self.match.setup.rules.name]),
            "agents": {place: str(agent) for place, agent in self.match.agents.items()},
            "setup": describe(mix, position),
            "options": mix_played(mix, position),
            "stand_ins": sorted({name for each in mix.entries for name in stand_ins(each.options)}),
            "position": position,
            "seed": self.seed,
            "caveats": [*self.match.caveats(), *self.caveats()],
            "partial": self.unplayed > 0,
            "games_planned": self.summary.games + self.unplayed,
            **asdict(self.summary),
            "entries": {name: asdict(summary) for name, summary in self.entries().items()},
            "failures": self.failures(),
        }

    def caveats(self) -> list[str]:
        """Warnings that come from the games themselves: an early stop, and fallback moves."""
        found = []
        if self.unplayed:
            found.append(
                f"this result is partial: it was stopped after {self.summary.games:,} of "
                f"{self.summary.games + self.unplayed:,} games, and short games finish first"
            )
        return [*found, *fallback_caveats(self.match, self.rows)]

    def entries(self) -> dict[str, Summary]:
        """The figures of each entry of a mix that was drawn, in the mix's order."""
        drawn = summarise_entries(self.rows, self.summary.side)
        names = [entry.name for entry in self.match.setup.resolve().entries]
        return {name: drawn[name] for name in names if name in drawn}

    def failures(self) -> list[dict[str, Any]]:
        return [{"seed": row.seed, **asdict(row.failure)} for row in self.rows if row.failure]

    def show(self) -> None:
        OUT.print(", ".join(f"{place}: {agent}" for place, agent in self.match.agents.items()))
        mix, position = self.match.setup.resolve(), self.match.setup.position
        OUT.print(f"{self.summary.games:,} games, seed {self.seed}, {describe(mix, position)}")
        for name, setup in describe_entries(mix, position):
            OUT.print(f"  {name}: {setup}")
        rate = rate_cell(self.summary.wins, self.summary.games)
        OUT.print(f"Win rate of {self.summary.side}: {rate}")
        OUT.print(_table(self.summary))
        if entries := self.entries():
            OUT.print(_entry_table(entries))
        if self.summary.mean_cures is not None:
            OUT.print(
                f"A game averaged {self.summary.mean_cures:.2f} cures, "
                f"{self.summary.mean_outbreaks:.2f} outbreaks "
                f"and {self.summary.mean_turns:.1f} turns."
            )
        for caveat in self.caveats():
            OUT.print(f"Warning: {caveat}.")
        for failure in self.failures()[:FAILURES_SHOWN]:
            ERR.print("Failed: game seed {seed}, move {move}, {seat}: {error}".format(**failure))


def is_evaluation(content: bytes) -> bool:
    """Whether a file holds what `Report.as_dict` gave. Raises `ValueError` if it is not JSON."""
    data = json.loads(content)
    return isinstance(data, dict) and data.get("format") == FORMAT


def rate_cell(count: int, games: int) -> str:
    low, high = wilson_interval(count, games)
    return f"{count / games:.1%} ({low:.1%} to {high:.1%})"


def difference_cell(difference: Difference) -> str:
    mean, low, high = (100 * share for share in (difference.mean, *difference.interval))
    return f"{mean:+.1f} ({low:+.1f} to {high:+.1f})"


def _entry_table(entries: Mapping[str, Summary]) -> Table:
    table = Table("Entry", "Games", "Wins (95% interval)", "Cures")
    for name, summary in entries.items():
        cures = "" if summary.mean_cures is None else f"{summary.mean_cures:.2f}"
        table.add_row(name, f"{summary.games:,}", rate_cell(summary.wins, summary.games), cures)
    return table


def _outcome_counts(outcomes: Mapping[str, int]) -> dict[str, int]:
    """Games by outcome. A shared win counts for each of its teams, as in `Summary.wins`."""
    wins, shared = Counter[str](), Counter[str]()
    for winners, count in outcomes.items():
        for side in (sides := winners.split("+")):
            wins[side] += count
            shared[side] += count * (len(sides) > 1)
    labels = {side: f"Won by {side}" for side in wins} | {NOBODY: "All lose"}
    for side, count in (+shared).items():
        labels[side] += f" ({count:,} shared)"
    return {labels[side]: count for side, count in wins.items()}


def _table(summary: Summary) -> Table:
    table = Table("Outcome", "Games", "Rate (95% interval)")
    for label, count in _outcome_counts(summary.outcomes).items():
        table.add_row(label, f"{count:,}", rate_cell(count, summary.games))
    if summary.failed:
        table.add_row("Failed", f"{summary.failed:,}", rate_cell(summary.failed, summary.games))
    table.add_section()
    for reason, count in summary.reasons.items():
        table.add_row(f"Ended by: {reason}", f"{count:,}", rate_cell(count, summary.games))
    return table
