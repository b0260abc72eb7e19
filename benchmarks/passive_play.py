"""Compares how long players who always pass survive with an independent model's figures.

No Event is played and nobody is the Quarantine Specialist, so only set-up, Epidemics, outbreaks
and the ways to lose bear on the result.
"""

from itertools import product
from math import sqrt

import numpy as np
import typer
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track
from rich.table import Table

from pandemic_env import Game, layout
from pandemic_env.board.options import resolve
from pandemic_env.options.seeds import game_seed

# By Epidemics: the model's mean and standard deviation over 2 million games, with 2 or 4 players.
REFERENCE = {4: (9.563, 3.12), 5: (8.101, 2.52), 6: (7.592, 2.33)}
REFERENCE_GAMES = 2_000_000
ROLES = ["medic", "scientist", "researcher", "dispatcher"]


def losing_turns(players: int, epidemics: int, games: int, seed: int) -> NDArray[np.int64]:
    options = resolve(players=players, epidemics=epidemics, roles=ROLES[:players])
    # Each row gets its own seeds, since 2 and 4 players would otherwise get the same decks.
    first = game_seed("evaluation", seed, games * (10 * players + epidemics))
    return np.array([_lose(Game.start(options, first + index)) for index in range(games)])


def _lose(game: Game) -> int:
    # The lowest legal id is `pass`, or at the hand limit a discard: both come before the Events.
    while actions := game.legal_actions():
        assert actions[0] not in layout().blocks["event"]
        game.apply(actions[0])
    return game.turns


def main(
    games: int = typer.Option(200_000, min=2, help="Games for each row."), seed: int = 0
) -> None:
    table = Table("Players", "Epidemics", "Mean turn", "sd", "Model", "Model's sd", "z")
    for players, epidemics in track(list(product([2, 4], REFERENCE)), transient=True):
        turns = losing_turns(players, epidemics, games, seed)
        mean, deviation = REFERENCE[epidemics]
        z = (turns.mean() - mean) / (deviation * sqrt(1 / games + 1 / REFERENCE_GAMES))
        cells = [players, epidemics, f"{turns.mean():.3f}", f"{turns.std():.2f}", mean, deviation]
        table.add_row(*map(str, cells), f"{z:+.1f}")
    Console().print(table)


if __name__ == "__main__":
    typer.run(main)
