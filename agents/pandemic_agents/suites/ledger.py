"""The games of a suite that have been played, kept line by line so that a stop loses none."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Final, NamedTuple

from pydantic import TypeAdapter, ValidationError

from pandemic_agents.errors import RunError
from pandemic_agents.evaluation.play import Failure
from pandemic_agents.suites.plan import Matchup, Plan
from pandemic_env.files import write_atomically

FILE: Final = "played.jsonl"
HEADING: Final = {"format": "pandemic-env played games", "version": 1}


class Played(NamedTuple):
    """`game` counts from 0 in its matchup. `replay` is a file's name, if one was kept."""

    game: int
    winning_sides: tuple[str, ...]
    reason: str
    turns: int
    decisions: int
    cures: int
    outbreaks: int
    roles: dict[str, str]
    failure: Failure | None
    replay: str


class _Line(NamedTuple):
    key: str
    title: str
    games: list[Played]


_LINE: Final = TypeAdapter(_Line)


class Ledger:
    """Opening one changes nothing, and refuses a folder whose games the plan would drop."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.path = folder / FILE
        self._games: dict[str, dict[int, Played]] = defaultdict(dict)
        self._whole_bytes = 0
        self._wanted: dict[str, int] = defaultdict(int)
        for matchup in plan.matchups.values():
            self._wanted[matchup.key] = max(self._wanted[matchup.key], matchup.games)
        if self.path.is_file():
            self._read()
        elif folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
            raise RunError(f"{folder} is in use: choose another --out")

    def __len__(self) -> int:
        return sum(map(len, self._games.values()))

    def has(self, matchup: Matchup, game: int) -> bool:
        return game in self._games[matchup.key]

    def games_of(self, matchup: Matchup) -> list[Played]:
        return [self._games[matchup.key][game] for game in range(matchup.games)]

    def begin(self) -> None:
        """Make the file, or cut off the half line that a kill or a full disk left."""
        if self._whole_bytes:
            os.truncate(self.path, self._whole_bytes)
        else:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, json.dumps(HEADING).encode() + b"\n")

    def add(self, matchup: Matchup, games: Iterable[Played]) -> None:
        line = _Line(matchup.key, matchup.title, list(games))
        with self.path.open("ab") as file:
            file.write(_LINE.dump_json(line) + b"\n")
        self._take(line)

    def _read(self) -> None:
        with self.path.open("rb") as file:
            self._check_heading(file.readline())
            self._whole_bytes = file.tell()
            for number, text in enumerate(file, 2):
                if not text.endswith(b"\n"):
                    break
                try:
                    self._take(_LINE.validate_json(text))
                except ValidationError:
                    cause = f"line {number} is damaged: delete it, to play its games again"
                    raise RunError(f"{self.path}: {cause}") from None
                self._whole_bytes += len(text)

    def _check_heading(self, text: bytes) -> None:
        with_no_spaces = b"".join(text.split())
        if with_no_spaces != b"".join(json.dumps(HEADING).encode().split()):
            raise RunError(
                f"{self.path} is damaged, or of a later version than {HEADING['version']}"
            )

    def _take(self, line: _Line) -> None:
        if any(each.game >= self._wanted[line.key] for each in line.games):
            raise RunError(
                f"{self.path.parent} holds games that this command would leave out "
                f"({line.title!r}). It had other agents, games, options or code: "
                "choose another --out"
            )
        self._games[line.key].update((each.game, each) for each in line.games)
