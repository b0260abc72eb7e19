"""What a run shows of itself: a progress bar, TensorBoard scalars and the learning curve."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Final, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from rich.progress import Progress
from torch.utils.tensorboard import SummaryWriter

from pandemic_agents.evaluation.report import ERR, OUT, rate_cell
from pandemic_agents.evaluation.summary import wilson_interval
from pandemic_agents.training.record import PhaseName, Record, Strength, Validation
from pandemic_env.files import write_atomically

TITLES: Final[Mapping[PhaseName, str]] = {"imitation": "Imitation", "ppo": "PPO"}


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
        self._log("validation", scalars)
        (ERR if ERR.is_terminal else OUT).print(
            f"{point.seconds:4.0f} s  {TITLES[point.phase]:9} {point.samples:>10,} samples  "
            f"wins {rate_cell(point.wins, point.games)}, {point.mean_cures:.2f} cures"
        )
        write_atomically(self._folder / "curve.png", draw_curve(self._record))

    def _log(self, group: str, scalars: Mapping[str, float]) -> None:
        for name, value in scalars.items():
            self._board.add_scalar(f"{group}/{name}", value, self._record.samples)


def draw_curve(record: Record) -> bytes:
    """A PNG of the validation games' wins and cures against training time."""
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    wins, cures = figure.subplots(1, 2, sharex=True)
    for (phase, title), marker in zip(TITLES.items(), "os", strict=True):
        if points := [point for point in record.curve if point.phase == phase]:
            minutes = [point.seconds / 60 for point in points]
            plot_wins(wins, minutes, points, marker, title)
            cures.plot(minutes, [point.mean_cures for point in points], marker=marker)
    if best := record.best:
        wins.plot(best.seconds / 60, best.wins / best.games, "k*", ms=13, zorder=3, label="Kept")
    wins.set_title(f"Validation games won by {record.config.side}")
    wins.legend()
    cures.set_title("Cures a game")
    for axes in (wins, cures):
        axes.update_datalim([(0, 0)])
        axes.set_xlabel("Minutes")
    return as_png(figure)


def plot_wins(
    axes: Axes,
    places: Sequence[float],
    points: Sequence[Validation | Strength],
    marker: str,
    label: str,
) -> None:
    """Each point's win rate, with its interval."""
    rates = np.array([point.wins / point.games for point in points])
    bounds = np.array([wilson_interval(point.wins, point.games) for point in points])
    axes.errorbar(places, rates, abs(bounds.T - rates), marker=marker, label=label)
    axes.yaxis.set_major_formatter(PercentFormatter(1.0))


def as_png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=120)
    return picture.getvalue()
