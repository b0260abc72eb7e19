"""Plots the planner's win rate at several budgets, on the same deals.

python benchmarks/planner_budget.py --out docs/images/planner-budget.png
"""

import time
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Annotated, Final, NamedTuple

import typer
from matplotlib.figure import Figure

from pandemic_agents import evaluate, summarise
from pandemic_agents.evaluation.report import rate_cell
from pandemic_agents.output.markdown import print_header, print_row
from pandemic_agents.output.scripts import check_output
from pandemic_agents.training.charts import plot_wins
from pandemic_env.formats.files import write_atomically

BUDGETS: Final = (500, 3000, 75_000)
# Stored in the PNG, so that this script overwrites only its own plots.
TITLE: Final = "The planner's wins against its budget, from pandemic-env"


class Tally(NamedTuple):
    games: int
    wins: int


def play(agent: str, preset: str, games: int, seed: int) -> Tally:
    began = time.process_time()
    wins = summarise(evaluate(agent, preset, games=games, seed=seed)).wins
    print_row(agent, rate_cell(wins, games), f"{(time.process_time() - began) / games:.2f}")
    return Tally(games, wins)


def draw(preset: str, planner: Mapping[int, Tally], heuristic: Tally) -> bytes:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    plot_wins(axes, list(planner), list(planner.values()), "o", "planner, with 95% intervals")
    axes.axhline(heuristic.wins / heuristic.games, color="grey", linestyle="--", label="heuristic")
    axes.set(xscale="log", xlabel="Nodes for a decision")
    axes.set_xticks(list(planner), [f"{nodes:,}" for nodes in planner])
    axes.set_title(f"Wins of {heuristic.games:,} {preset} games")
    axes.legend()
    figure.savefig(picture := BytesIO(), format="png", dpi=120, metadata={"Title": TITLE})
    return picture.getvalue()


def is_plot(content: bytes) -> bool:
    return content.startswith(b"\x89PNG") and TITLE.encode() in content


def main(
    out: Annotated[Path, typer.Option(help="The PNG to write.")],
    preset: str = "standard",
    games: Annotated[int, typer.Option(min=1)] = 400,
    seed: int = 0,
) -> None:
    """Print a row for each budget, and plot them."""
    check_output(out, "--out", "a plot of the planner's budget", is_plot)
    print_header("Agent", "Wins", "CPU seconds a game")
    heuristic = play("heuristic", preset, games, seed)
    planner = {nodes: play(f"planner@{nodes}", preset, games, seed) for nodes in BUDGETS}
    write_atomically(out, draw(preset, planner, heuristic))


if __name__ == "__main__":
    typer.run(main)
