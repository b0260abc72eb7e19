"""Writing `report.html`, with its tables and plots beside it."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from pandemic_agents.suites.report.exhibits import PLOTS, TABLES, Exhibits
from pandemic_agents.suites.report.page import report_page
from pandemic_agents.suites.results import Results
from pandemic_env.formats.files import write_atomically

# A line for each table and plot of the last report, with its SHA-256 and its path.
WRITTEN: Final = ".written"


def write_report(results: Results, folder: Path, replays: Path, pdf: bool) -> list[str]:
    """Replace the last report. Returns a warning for each file of the user's that was in the way.

    A paper may include the last report's PDFs, so a folder that has some gets them again.
    """
    earlier = _unchanged_files(folder)
    exhibits = Exhibits(pdf or any(path.endswith(".pdf") for path in earlier))
    page = report_page(results, replays, exhibits)
    write_atomically(folder / "report.html", page.encode(errors="replace"))

    files, warnings = {}, []
    for usual, content in exhibits.files.items():
        path = usual
        while path not in earlier and _holds_other_than(folder / path, content):
            path = ".new.".join(path.rsplit(".", 1))
        files[path] = content
        if path != usual:
            warnings.append(f"your own {folder / usual} is kept, and the report's is {path}")

    lines = [_line(*each) for each in files.items()]
    _record(folder, [*earlier.values(), *lines])  # After a stop, a file may be either report's.
    for name in (TABLES, PLOTS):
        (folder / name).mkdir(exist_ok=True)
    for path, content in files.items():
        write_atomically(folder / path, content)
    for path in earlier.keys() - files.keys():
        (folder / path).unlink(missing_ok=True)
    _record(folder, lines)
    return warnings


def _unchanged_files(folder: Path) -> dict[str, bytes]:
    """The last report's tables and plots that are as it wrote them, each with its line."""
    if not (folder / WRITTEN).is_file():
        return {}
    written = set((folder / WRITTEN).read_bytes().splitlines())
    listed = {line.partition(b"  ")[2].decode(errors="replace") for line in written}
    files = (file for name in (TABLES, PLOTS) for file in folder.glob(f"{name}/*"))
    paths = (file.relative_to(folder).as_posix() for file in files if file.is_file())
    lines = {path: _line(path, (folder / path).read_bytes()) for path in paths if path in listed}
    return {path: line for path, line in lines.items() if line in written}


def _holds_other_than(file: Path, content: bytes) -> bool:
    return file.read_bytes() != content if file.is_file() else file.exists()


def _record(folder: Path, lines: Iterable[bytes]) -> None:
    write_atomically(folder / WRITTEN, b"".join(line + b"\n" for line in lines))


def _line(path: str, content: bytes) -> bytes:
    return f"{hashlib.sha256(content).hexdigest()}  {path}".encode()
