"""The report's charts of training seeds: performance profiles and learning curves."""

from collections.abc import Sequence
from typing import Final

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, PercentFormatter

from pandemic_agents.suites.aggregates import Aggregate
from pandemic_agents.suites.report.charts import WIDTH, colour_of, label
from pandemic_agents.suites.training import LearningCurve

DASHES: Final = ("-", "--", "-.", ":")


def profiles(aggregate: Aggregate, agents: Sequence[str]) -> Figure:
    figure, axes = _with_legend(list(aggregate.profiles), agents)
    for agent, band in aggregate.profiles.items():
        colour = colour_of(agent, agents)
        axes.step(band.x, band.y, where="post", color=colour, ls=_dashes(agent, agents))
        axes.fill_between(band.x, band.low, band.high, step="post", color=colour, alpha=0.1, lw=0)
    axes.set(xlabel="Win rate", ylabel="Seeds and scenarios above that win rate")
    axes.set(xlim=(0, 1), ylim=(-0.02, 1.02))
    axes.xaxis.set_major_formatter(PercentFormatter(1.0))
    return figure


def learning(curves: Sequence[LearningCurve], agents: Sequence[str], by_time: bool) -> Figure:
    """Curves of the same validation games, against samples or, if `by_time`, CPU minutes."""
    figure, axes = _with_legend([curve.agent for curve in curves], agents)
    unit = 60 if by_time else 1
    for curve in curves:
        colour, dashes = colour_of(curve.agent, agents), _dashes(curve.agent, agents)
        band = curve.by_cpu_seconds if by_time else curve.by_samples
        faint = 0.45 if band and len(band.x) > 1 else 1
        for run in curve.seeds.values():
            if spent := run.cpu_seconds if by_time else run.samples:
                x = [each / unit for each in spent]
                axes.plot(x, run.win_rates, ".", ls=dashes, color=colour, alpha=faint, lw=0.9, ms=4)
        if band:
            x = [each / unit for each in band.x]
            axes.plot(x, band.y, color=colour, ls=dashes, lw=2)
            axes.fill_between(x, band.low, band.high, color=colour, alpha=0.15, lw=0)
    axes.set(xlabel="CPU minutes" if by_time else "Samples", ylabel="Validation games won")
    if not by_time:
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.update_datalim([(0, 0), (0, 0.05)])
    axes.autoscale_view()
    return figure


def _dashes(agent: str, agents: Sequence[str]) -> str:
    """So that lines can be told apart in grey print too."""
    return DASHES[agents.index(agent) % len(DASHES)]


def _with_legend(shown: Sequence[str], agents: Sequence[str]) -> tuple[Figure, Axes]:
    rows = (len(shown) + 1) // 2
    figure = Figure(figsize=(WIDTH / 2, 3.2 + 0.2 * rows), layout="constrained")
    axes = figure.subplots()
    lines = [Line2D([], [], color=colour_of(a, agents), ls=_dashes(a, agents)) for a in shown]
    names = [label(agent, 28) for agent in shown]
    figure.legend(lines, names, loc="outside upper center", ncols=2, frameon=False)
    axes.yaxis.set_major_formatter(PercentFormatter(1.0))
    axes.grid(color="#e4e4e4")
    return figure, axes
