"""`played.jsonl`: a suite's finished games, added line by line so that a stop loses none."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Final, Literal

from pydantic import BaseModel, Field, ValidationError

from pandemic_agents.errors import RunError
from pandemic_agents.evaluation.play import Failure
from pandemic_agents.evaluation.teams import TeamResult
from pandemic_agents.output.folders import require_unused
from pandemic_agents.provenance.fingerprint import fingerprint, versions
from pandemic_agents.settings.reading import SHIPPED, shipped_names
from pandemic_agents.suites.plan import Matchup, Plan
from pandemic_agents.suites.policy_record import PolicyRecord
from pandemic_env.formats.files import check_version, write_atomically

FILE: Final = "played.jsonl"
# Version 1 told one user's policy from another only by the file that defined it.
VERSION: Final = 2
# After the heading, a line that starts like this is a `PolicyRecord`. Any other holds games.
POLICY_LINE: Final = b'{"policy":'
MAX_LINE_BYTES: Final = 100_000_000


@dataclass(frozen=True, slots=True)
class PlayedGame:
    """A game as the file stores it. Most of its fields are those of `GameRow`.

    `deal` is its number in its matchup, from 0. `replay` is a file's name, if a replay was kept.
    The fields from `moves` on are empty in a file of version 1.
    """

    deal: int
    winning_sides: tuple[str, ...]
    reason: str
    turns: int
    decisions: int
    cures: int
    outbreaks: int
    roles: dict[str, str]
    failure: Failure | None
    replay: str
    moves: dict[str, int] = field(default_factory=dict)
    fallback_moves: dict[str, int] = field(default_factory=dict)
    agent_roles: dict[str, str] = field(default_factory=dict)
    teams: dict[str, TeamResult] = field(default_factory=dict)


class Heading(BaseModel):
    """The first line. It has the seed only if that was drawn in secret."""

    format: Literal["pandemic-env played games"]
    version: int
    versions: dict[str, Any] = Field(default_factory=dict)
    revision: int | None = None  # the suite's, which version 1 didn't record
    secret_seed: int | None = None


class _Line(BaseModel):
    key: str
    title: str
    games: list[PlayedGame]


def read_heading(folder: Path) -> Heading | None:
    """The heading, or None if the folder has no games yet or the heading is damaged."""
    with suppress(OSError, ValidationError), (folder / FILE).open("rb") as file:
        heading = Heading.model_validate_json(file.readline(MAX_LINE_BYTES))
        if file.readline(MAX_LINE_BYTES).endswith(b"\n"):
            return heading
    return None


def read_policy_records(folder: Path) -> dict[str, PolicyRecord]:
    """The record of the latest policy from each source. `PlayedGames` reports a damaged line."""
    records: dict[str, PolicyRecord] = {}
    with (folder / FILE).open("rb") as file, suppress(ValidationError):
        for text in iter(partial(file.readline, MAX_LINE_BYTES), b""):
            if text.startswith(POLICY_LINE) and text.endswith(b"\n"):
                line = PolicyRecord.model_validate_json(text)
                if line.policy in records and records[line.policy].digest == line.digest:
                    records[line.policy].add(line)
                else:
                    records[line.policy] = line
    return records


class PlayedGames:
    """The games in a suite's folder.

    Opening it changes nothing. It refuses a folder with games that the plan would leave out.

    Args:
        folder: The suite's folder.
        plan: The games that the suite is to have.
        refusals: How each agent differs from the policy that played here before, by its name.

    Attributes:
        versions: The versions of the software that began the folder.
    """

    def __init__(self, folder: Path, plan: Plan, refusals: Mapping[str, str]) -> None:
        self.path = folder / FILE
        self.versions = versions(each.resolved.game for each in plan.suite.scenarios)
        self._suite = plan.suite
        self._recorded_revision: int | None = None
        self._refusals_by_title = {
            matchup.title: [refusals[name] for name in matchup.names if name in refusals]
            for matchup in plan.matchups.values()
        }
        self._games: dict[str, dict[int, PlayedGame]] = defaultdict(dict)
        self._whole_bytes = 0
        self._wanted: dict[str, int] = defaultdict(int)
        for matchup in plan.matchups.values():
            self._wanted[matchup.key] = max(self._wanted[matchup.key], matchup.games)
        if self.path.is_file():
            self._read()
        else:
            require_unused(folder)

    @property
    def revision(self) -> int:
        """The suite's revision in these games. Another release may have shipped another one."""
        if self.versions.get("sources") == fingerprint():
            return self._suite.revision
        # When version 1 was written, every shipped suite was at revision 1.
        is_shipped = self._suite.name in shipped_names(SHIPPED / "suites")
        return self._recorded_revision or (1 if is_shipped else self._suite.revision)

    def __len__(self) -> int:
        return sum(map(len, self._games.values()))

    def get(self, matchup: Matchup, deal: int) -> PlayedGame | None:
        return self._games[matchup.key].get(deal)

    def games_of(self, matchup: Matchup) -> list[PlayedGame]:
        return [self._games[matchup.key][deal] for deal in range(matchup.games)]

    def begin(self, secret_seed: int | None = None) -> None:
        """Start the file if it has no games, or cut off the half line that a kill left."""
        if self.path.is_file():
            self._read()  # Another command may have added to it.
        if self._whole_bytes:
            os.truncate(self.path, self._whole_bytes)
        else:
            heading = Heading(
                format="pandemic-env played games",
                version=VERSION,
                versions=self.versions,
                revision=self._suite.revision,
                secret_seed=secret_seed,
            )
            write_atomically(self.path, f"{heading.model_dump_json(exclude_none=True)}\n".encode())

    def add(self, matchup: Matchup, game: PlayedGame) -> None:
        line = _Line(key=matchup.key, title=matchup.title, games=[game])
        with self.path.open("ab") as file:
            file.write(f"{line.model_dump_json()}\n".encode())
        self._take(line)

    def add_records(self, records: Iterable[PolicyRecord]) -> None:
        for record in records:
            with self.path.open("ab") as file:
                file.write(f"{record.model_dump_json()}\n".encode())

    def _read(self) -> None:
        """Read on from `_whole_bytes`, which stays at 0 while the file has only its heading."""
        ours, lines = self.versions, 0 if self._whole_bytes == 0 else 2
        with self.path.open("rb") as file:
            file.seek(self._whole_bytes)
            for text in iter(partial(file.readline, MAX_LINE_BYTES), b""):
                if self._whole_bytes and not text.endswith(b"\n") and not file.peek():
                    break
                try:
                    self._take_text(text)
                except ValidationError:
                    file.seek(0)
                    number = file.read(self._whole_bytes).count(b"\n") + 1
                    advice = ": delete it, to play its games again" if number > 1 else ""
                    raise RunError(f"{self.path}: line {number} is damaged{advice}") from None
                self._whole_bytes += len(text)
                lines += 1
        if lines < 2:
            self.versions, self._whole_bytes = ours, 0

    def _take_text(self, text: bytes) -> None:
        if not self._whole_bytes:
            heading = Heading.model_validate_json(text)
            check_version(heading.model_dump(), VERSION, self.path, RunError)
            self.versions, self._recorded_revision = heading.versions, heading.revision
        elif text.startswith(POLICY_LINE):
            PolicyRecord.model_validate_json(text)
        elif text.strip():
            self._take(_Line.model_validate_json(text))

    def _take(self, line: _Line) -> None:
        is_replaced = not self._wanted[line.key] and line.title in self._refusals_by_title
        if is_replaced and all(each.failure for each in line.games):
            return  # A policy that finished no game may be mended, and then plays them all again.
        if any(each.deal >= self._wanted[line.key] for each in line.games):
            causes = self._refusals_by_title.get(line.title) or [
                "They had other agents, games, options or another seed, or a run folder has been "
                "trained further: repeat the first command unchanged, or choose another --out"
            ]
            raise RunError(
                f"{self.path.parent} holds games that this command would leave out "
                f"({line.title!r}). {'. '.join(causes)}"
            )
        self._games[line.key].update((each.deal, each) for each in line.games)
