"""What a run shows of itself: a progress bar, TensorBoard scalars and the learning curve."""

from collections.abc import Mapping
from pathlib import Path
from types import TracebackType
from typing import Self

from rich.progress import Progress
from torch.utils.tensorboard import SummaryWriter

from pandemic_agents.checkpoints.record import Outcome, PhaseName, Record, Validation
from pandemic_agents.evaluation.report import rate_cell
from pandemic_agents.output.console import ERR, OUT
from pandemic_agents.training.charts import TITLES, draw_curve
from pandemic_env.formats.files import write_atomically


class Monitor:
    def __init__(self, folder: Path, record: Record) -> None:
        self._folder = folder
        self._record = record
        self._bar = Progress(
            console=ERR, transient=True, disable=not ERR.is_terminal, speed_estimate_period=600
        )
        self._task = self._bar.add_task("Training", total=100)
        # A killed run may have logged past its checkpoint: `purge_step` hides those points.
        self._board = SummaryWriter(folder / "tensorboard", purge_step=record.samples + 1)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self._bar.stop()
        self._board.close()

    def begin(self, phase: PhaseName, fraction: float) -> None:
        self._bar.reset(self._task, description=TITLES[phase], completed=round(100 * fraction))

    def advance(self, phase: PhaseName, fraction: float, scalars: Mapping[str, float]) -> None:
        self._bar.update(self._task, completed=100 * fraction)
        self._log(phase, scalars)

    def validated(self, point: Validation) -> None:
        rate = point.wins / point.games
        scalars = {"win_rate": rate, "return": point.mean_return, "cures": point.mean_cures}
        scalars |= {f"win_rate/{side}": own.wins / own.games for side, own in point.sides.items()}
        if point.samples == self._record.samples:  # It is not of an earlier, kept network.
            self._log("validation", scalars)
        title = TITLES[point.phase] if point.samples else "Start"
        _print(
            f"{point.seconds:4.0f} s  {title:9} {point.samples:>10,} samples  "
            f"wins {rate_cell(point.wins, point.games)}, {point.mean_cures:.2f} cures"
        )
        for side, outcome in point.sides.items():
            show_side(side, outcome)
        if self._record.samples:
            write_atomically(self._folder / "curve.png", draw_curve(self._record))

    def _log(self, group: str, scalars: Mapping[str, float]) -> None:
        for name, value in scalars.items():
            self._board.add_scalar(f"{group}/{name}", value, self._record.samples)


def show_side(side: str, outcome: Outcome) -> None:
    """One side's line, under or beside that of a validation."""
    _print(f"{'':8}{side:28}  wins {rate_cell(outcome.wins, outcome.games)}")


def _print(line: str) -> None:
    (ERR if ERR.is_terminal else OUT).print(line)
