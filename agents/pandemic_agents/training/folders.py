"""Choosing a run's folder, and taking it for a new run."""

import glob
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from pandemic_agents.checkpoints.record import (
    DRAFT_FILE,
    LEAGUE_FILE,
    RECORD_FILE,
    SEEDS_FILE,
    tensors_named_by,
)
from pandemic_agents.errors import RunError
from pandemic_agents.output.folders import locked, require_unused

RUNS: Final = Path("runs")
RECORD_FILES: Final = (RECORD_FILE, LEAGUE_FILE, SEEDS_FILE)


def unused_folder(name: str) -> Path:
    """`runs/NAME`, or if that is taken `runs/NAME-2`, and so on."""
    later = (RUNS / f"{name}-{number}" for number in itertools.count(2))
    return next(path for path in itertools.chain([RUNS / name], later) if not path.exists())


def has_run(folder: Path) -> bool:
    """Whether a run, a league or a set of seeds has been saved there."""
    return any((folder / name).is_file() for name in RECORD_FILES)


def require_no_run(folder: Path) -> None:
    """Refuse a folder with files in it, except those of a first checkpoint that was cut short."""
    advice = "continue its run with --resume, or " * has_run(folder)
    advice += "give --out a new or empty folder"
    require_unused(folder, advice, tensors_named_by(folder / DRAFT_FILE))


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make and lock a new run's folder, unless another command has taken it meanwhile."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        require_no_run(folder)
        yield


def latest_folder(name: str | None) -> Path:
    """The run under `runs/` that was saved last, among those of the config `name` if given."""
    patterns = [glob.escape(name), f"{glob.escape(name)}-[0-9]*"] if name else ["*"]
    files = itertools.product(patterns, RECORD_FILES)
    saved = [path for pattern, file in files for path in RUNS.glob(f"{pattern}/{file}")]
    if not saved:
        raise RunError(f"there is no run to resume in {RUNS}/: name its folder with --out")
    return max(saved, key=lambda path: path.stat().st_mtime_ns).parent
