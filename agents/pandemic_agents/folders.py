"""Folders that a command writes: none is overwritten unasked, or written by two at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout

from pandemic_agents.errors import RunError

# Hidden files, and what a kill leaves of a first checkpoint.
DEBRIS: Final = (".*", "tensors-*.safetensors")


def require_unused(folder: Path, advice: str = "choose another --out") -> None:
    kept = (path for path in folder.glob("*") if not any(map(path.match, DEBRIS)))
    if folder.is_file() or any(kept):
        raise RunError(f"{folder} is in use: {advice}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system lifts the lock when the process ends, however it ends."""
    try:
        held = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout:
        raise RunError(f"another command is writing to {folder}") from None
    with held:
        yield
