"""Tunes the heuristic's weights by CMA-ES, on one core and on training seeds.

python tools/tune_heuristic.py --out weights.json [--minutes N] [--setup "{players: 3}"]...
"""

import json
import time
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated

import cma
import numpy as np
import typer
from ruamel.yaml import YAML

from pandemic_agents.dice_heuristic import DiceHeuristic
from pandemic_agents.heuristic import Heuristic
from pandemic_agents.output.scripts import check_output
from pandemic_env import Game
from pandemic_env.engine.rulebook import choose_game
from pandemic_env.envs.seating import find_side
from pandemic_env.formats.files import write_json
from pandemic_env.formats.spelling import lookup
from pandemic_env.options.base import Options
from pandemic_env.options.seeds import game_seed
from pandemic_env.policies import Policy

# Set-ups that are lost often enough for a better weight to show.
SETUPS = [
    "{preset: standard, players: 2}",
    "{preset: heroic, players: 2}",
    "{preset: standard, players: 3}",
    "{preset: introductory, players: 4}",
]
CURE_CREDIT = 0.1  # lets near misses count, which lowers the noise
SHIPPED = Heuristic()


def read_setup(text: str) -> Options:
    rules, options = choose_game(YAML(typ="safe").load(text))
    return rules.resolve(options.pop("preset", None), options, None)


def fitness(policy: Policy, side: str, options: Options, seed: int) -> float:
    """The fitness of a policy in one game. The other sides play with the shipped weights."""
    game, side = Game.start(options, seed), find_side(options, side)
    while game.agent is not None:
        game.apply((policy if game.side == side else SHIPPED)(game.view(game.agent)))
    credit = CURE_CREDIT * game.result.cures
    return (side in game.result.winning_sides) + (-credit if side == "bioterrorist" else credit)


def scaled(weights: dict[str, float], logarithms: np.ndarray) -> dict[str, float]:
    factors = zip(weights.items(), np.exp(logarithms), strict=True)
    return {name: float(f"{weight * factor:.3g}") for (name, weight), factor in factors}


def holds_weights(names: list[str], content: bytes) -> bool:
    data = json.loads(content)
    return isinstance(data, dict) and data.keys() == set(names)


def main(
    out: Annotated[Path, typer.Option(help="Where to write the weights, after each generation.")],
    setup: Annotated[list[str], typer.Option(help="Options, as a YAML mapping.")] = SETUPS,
    weight: Annotated[list[str] | None, typer.Option(help="Tune only these weights.")] = None,
    side: Annotated[str, typer.Option(help="The side whose wins count.")] = "players",
    minutes: Annotated[float, typer.Option(min=0, help="CPU time to spend.")] = 10,
    games: Annotated[int, typer.Option(min=1, help="Games of each set-up for each candidate.")] = 4,
    population: Annotated[int, typer.Option(min=4)] = 48,
    spread: Annotated[
        float,
        typer.Option(min=0.01, help="The initial standard deviation of the weights' logarithms."),
    ] = 0.4,
    width: Annotated[
        int, typer.Option(min=1, help="The beam's width. A narrower one plays more games.")
    ] = 2,
    seed: int = 0,
) -> None:
    """Tune from the shipped weights. All candidates of a generation play the same deals."""
    setups = [read_setup(text) for text in setup] * games
    if len({options.game for options in setups}) > 1:
        raise typer.BadParameter("each game has its own weights, so tune one game at a time")
    agent = DiceHeuristic if setups[0].game == "dice" else Heuristic
    shipped = agent().weights
    for options in setups:
        find_side(options, side)
    names = list(shipped)
    tuned = [names[lookup(name, names, "weight")] for name in weight or names]
    start = {name: shipped[name] for name in tuned}
    check_output(out, "--out", "a file of these weights", partial(holds_weights, names))
    settings = {"popsize": population, "seed": seed + 1, "CMA_diagonal": True, "verbose": -9}
    search = cma.CMAEvolutionStrategy(np.zeros(len(start)), spread, settings)
    deadline = time.process_time() + 60 * minutes
    while time.process_time() < deadline:
        first = search.countiter * len(setups)
        deals = [(o, game_seed("training", seed, first + i)) for i, o in enumerate(setups)]
        candidates = search.ask()
        policies = [agent(scaled(start, candidate), width) for candidate in candidates]
        fitnesses = [fmean(fitness(policy, side, *deal) for deal in deals) for policy in policies]
        search.tell(candidates, [-value for value in fitnesses])
        write_json(out, shipped | scaled(start, search.mean))
        print(f"generation {search.countiter}: mean fitness {fmean(fitnesses):.3f}", flush=True)


if __name__ == "__main__":
    typer.run(main)
