"""Output folders: a command never overwrites one in use, and two never write to the same one."""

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
    """Raise `RunError` unless the folder is new, or holds only `leftovers` and hidden files.

    Hidden files, such as .gitignore, are allowed because no command touches them. The exception is
    the lock file: ours is empty, so one with content belongs to someone else.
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
    """Lock a folder for writing. The system releases the lock even if the process is killed."""
    try:
        held = FileLock(folder / LOCK_FILE, timeout=0).acquire()
    except Timeout:
        raise RunError(f"another command is writing to {folder}") from None
    with held:
        yield
