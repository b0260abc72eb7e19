"""The folder of a run for which none is named."""

import itertools
from pathlib import Path
from typing import Final

from pandemic_agents.checkpoints.record import LEAGUE_FILE, RECORD_FILE
from pandemic_agents.errors import RunError

RUNS: Final = Path("runs")


def unused_folder(name: str) -> Path:
    """`runs/NAME`, or if that is taken `runs/NAME-2`, and so on."""
    later = (RUNS / f"{name}-{number}" for number in itertools.count(2))
    return next(path for path in itertools.chain([RUNS / name], later) if not path.exists())


def latest_folder(name: str | None) -> Path:
    """The run under `runs/` that was saved last, among those of the config `name` if given."""
    patterns = [name, f"{name}-[0-9]*"] if name else ["*"]
    files = itertools.product(patterns, (RECORD_FILE, LEAGUE_FILE))
    saved = [path for pattern, file in files for path in RUNS.glob(f"{pattern}/{file}")]
    if not saved:
        raise RunError(f"there is no run to resume in {RUNS}/: name its folder with --out")
    return max(saved, key=lambda path: path.stat().st_mtime_ns).parent
