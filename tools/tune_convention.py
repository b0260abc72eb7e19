"""Tunes the planner's convention for private hands by CMA-ES, on one core and on training seeds.

python tools/tune_convention.py --out agents/pandemic_agents/planner/convention.json

The planner's rollout policy plays the games, starting from the shipped weights.
"""

import time
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated

import cma
import numpy as np
import typer

from pandemic_agents.output.scripts import check_output
from pandemic_agents.planner.board import BoardRollouts
from pandemic_agents.planner.convention import PRIVATE_WEIGHTS
from pandemic_agents.planner.policy import HEURISTIC_ROLLOUTS
from pandemic_env import Game
from pandemic_env.formats.files import write_json
from pandemic_env.options.seeds import game_seed
from tune_heuristic import holds_weights, scaled

CURE_CREDIT = 0.2  # lets near misses count, which lowers the noise
WHOLE_GAME = 1000  # turns
# For each number of players, the deals that every candidate of a generation plays.
DEALS = {2: 18, 3: 3}


def scores(weights: dict[str, float], games: list[Game]) -> list[float]:
    """The fitness of these weights in each game. All the games have the same options."""
    views = [game.view(game.agent) for game in games]
    rollouts, results = BoardRollouts(views[0], None, 1, HEURISTIC_ROLLOUTS.width, 1, weights), []
    for game, view in zip(games, views, strict=True):
        rollouts.world.deal(view, game.seed)
        rollouts.play_turns(WHOLE_GAME)
        end = rollouts.world.state
        results.append(end.has_won(0) + CURE_CREDIT * sum(each.is_cured for each in end.diseases))
    return results


def deal(players: int, seed: int, numbers: range) -> list[Game]:
    seeds = (game_seed("training", seed, number) for number in numbers)
    return [Game.new("introductory", players=players, hands="private", seed=each) for each in seeds]


def main(
    out: Annotated[Path, typer.Option(help="Where to write the weights, after each generation.")],
    minutes: Annotated[float, typer.Option(min=0, help="CPU time to spend.")] = 10,
    population: Annotated[int, typer.Option(min=4)] = 48,
    spread: Annotated[
        float,
        typer.Option(min=0.01, help="The initial standard deviation of the weights' logarithms."),
    ] = 0.4,
    seed: int = 0,
) -> None:
    """Tune from the shipped weights. All candidates of a generation play the same deals."""
    start = dict(PRIVATE_WEIGHTS)
    check_output(out, "--out", "a file of these weights", partial(holds_weights, list(start)))
    settings = {"popsize": population, "seed": seed + 1, "CMA_diagonal": True, "verbose": -9}
    search = cma.CMAEvolutionStrategy(np.zeros(len(start)), spread, settings)
    deadline = time.process_time() + 60 * minutes
    while time.process_time() < deadline:
        number = search.countiter
        sets = [deal(key, seed, range(number * n, (number + 1) * n)) for key, n in DEALS.items()]
        candidates = search.ask()
        fitnesses = [
            fmean(score for games in sets for score in scores(scaled(start, candidate), games))
            for candidate in candidates
        ]
        search.tell(candidates, [-value for value in fitnesses])
        write_json(out, scaled(start, search.mean))
        print(f"generation {search.countiter}: mean fitness {fmean(fitnesses):.3f}", flush=True)


if __name__ == "__main__":
    typer.run(main)
