"""What mypyc compiles, and whether the compiled modules on disk may be used.

The build runs this file without importing the package, so it needs only the standard library.
"""

import hashlib
import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from importlib.machinery import EXTENSION_SUFFIXES, FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

COMPILED_SOURCES = {
    "pandemic_env": (
        "core/*.py",
        "board/data/*.py",
        "board/rules/**/*.py",
        "board/views/*.py",
        "board/audit/*.py",
        "board/rulebook.py",
        "dice/data/*.py",
        "dice/rules/*.py",
        "dice/views/*.py",
        "dice/rulebook.py",
        "engine/game.py",
        "engine/origin.py",
        "engine/playable.py",
        "engine/rulebook.py",
        "engine/batched_games.py",
        "engine/view.py",
        "search/**/*.py",
    ),
    "pandemic_agents": (
        "heuristic/*.py",
        "dice_heuristic/*.py",
        "planner/beliefs.py",
        "planner/board.py",
        "planner/convention.py",
        "planner/dice.py",
        "planner/features/*.py",
        "planner/plans.py",
        "planner/ranking.py",
        "planner/rollouts.py",
    ),
}
GROUP = "pandemic_env._native"
LIBRARY = f"_native__mypyc{EXTENSION_SUFFIXES[0]}"
STAMP = f"{LIBRARY}.stamp"

# Worker processes inherit this variable, so that a run warns once and not once for each worker.
_WARNED = "PANDEMIC_BUILD_WARNED"


def sources(package: str, folder: Path) -> list[Path]:
    """The files of a package that are compiled."""
    found = {path for pattern in COMPILED_SOURCES[package] for path in folder.glob(pattern)}
    return sorted(path for path in found if path.name != "__init__.py")


def modules(folders: Mapping[str, Path]) -> dict[str, Path]:
    """The compiled files of these packages, each under the name by which it is imported."""
    return {
        ".".join([package, *path.relative_to(folder).with_suffix("").parts]): path
        for package, folder in folders.items()
        for path in sources(package, folder)
    }


def stamps(folders: Mapping[str, Path]) -> dict[str, str]:
    """For each package, a hash of its compiled sources and those of the packages before it.

    The build stores these hashes. One that no longer matches shows that the build is out of date.
    """
    digest = hashlib.sha256()
    result = {}
    for package, folder in folders.items():
        for path in sources(package, folder):
            digest.update(path.relative_to(folder).as_posix().encode() + b"\0")
            digest.update(path.read_bytes() + b"\0")
            result[package] = digest.hexdigest()
    return result


def fault(folders: Mapping[str, Path]) -> str | None:
    """Why the build in these package folders cannot be used, or None if it can."""
    for package, stamp in stamps(folders).items():
        folder = folders[package]
        if not ((folders["pandemic_env"] / LIBRARY).exists() and (folder / STAMP).exists()):
            return f"{package} has not been compiled for this Python"
        if (folder / STAMP).read_text() != stamp:
            return f"the compiled build of {package} is older than its sources"
    return None


class SourceFinder:
    """Imports our modules from their sources, where Python would prefer a compiled file."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not path or name.partition(".")[0] not in COMPILED_SOURCES:
            return None
        return FileFinder(path[0], (SourceFileLoader, [".py"])).find_spec(name)


def choose_engine() -> bool:
    """Choose the compiled modules or the sources, and return True for the compiled ones.

    This must run before any compiled module is imported.
    """
    if os.environ.get("PANDEMIC_INTERPRETED", "") in ("", "0"):
        reason = fault(_installed_folders())
        if reason is None:
            return True
        _warn_once(reason)
    sys.meta_path.insert(0, SourceFinder())
    return False


def _installed_folders() -> dict[str, Path]:
    specs = {package: find_spec(package) for package in COMPILED_SOURCES}
    return {
        package: Path(next(iter(spec.submodule_search_locations)))
        for package, spec in specs.items()
        if spec and spec.submodule_search_locations
    }


def _warn_once(reason: str) -> None:
    if _WARNED not in os.environ:
        os.environ[_WARNED] = "1"
        warnings.warn(
            f"pandemic-env is running interpreted, and much more slowly: {reason}. "
            "With a C compiler, run `make build` in the checkout or install the package again. "
            "PANDEMIC_INTERPRETED=1 chooses the sources without this message.",
            RuntimeWarning,
            stacklevel=3,
        )
