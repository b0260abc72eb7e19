"""Trains a value network of the planner. docs/design/planner.md has the commands for ours.

python tools/learn_values.py --game board --out values.npz

Each round plays training deals of many set-ups. The network is then fitted to the TD(lambda)
returns of the position at the end of each turn's actions. By default the heuristic plays alone.
`--ranked` makes it expert iteration: the latest network chooses among the heuristic's plans, so
that play and values improve in turn. With `--searched`, the network also learns from plans that
were not chosen. It needs the `train` extra.
"""

import random
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer

from pandemic_agents.distributed.workers import spread
from pandemic_agents.output.scripts import check_output
from pandemic_agents.planner.values import HEADS, Values, game_of, shipped_values
from pandemic_env.formats.files import write_atomically
from value_learning.games import GAMES_PER_SET_UP, SLOW_RULES, Player, play
from value_learning.learner import Learner
from value_learning.network import ValueNetwork
from value_learning.positions import joined
from value_learning.set_ups import SET_UPS


def shapes(values: Values) -> list[tuple[int, ...]]:
    return [np.shape(layer) for part in (values, *values.sets) for layer in part.layers]


def holds_values(game: str, content: bytes) -> bool:
    """Whether a file holds a value network for that game, with an output for each head."""
    values = Values.from_bytes(content)
    fits = game_of(values) == game_of(shipped_values(game))
    return fits and len(values.layers) > 1 and len(values.layers[-1]) == len(HEADS)


def read_start(game: str, start: Path) -> Values:
    """The network to go on from, which must have the sizes of the one that this tool trains."""
    try:
        values = Values.from_bytes(start.read_bytes())
    except ValueError as error:
        raise typer.BadParameter(f"{start}: {error}", param_hint="--start") from error
    sample = torch.from_numpy(play(game, Player(), 0, range(1)).features)
    if shapes(values) != (wanted := shapes(ValueNetwork(game, sample).values())):
        problem = f"{start} has layers of other sizes, {shapes(values)}, than {game} has: {wanted}"
        raise typer.BadParameter(problem, param_hint="--start")
    return values


def main(
    out: Annotated[Path, typer.Option(help="Where to write the values, after each round.")],
    game: Annotated[str, typer.Option(help=f"One of {', '.join(SET_UPS)}.")] = "board",
    games: Annotated[int, typer.Option(min=GAMES_PER_SET_UP, help="Games in all.")] = 80_000,
    games_per_round: Annotated[int, typer.Option(min=GAMES_PER_SET_UP)] = 4000,
    width: Annotated[
        int,
        typer.Option(
            min=1, help=f"The width of the beam. It stays 2 in: {', '.join(sorted(SLOW_RULES))}."
        ),
    ] = 2,
    ranked: Annotated[
        int,
        typer.Option(
            min=1,
            help="How many of the beam's plans the network chooses among. It applies to the "
            "cooperative and solo board game with open hands.",
        ),
    ] = 1,
    searched: Annotated[
        int,
        typer.Option(
            min=0,
            max=GAMES_PER_SET_UP,
            help=f"How many games in {GAMES_PER_SET_UP} play out several plans at each decision.",
        ),
    ] = 0,
    epochs: Annotated[
        int, typer.Option(min=1, help="How many kept rounds to train on after each new one.")
    ] = 3,
    kept: Annotated[int, typer.Option(min=1, help="The most rounds to keep in memory.")] = 10,
    learning_rate: Annotated[float, typer.Option(min=0, help="It falls linearly to 0.")] = 2e-3,
    weight_decay: Annotated[float, typer.Option(min=0)] = 0.1,
    start: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Values to go on from, with a new --seed."),
    ] = None,
    workers: Annotated[int, typer.Option(min=1)] = 2,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Play a round of games, fit the network and save it, and repeat."""
    if game not in SET_UPS:
        raise typer.BadParameter(f"the choices are {', '.join(SET_UPS)}, not {game}")
    check_output(out, "--out", f"a file of {game} values", partial(holds_values, game))
    values, learner = start and read_start(game, start), None
    random.seed(seed)
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    rounds = parts_of(range(games), games_per_round)
    rates = np.linspace(learning_rate, 0, len(rounds) * epochs, endpoint=False).reshape(-1, epochs)

    def begin(numbers: range):
        jobs = parts_of(numbers, GAMES_PER_SET_UP)
        return spread(
            partial(play, game, Player(values, width, ranked, searched), seed), jobs, workers
        )

    playing = begin(rounds[0])
    for index, numbers in enumerate(rounds):
        # The workers go on to the next round while the network is fitted to this one.
        played, playing = playing, begin(rounds[index + 1]) if numbers.stop < games else None
        positions = joined(played)
        learner = learner or Learner(game, positions, values, kept)
        error = learner.add(positions)
        learner.fit(rates[index].tolist(), weight_decay)
        values = learner.values()
        write_atomically(out, values.to_bytes())
        print(
            f"{numbers.stop:,} games, {len(positions.wins):,} positions: TD error {error:.4f}",
            flush=True,
        )


def parts_of(numbers: range, size: int) -> list[range]:
    return [numbers[at : at + size] for at in range(0, len(numbers), size)]


if __name__ == "__main__":
    typer.run(main)
