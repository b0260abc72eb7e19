"""Checking the output file that a flag names. Only an earlier result of its kind is replaced."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Final

from pandemic_agents.errors import ConfigError
from pandemic_env.formats.files import is_stream

# No result of ours is this large, so a larger file is refused without being read.
MAX_RESULT_BYTES: Final = 1_000_000_000


def prepare_output(path: Path, flag: str, kind: str, is_ours: Callable[[bytes], object]) -> None:
    """Make sure, before any work is done, that `path` can be written and that nothing is lost.

    It makes the file's folder. A symbolic link is followed, as `write_atomically` follows it.

    Args:
        path: A new or empty file, a device, a pipe, or an earlier result.
        flag: The flag that named it, such as `--out`.
        kind: What is written there, such as "a replay page".
        is_ours: Whether a file's content is of that kind. It may raise `ValueError` if it is not.

    Raises:
        ConfigError: If `path` is a folder, holds anything else, or cannot be written.
    """
    try:
        if path.is_dir():
            raise ConfigError(f"{flag} takes a file, and {path} is a folder")
        if is_stream(path):
            return
        if path.exists() and not _may_be_replaced(path, is_ours):
            raise ConfigError(
                f"{path} exists and is not {kind} that pandemic-env recognises, so it is "
                f"left as it is: give {flag} another name, or remove that file"
            )
        folder = Path(os.path.realpath(path)).parent
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ConfigError(
            f"can't write {path}: {error.strerror}; give {flag} another name"
        ) from None


def _may_be_replaced(path: Path, is_ours: Callable[[bytes], object]) -> bool:
    size = path.stat().st_size
    try:
        return size == 0 or (size <= MAX_RESULT_BYTES and bool(is_ours(path.read_bytes())))
    except (ValueError, RecursionError):
        return False
