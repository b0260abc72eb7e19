"""Compares a league's last generation with its first, against opponents that it never trained with.

python benchmarks/league_gain.py runs/league --side players --opponent pretrained
"""

from pathlib import Path
from typing import Annotated

import typer

from pandemic_agents import paired_difference, summarise
from pandemic_agents.checkpoints.record import read_league
from pandemic_agents.evaluation.play import evaluation_seeds, play_games
from pandemic_agents.evaluation.report import difference_cell, rate_cell
from pandemic_agents.output.markdown import print_header, print_row
from pandemic_agents.training.games import match_for
from pandemic_agents.training.league import League


def main(
    folder: Path,
    side: Annotated[str, typer.Option(help="Whose generations to compare.")],
    opponent: Annotated[list[str], typer.Option(help="Who plays the other sides.")],
    games: Annotated[int, typer.Option(min=2)] = 1000,
    seed: int = 0,
    workers: int = 1,
) -> None:
    """Print a row for each opponent. Both generations play the same deals."""
    league = League(folder, read_league(folder).config)
    if (league.config.opponent or "random") in opponent:
        raise typer.BadParameter("the league trained against that opponent")
    if side not in league.sides:
        raise typer.BadParameter(f"the league's sides are {', '.join(league.sides)}")
    ends, seeds = (0, league.config.league.generations), evaluation_seeds(seed, games)
    print_header("Side", "Against", *(f"Generation {end}" for end in ends), "Gain, in points")
    for name in opponent:
        against = league.sides[side].model_copy(update={"opponent": name})
        first, last = (
            list(play_games(match_for(against, league.folder_of(end, side)), seeds, workers))
            for end in ends
        )
        rates = (rate_cell(summarise(rows, side).wins, games) for rows in (first, last))
        print_row(side, name, *rates, difference_cell(paired_difference(last, first, side)))


if __name__ == "__main__":
    typer.run(main)
