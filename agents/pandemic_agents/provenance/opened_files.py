"""The user's files that a policy opens, as Python's audit events report them.

Native code that opens a file itself raises no such event, and so is not seen.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any, Final

from pandemic_agents.provenance.user_code import is_users_file

MISSING: Final = "missing"
CHANGED_IN_PLAY: Final = "changed in play"
SYSTEM_FOLDERS: Final = ("/proc/", "/sys/", "/dev/")
# A file that is opened as "r+", which is how NumPy maps one by default, counts as read.
WRITING: Final = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND

# A file's inode, size and time of change, or None if there is no such file.
Stamp = tuple[int, int, int] | None

_watching: list["OpenedFiles"] = []


class OpenedFiles:
    """Collects the names of files. One in the working directory is named relative to it."""

    def __init__(self) -> None:
        self.read: dict[str, Stamp] = {}
        self.written: set[str] = set()
        self._digested: set[str] = set()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Note each file that any thread opens within the block."""
        _add_audit_hook()
        _watching.append(self)
        try:
            yield
        finally:
            _watching.remove(self)

    def new_digests(self) -> dict[str, str]:
        """The digests of the files that were only read, and that no earlier call has given."""
        new = self.read.keys() - self.written - self._digested
        self._digested |= new
        return {
            name: digest_of_file(name) if _stamp(name) == self.read[name] else CHANGED_IN_PLAY
            for name in sorted(new)
        }

    def note(self, file: str, is_written: bool) -> None:
        path = Path(os.path.abspath(file))  # noqa: PTH100  A link may later point elsewhere.
        if path.parent.name == "__pycache__":
            path, is_written = Path(source_from_cache(str(path))), False
        if str(path).startswith(SYSTEM_FOLDERS) or not is_users_file(str(path)):
            return
        name = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
        name.encode()  # A name that is not valid Unicode can't be recorded.
        if is_written:
            self.written.add(name)
        elif name not in self.read and (path.is_file() or not path.exists()):
            self.read[name] = _stamp(name)


def digest_of_file(name: str) -> str:
    """A file's SHA-256. Anything but a plain file that can be read counts as missing."""
    with suppress(OSError, ValueError):
        if Path(name).is_file():
            with Path(name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return MISSING


def _stamp(name: str) -> Stamp:
    try:
        status = Path(name).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


@cache
def _add_audit_hook() -> None:
    """A hook can't be removed, so one is added on first use and does nothing between uses."""
    sys.addaudithook(_on_audit_event)


def _on_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    if _watching and event in ("open", "os.rename"):
        file = arguments[0] if event == "open" else arguments[1]
        is_written = event != "open" or bool(arguments[2] & WRITING)
        # A file descriptor has no name, and a bad name is for the policy's own call to report.
        with suppress(TypeError, ValueError, OSError):
            for opened in _watching:
                opened.note(os.fsdecode(file), is_written)
