"""Writing `report.html`, with its tables and plots beside it."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Final

from pandemic_agents.suites.report.exhibits import PLOTS, TABLES, Exhibits
from pandemic_agents.suites.report.page import report_page
from pandemic_agents.suites.results import Results
from pandemic_env.formats.files import write_atomically

# A line for each table and plot of the last report, with its SHA-256 and its path.
WRITTEN: Final = ".written"


def write_report(results: Results, folder: Path, replays: Path, pdf: bool) -> None:
    exhibits = Exhibits(pdf)
    page = report_page(results, replays, exhibits)
    write_atomically(folder / "report.html", page.encode(errors="replace"))
    for name in (TABLES, PLOTS):
        (folder / name).mkdir(exist_ok=True)
    _remove_outdated(folder, exhibits)
    for path, content in exhibits.files.items():
        write_atomically(folder / path, content)
    lines = (_line(path, content) + b"\n" for path, content in exhibits.files.items())
    write_atomically(folder / WRITTEN, b"".join(lines))


def _remove_outdated(folder: Path, exhibits: Exhibits) -> None:
    """Remove the last report's files that this one lacks, unless the user has changed them."""
    with suppress(FileNotFoundError):
        written = set((folder / WRITTEN).read_bytes().splitlines())
        outdated = {line.partition(b"  ")[2].decode(errors="replace") for line in written}
        outdated -= exhibits.files.keys()
        for file in [file for name in (TABLES, PLOTS) for file in (folder / name).iterdir()]:
            path = file.relative_to(folder).as_posix()
            if path in outdated and file.is_file() and _line(path, file.read_bytes()) in written:
                file.unlink()


def _line(path: str, content: bytes) -> bytes:
    return f"{hashlib.sha256(content).hexdigest()}  {path}".encode()
