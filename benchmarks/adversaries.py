"""Random, heuristic and trained agents on each side of the Bio-Terrorist game, on the same deals.

Train both sides first, with the configs `bioterrorist` and `against_bioterrorist`.
"""

import sys
from itertools import product
from pathlib import Path
from typing import Annotated

import typer
from joblib import cpu_count
from rich.progress import track

from pandemic_agents import GameRow, paired_difference, summarise
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.evaluation.description import describe
from pandemic_agents.evaluation.match import Match
from pandemic_agents.evaluation.play import evaluation_seeds, play_games
from pandemic_agents.evaluation.report import difference_cell, rate_cell
from pandemic_agents.evaluation.summary import NOBODY
from pandemic_agents.output.console import ERR
from pandemic_agents.output.markdown import print_header, print_row
from pandemic_env import PandemicError

KINDS = ("random", "heuristic", "trained")
SIDES = ("players", "bioterrorist")

# The rows of each pairing: the players' kind, then the Bio-Terrorist's.
Results = dict[tuple[str, str], list[GameRow]]


def main(
    players: Annotated[Path, typer.Option(help="The players' run.")] = Path(
        "runs/against_bioterrorist"
    ),
    bioterrorist: Annotated[Path, typer.Option(help="The Bio-Terrorist's run.")] = Path(
        "runs/bioterrorist"
    ),
    games: Annotated[int, typer.Option(min=2, help="Games for each pairing.")] = 1000,
    seed: int = 0,
    workers: int = cpu_count(),
) -> None:
    """Print Markdown tables for the set-up that the players' run was trained on."""
    for folder, side in zip((players, bioterrorist), SIDES, strict=True):
        if (trained_as := read_record(folder).config.side) != side:
            raise PandemicError(f"{folder} was trained as {trained_as}, not {side}")
    setup = read_record(players).config.setup
    seeds = evaluation_seeds(seed, games)
    results: Results = {}
    for team, adversary in track(
        list(product(KINDS, KINDS)), "Playing", console=ERR, transient=True
    ):
        match = Match.arrange(setup, agent(team, players), agent(adversary, bioterrorist))
        results[team, adversary] = list(play_games(match, seeds, workers))
    played = describe(setup.resolve(), setup.position)
    print(f"{games:,} games a row, seed {seed}, {played}. Intervals are 95%.\n")
    print_outcomes(results)
    print()
    print_differences(results)


def agent(kind: str, run: Path) -> str | Path:
    return run if kind == "trained" else kind


def print_outcomes(results: Results) -> None:
    print_header("Players", "Bio-Terrorist", "Players win", "He wins", "All lose", "Failed")
    for pairing, rows in results.items():
        summary = summarise(rows)
        counts = [summary.outcomes.get(winner, 0) for winner in (*SIDES, NOBODY)]
        print_row(*pairing, *(rate_cell(count, len(rows)) for count in counts), summary.failed)


def print_differences(results: Results) -> None:
    print_header("Trained side", "Opponent", "Trained − random, in points", "Beats random")
    for side, opponent in product(SIDES, KINDS):
        trained, random = (
            results[(kind, opponent) if side == "players" else (opponent, kind)]
            for kind in ("trained", "random")
        )
        difference = paired_difference(trained, random, side)
        print_row(side, opponent, difference_cell(difference), "Yes" if difference.beats else "No")


if __name__ == "__main__":
    try:
        typer.run(main)
    except PandemicError as error:
        sys.exit(f"Error: {error}")
