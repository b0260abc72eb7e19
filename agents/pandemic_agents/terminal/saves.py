"""Keeping the game in a file as it goes."""

import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from pandemic_agents.errors import ConfigError
from pandemic_agents.output.console import shell_command
from pandemic_agents.terminal.seating import OTHER, label
from pandemic_env.engine.game import Game
from pandemic_env.formats.files import write_atomically


class Saves:
    """Writes to a file that it has created or resumed, and to no other unless told to."""

    def __init__(
        self, game: Game, sitters: Mapping[str, str], path: Path | None, resumed: Path | None
    ) -> None:
        self._game, self._sitters = game, sitters
        self._versions = {hash(b"")}  # all that this game has read from its file or written to it
        if resumed is not None and (path is None or is_same_file(path, resumed)):
            self.path = resumed
            self._versions.add(hash(resumed.read_bytes()))
        else:
            self.path = _claim_a_free_name() if path is None else _claim(path)
            self.keep()

    def keep(self) -> None:
        """It moves to a new file if something else, such as a second terminal, has changed ours."""
        if self.path.exists() and hash(self.path.read_bytes()) not in self._versions:
            self.path = _claim_a_free_name()
        content = self._encoded()
        self._versions.add(hash(content))
        write_atomically(self.path, content)

    def copy_to(self, path: Path) -> Path:
        """Gives the file that was written, since `keep` may move to another."""
        if is_same_file(path, self.path):
            self.keep()
            return self.path
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, self._encoded())
        return path

    def _encoded(self) -> bytes:
        seats = {seat: label(sitter) for seat, sitter in self._sitters.items()}
        return self._game.replay().model_copy(update={"seats": seats}).encoded()

    def resume_command(self, path: Path, windows: str | None) -> str:
        """It gives again what a save doesn't hold: the user's own agents, and `--windows`."""
        words = ["play", "--resume", str(path)]
        for seat, sitter in self._sitters.items():
            if label(sitter) == OTHER:
                words += ["--seat", f"{seat}={sitter}"]
        return shell_command(*words, *(["--windows", windows] if windows else []))


def is_same_file(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _is_claimed(path: Path) -> bool:
    """Create the file unless it exists, in one step, so that two games never take one name."""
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
    """Even an earlier save is not replaced, since it may be the only copy of another game."""
    if path.is_dir():
        raise ConfigError(f"--save takes a file, and {path} is a folder")
    if not _is_claimed(Path(os.path.realpath(path)) if path.is_symlink() else path):
        raise ConfigError(f"{path} exists: go on with it by --resume, or --save to a new file")
    return path


def _claim_a_free_name() -> Path:
    return next(filter(_is_claimed, (Path(f"pandemic-{number}.json") for number in count(1))))
