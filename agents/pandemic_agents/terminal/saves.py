"""Saving the game to a file as it is played."""

import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Final

from pandemic_agents.errors import ConfigError
from pandemic_agents.output.console import shell_command
from pandemic_agents.settings.agent_names import canonical_name
from pandemic_agents.terminal.seating import OTHER, label
from pandemic_env.engine.game import Game
from pandemic_env.formats.files import write_atomically

# Joins the names of those who played one seat, when a resumed game gave it to another.
THEN: Final = ", then "
UNKNOWN: Final = "unknown"


class Saves:
    """Saves a game to a file that it created or resumed, and to another only when told to.

    `earlier_names` is the `played_by` of the replay that the game came from, if it has one.
    """

    def __init__(
        self,
        game: Game,
        occupants: Mapping[str, str],
        path: Path | None,
        resumed: Path | None,
        earlier_names: Mapping[str, str] | None = None,
    ) -> None:
        self._game, self._occupants = game, occupants
        self._earlier_names, self._earlier_moves = earlier_names or {}, game.replay().moves
        # A hash of each content that this game has read from its file or written to it.
        self._versions = {hash(b"")}
        if resumed is not None and (path is None or is_same_file(path, resumed)):
            self.path = resumed
            self._versions.add(hash(resumed.read_bytes()))
        else:
            self.path = _claim_a_free_name() if path is None else _claim(path)
            self.save()

    def save(self) -> None:
        """Save the game, to a new file if something such as a second terminal has changed ours."""
        if self.path.exists() and hash(self.path.read_bytes()) not in self._versions:
            self.path = _claim_a_free_name()
        content = self._encoded()
        self._versions.add(hash(content))
        write_atomically(self.path, content)

    def copy_to(self, path: Path) -> Path:
        """Save a copy, and return the path written, which may differ if `path` is our own file."""
        if is_same_file(path, self.path):
            self.save()
            return self.path
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, self._encoded())
        return path

    def _encoded(self) -> bytes:
        seats = {seat: label(occupant) for seat, occupant in self._occupants.items()}
        replay = self._game.replay().model_copy(update={"seats": seats})
        has_moved_on = replay.moves != self._earlier_moves
        names = {seat: self._played_by(seat, has_moved_on) for seat in self._occupants}
        return replay.with_names(names).encoded()

    def _played_by(self, seat: str, has_moved_on: bool) -> str:
        """Everyone who has held a seat while moves were made, in order."""
        name = canonical_name(self._occupants[seat])
        if not self._earlier_moves:
            return name
        earlier = self._earlier_names.get(seat, UNKNOWN)
        is_the_same = earlier == name or earlier.endswith(THEN + name)
        return earlier + THEN + name if has_moved_on and not is_the_same else earlier

    def resume_command(self, path: Path, windows: str | None) -> str:
        """The command that resumes a save, with what it lacks: users' agents and `--windows`."""
        words = ["play", "--resume", str(path)]
        for seat, occupant in self._occupants.items():
            if label(occupant) == OTHER:
                words += ["--seat", f"{seat}={occupant}"]
        return shell_command(*words, *(["--windows", windows] if windows else []))


def is_same_file(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _try_to_claim(path: Path) -> bool:
    """Create the file, or return False if it exists. This is atomic, so games never share one."""
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    except OSError as error:
        raise ConfigError(
            f"can't save to {path}: {error.strerror}; name another file with --save"
        ) from None
    return True


def _claim(path: Path) -> Path:
    """Create the file that `--save` names. An existing one may be another game's only copy."""
    if path.is_dir():
        raise ConfigError(f"--save takes a file, and {path} is a folder")
    if not _try_to_claim(Path(os.path.realpath(path)) if path.is_symlink() else path):
        raise ConfigError(f"{path} exists: go on with it by --resume, or --save to a new file")
    return path


def _claim_a_free_name() -> Path:
    return next(filter(_try_to_claim, (Path(f"pandemic-{number}.json") for number in count(1))))
