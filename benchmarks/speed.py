"""Random legal play on one core, as ratios to PettingZoo's Connect Four in the same run.

python benchmarks/speed.py [--game NAME] [--preset NAME] [--set OPTION=VALUE]... [--json FILE]

Without `--game`, it times each game that has the preset and the options.
"""

import random
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pettingzoo
import typer
from rich.console import Console
from rich.table import Table
from ruamel.yaml import YAML, YAMLError

import pandemic_env
from pandemic_env.engine.rulebook import GAMES, choose_game
from pandemic_env.files import write_json
from pandemic_env.policies import random_actions

YARDSTICK = "Connect Four, AEC loop"
BATCH_STEPS = 50


@dataclass
class Work:
    """Decisions made, and the games that ended with the turns that they lasted."""

    decisions: int = 0
    games: int = 0
    turns: int = 0


def play_aec(env: Any, seed: int) -> Iterator[Work]:
    """Whole games through `agent_iter`, `last` and `step`, resets and final steps included."""
    choose = random.Random(seed).choice
    env.reset(seed=seed)
    has_turns = hasattr(env.unwrapped, "game")
    while True:
        decisions = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(choose(observation["action_mask"].nonzero()[0].tolist()))
                decisions += 1
        yield Work(decisions, 1, env.game.turns if has_turns else decisions)
        env.reset()


def play_batch(batch: pandemic_env.Batch, seed: int) -> Iterator[Work]:
    """Steps with fresh observations and masks, choosing the actions and restarts included."""
    generator = np.random.default_rng(seed)
    _, masks = batch.reset()
    while True:
        work = Work(decisions=BATCH_STEPS * batch.size)
        for _ in range(BATCH_STEPS):
            _, masks, _, _ = batch.step(random_actions(masks, generator))
            work.games += len(batch.finished)
            work.turns += sum(record.game.turns for record in batch.finished)
        yield work


def time_round(player: Iterator[Work], seconds: float) -> tuple[Work, float]:
    """Counts CPU time, so that other work on the machine matters less."""
    total, start = Work(), time.process_time()
    while (elapsed := time.process_time() - start) < seconds or not total.games:
        work = next(player)
        total.decisions += work.decisions
        total.games += work.games
        total.turns += work.turns
    return total, elapsed


def measure(players: dict[str, Iterator[Work]], rounds: int, seconds: float) -> dict[str, Any]:
    """Interleave the paths after a warm-up. Each ratio is to the yardstick in the same round."""
    for player in players.values():
        time_round(player, seconds)
    timed = [
        {name: time_round(player, seconds) for name, player in players.items()}
        for _ in range(rounds)
    ]
    yardstick = [work.decisions / elapsed for work, elapsed in (one[YARDSTICK] for one in timed)]
    return {name: summarise([one[name] for one in timed], yardstick) for name in players}


def summarise(rounds: list[tuple[Work, float]], yardstick: list[float]) -> dict[str, Any]:
    rates = [work.decisions / elapsed for work, elapsed in rounds]
    decisions = sum(work.decisions for work, _ in rounds)
    return {
        "decisions_per_second": spread(rates),
        "ratio": spread([rate / base for rate, base in zip(rates, yardstick, strict=True)]),
        "turns_per_second": spread([work.turns / elapsed for work, elapsed in rounds]),
        "decisions_per_game": decisions / sum(work.games for work, _ in rounds),
    }


def spread(values: list[float]) -> dict[str, float]:
    return {"median": statistics.median(values), "min": min(values), "max": max(values)}


def table(results: dict[str, Any], title: str, caption: str) -> Table:
    headers = ("Path", "Decisions/s", "Ratio", "Turns/s", "Decisions a game")
    shown = Table(*headers, title=title, caption=caption, box=None)
    for name, result in results.items():
        shown.add_row(
            name,
            "{median:,.0f} ({min:,.0f} to {max:,.0f})".format(**result["decisions_per_second"]),
            "{median:.1f} ({min:.1f} to {max:.1f})".format(**result["ratio"]),
            "{median:,.0f}".format(**result["turns_per_second"]),
            f"{result['decisions_per_game']:.1f}",
        )
    return shown


def read_options(settings: list[str]) -> dict[str, Any]:
    pairs = (setting.partition("=") for setting in settings)
    return {name: YAML(typ="safe").load(value) for name, _, value in pairs}


def choose_envs(preset: str, options: dict[str, Any]) -> list[Any]:
    """The game that the options name, or else each that takes them."""
    _, others = choose_game(options)
    if len(others) < len(options):
        return [pandemic_env.env(preset, **options)]
    envs, refusals = [], []
    for game in GAMES:
        try:
            envs.append(pandemic_env.env(preset, game=game, **options))
        except pandemic_env.OptionError as error:
            refusals.append(f"{game} game: {error}")
    if not envs:
        raise pandemic_env.OptionError("; ".join(refusals))
    for refusal in refusals:
        typer.echo(f"Not timed: {refusal}", err=True)
    return envs


def paths_of(env: Any, size: int, seed: int) -> dict[str, Iterator[Work]]:
    batch = pandemic_env.Batch(size=size, seed=seed, **env.options.as_dict())
    name = f"{batch.layout.game.capitalize()} game"
    return {
        f"{name}, AEC loop": play_aec(env, seed),
        f"{name}, Batch of {size}": play_batch(batch, seed),
    }


def main(
    game: Annotated[str | None, typer.Option(help="board or dice. Both by default.")] = None,
    preset: str = "standard",
    settings: Annotated[list[str] | None, typer.Option("--set", metavar="OPTION=VALUE")] = None,
    size: Annotated[int, typer.Option(min=1, help="Games in the batch.")] = 256,
    rounds: Annotated[int, typer.Option(min=1)] = 7,
    seconds: Annotated[float, typer.Option(min=0.01, help="CPU time of a path in a round.")] = 1,
    seed: int = 0,
    json: Annotated[Path | None, typer.Option(help="Also save the results here.")] = None,
) -> None:
    """Time random legal play, with observations and masks, beside Connect Four."""
    try:
        envs = choose_envs(preset, read_options(settings or []) | ({"game": game} if game else {}))
        paths = [paths_of(env, size, seed) for env in envs]
    except (pandemic_env.PandemicError, YAMLError) as error:
        raise typer.BadParameter(str(error)) from None
    players = {YARDSTICK: play_aec(pettingzoo.make("aec", "classic/connect_four-v3"), seed)}
    for more in paths:
        players |= more
    results = measure(players, rounds, seconds)
    engine = "compiled" if pandemic_env.COMPILED else "interpreted"
    title = " ".join([preset, *(settings or []), f"({engine})"])
    caption = f"Median (least to most) of {rounds} rounds, in CPU time"
    Console(markup=False, width=110).print(table(results, title, caption))
    if json:
        options = {env.game.options.game: env.options.as_dict() for env in envs}
        write_json(json, {"options": options, "engine": engine, "paths": results})


if __name__ == "__main__":
    typer.run(main)
