"""How the time and memory of a suite's report grow with its games.

python benchmarks/report_scaling.py [--games N]

Two policies that lose quickly play the games once, as the training seeds of one agent, so that the
report has its figures over seeds as well as its ratings. A new process then reads them back and
writes the report.
"""

import resource
import tempfile
import time
from pathlib import Path
from typing import Annotated, Final

import typer

from memory import in_new_process
from pandemic_agents.output.markdown import print_header, print_row
from pandemic_agents.suites.plan import Plan
from pandemic_agents.suites.run import SuiteRun
from pandemic_agents.suites.suite import load_suite
from pandemic_env import View

SUITE: Final = """
scenarios: [introductory, {preset: bioterrorist, players: 3, compare_with: introductory}]
"""
MATCHUPS: Final = 8  # For each seed: alone, against itself, and on each side against `random`.


def first(view: View) -> int:
    return view.legal_actions()[0]


def last(view: View) -> int:
    return view.legal_actions()[-1]


def open_run(folder: Path, games: int) -> SuiteRun:
    suite = load_suite(folder / "suite.yaml", games // MATCHUPS)
    return SuiteRun(
        Plan(suite, {"ours": ["report_scaling:first", "report_scaling:last"]}), folder / "out"
    )


def cost_of_report(job: tuple[Path, int]) -> tuple[float, float]:
    """CPU seconds, and the process's peak resident megabytes."""
    began = time.process_time()
    open_run(*job).report()
    return time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def play(job: tuple[Path, int]) -> None:
    open_run(*job).play(workers=1)


def main(games: Annotated[int, typer.Option(min=800)] = 100_000) -> None:
    """Print a row for a hundredth, a tenth, half and all of the games."""
    print_header("Games", "CPU seconds", "Peak MB", "report.html, KB")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "suite.yaml").write_text(SUITE)
        for count in (games // 100, games // 10, games // 2, games):
            in_new_process(play, (folder, count))
            seconds, peak = in_new_process(cost_of_report, (folder, count))
            size = (folder / "out/report.html").stat().st_size / 1024
            print_row(f"{count:,}", f"{seconds:.1f}", f"{peak:.0f}", f"{size:.0f}")


if __name__ == "__main__":
    typer.run(main)
