"""Folders that a command writes: none is overwritten unasked, or written by two at once."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout

from pandemic_agents.errors import RunError

LOCK_FILE: Final = ".lock"


def require_unused(
    folder: Path, advice: str = "choose another --out", leftovers: Collection[Path] = ()
) -> None:
    """Refuse a file, and a folder that holds anything but `leftovers` and hidden files.

    Hidden files, such as .gitignore, are never touched. The exception is our lock, which is empty.
    """
    found = [path for path in folder.glob("*") if path not in leftovers]
    lock = folder / LOCK_FILE
    if (
        folder.is_file()
        or any(not path.name.startswith(".") for path in found)
        or (lock.exists() and lock.stat().st_size > 0)
    ):
        raise RunError(f"{folder} is in use: {advice}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system lifts the lock when the process ends, however it ends."""
    try:
        held = FileLock(folder / LOCK_FILE, timeout=0).acquire()
    except Timeout:
        raise RunError(f"another command is writing to {folder}") from None
    with held:
        yield
