"""A run's learning curve, and a league's strength by generation."""

import io
from collections.abc import Mapping, Sequence
from typing import Final

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pandemic_agents.checkpoints.record import LeagueRecord, PhaseName, Record, Strength, Validation
from pandemic_agents.evaluation.intervals import wilson_interval

TITLES: Final[Mapping[PhaseName, str]] = {"imitation": "Imitation", "ppo": "PPO"}


def draw_curve(record: Record) -> bytes:
    """A PNG of the validation games' wins and cures against training time."""
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    wins, cures = figure.subplots(1, 2, sharex=True)
    # A kept network that plays new validation games goes back to the moment that it is from.
    curve = sorted(record.curve, key=lambda point: point.seconds)
    for (phase, title), marker in zip(TITLES.items(), "os", strict=True):
        if points := [point for point in curve if point.phase == phase]:
            minutes = [point.seconds / 60 for point in points]
            plot_wins(wins, minutes, points, marker, title)
            cures.plot(minutes, [point.mean_cures for point in points], marker=marker)
    if best := record.best:
        wins.plot(best.seconds / 60, best.wins / best.games, "k*", ms=13, zorder=3, label="Kept")
    wins.set_title(f"Validation games won by {' and '.join(record.config.network_sides)}")
    wins.legend()
    cures.set_title("Cures a game")
    for axes in (wins, cures):
        axes.update_datalim([(0, 0)])
        axes.set_xlabel("Minutes")
    return as_png(figure)


def draw_strengths(record: LeagueRecord) -> bytes:
    """A PNG of each side's wins against the fixed opponent, by generation."""
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    sides = dict.fromkeys(each.side for each in record.strengths)
    for side, marker in zip(sides, "os^D", strict=False):
        points = [each for each in record.strengths if each.side == side]
        plot_wins(axes, [each.generation for each in points], points, marker, side)
    axes.set_title("Games won against the fixed opponent")
    axes.set_xlabel("Generation")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.update_datalim([(0, 0)])
    axes.legend()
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
