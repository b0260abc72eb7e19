"""Compares two workers with one on a long evaluation, and measures the rates in docs/scale.md.

It needs the `train` and `ray` extras, and two idle cores. Rates are from CPU time.
"""

import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import cloudpickle
import typer

from pandemic_agents import evaluate, summarise, use_ray
from pandemic_agents.distributed.workers import spread, using_cluster
from pandemic_agents.evaluation.play import evaluation_seeds, games_per_job
from pandemic_agents.settings.agent_names import Agent

GAME = {"preset": "introductory", "players": 2}
CORES = (100, 1000)
LONG_EVALUATION = 1_000_000
LINK_BYTES_A_SECOND = 10e9 / 8
PARALLELISM = {
    "One process": {"workers": 1},
    "Two processes": {"workers": 2},
    "Ray, one worker": {"workers": 1, "ray": "local"},
    "Ray, two workers": {"workers": 2, "ray": "local"},
}


@dataclass
class Load:
    """The cost of one unit of a kind of work: a game, a label or a sample.

    `worker` and `driver` are CPU seconds, and `size` is the bytes sent between them. `sequential`
    means that the workers and the driver wait for each other.
    """

    name: str
    worker: float
    driver: float
    size: float
    sequential: bool = False

    def projected(self, cores: int) -> str:
        limits = {
            "cores": cores / self.worker,
            "driver": 1 / self.driver,
            "link": LINK_BYTES_A_SECOND / self.size,
        }
        limit = min(limits, key=limits.__getitem__)
        rate = 1 / sum(1 / each for each in limits.values()) if self.sequential else limits[limit]
        return f"{rounded(rate)} ({limit})"

    def cells(self) -> list[str]:
        measured = (1 / self.worker, 1 / self.driver, self.size)
        return [self.name, *map(rounded, measured), *map(self.projected, CORES)]


def rounded(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.0f}"


def timed(action: Callable[[], Any], clock: Callable[[], float] = time.process_time) -> Any:
    start = clock()
    outcome = action()
    return clock() - start, outcome


def show(headings: list[str], rows: list[list[str]]) -> None:
    for line in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(line)} |")
    print(flush=True)


def compare_workers(games: int, rounds: int) -> None:
    """Each time includes starting and stopping the workers, or Ray."""
    seconds: dict[str, list[float]] = {name: [] for name in PARALLELISM}
    expected = None
    for _ in range(rounds):
        for name, arguments in PARALLELISM.items():
            play = partial(evaluate, "heuristic", games=games, **GAME, **arguments)
            elapsed, rows = timed(play, time.perf_counter)
            seconds[name].append(elapsed)
            expected = expected or rows
            if rows != expected:
                raise SystemExit(f"{name} gave other rows than one process")

    def speed_up(name: str, base: str) -> str:
        ratios = [one / this for one, this in zip(seconds[base], seconds[name], strict=True)]
        return f"{median(ratios):.2f}" + f" ({min(ratios):.2f} to {max(ratios):.2f})" * (rounds > 1)

    bases = ("One process", "Ray, one worker")
    rows = [
        [n, f"{median(seconds[n]):.1f}", *(speed_up(n, base) for base in bases)]
        for n in PARALLELISM
    ]
    show([f"{games:,} games", "Seconds", "Times one process", "Times one Ray worker"], rows)


def repeat(outcome: Any, _job: int) -> Any:
    return outcome


def cost_of_receiving(outcome: Any, jobs: int) -> float:
    """The driver's CPU seconds to start a job on Ray and take in this outcome."""

    def receive(count: int) -> None:
        for _ in spread(partial(repeat, outcome), range(count), 1):
            pass

    receive(4)
    return timed(partial(receive, jobs))[0] / jobs


def evaluation_load(name: str, agent: Agent, batched: bool) -> Load:
    games = games_per_job(LONG_EVALUATION, batched)
    with using_cluster(None):
        summarise(evaluate(agent, games=2, **GAME))
        playing, rows = timed(partial(evaluate, agent, games=games, **GAME))
    counting, _ = timed(lambda: (evaluation_seeds(0, 100 * games), summarise(100 * rows)))
    driver = cost_of_receiving(rows, 200) + counting / 100
    return Load(
        f"Games of {name}", playing / games, driver / games, len(cloudpickle.dumps(rows)) / games
    )


def imitation_loads(run: Any) -> list[Load]:
    """The cost of imitation's labels in the default config, without and with training on them."""
    from pandemic_agents.training.imitation import STEPS_PER_JOB, Imitation

    labels = STEPS_PER_JOB * run.config.imitation.games
    settings = run.config.imitation.model_copy(update={"round_samples": labels, "memory": labels})
    config = run.config.model_copy(update={"imitation": settings})
    phase = Imitation(config, [run.learner], 0)
    with using_cluster(None):
        labelling, outcomes = timed(lambda: list(phase._start_round(0.5)))
    phase._remember(iter(outcomes))  # The first write to memory also maps its pages.
    storing = timed(partial(phase._remember, iter(outcomes)))[0] + cost_of_receiving(outcomes[0], 8)
    training, _ = timed(partial(phase._learn, 0.5))
    size = len(cloudpickle.dumps(outcomes[0])) / labels
    return [
        Load("Imitation's labels", labelling / labels, storing / labels, size),
        Load("The same, with training", labelling / labels, (storing + training) / labels, size),
    ]


def rllib_load(folder: Path) -> Load:
    from pandemic_agents.checkpoints.config import load_config
    from pandemic_agents.training.rllib.ppo import MultiAgentPpo
    from pandemic_agents.training.rllib.run import RllibRun

    run = RllibRun.start(load_config("rllib"), folder)
    ppo = MultiAgentPpo(run.config, [each.learner for each in (run, *run.rivals.values())], 0)
    ppo.step(0.0)
    both, (played, _) = timed(partial(ppo.step, 0.0))
    playing, episodes = timed(ppo.algorithm.env_runner.sample)
    samples = sum(map(len, episodes))
    receiving = cost_of_receiving(episodes, 4) / samples
    ppo.close()
    learning = both / played - playing / samples
    size = len(cloudpickle.dumps(episodes)) / samples
    return Load("RLlib's samples", playing / samples, learning + receiving, size, sequential=True)


def measure_rates(network: Path | None) -> None:
    import torch

    from pandemic_agents.checkpoints.config import load_config
    from pandemic_agents.networks.policy import NetworkPolicy
    from pandemic_agents.training.trainer import Run

    torch.set_num_threads(1)
    began = time.perf_counter()
    with use_ray("local", 1), tempfile.TemporaryDirectory() as folder:
        starting = time.perf_counter() - began
        task = cost_of_receiving(None, 2000)
        run = Run.start(load_config(), Path(folder, "default"))
        loads = [
            evaluation_load("`random`", "random", batched=False),
            evaluation_load("`heuristic`", "heuristic", batched=False),
            *([evaluation_load("a network", network, batched=True)] if network else []),
            *imitation_loads(run),
            rllib_load(Path(folder, "rllib")),
        ]
    measured = ["Per second, one core", "Per second, the driver", "Bytes each"]
    projected = [f"Projected, {cores:,} cores" for cores in CORES]
    show(["Work", *measured, *projected], [load.cells() for load in loads])
    print(
        f"A private Ray starts in {starting:.1f} s. A task costs the driver {1e3 * task:.2f} ms. "
        f"A network is {len(cloudpickle.dumps(NetworkPolicy(run.network))) / 1e6:.1f} MB."
    )


def main(
    games: Annotated[int, typer.Option(min=1, help="The length of the evaluation.")] = 6000,
    rounds: Annotated[int, typer.Option(min=0, help="How often to time each way of running.")] = 1,
    rates: Annotated[bool, typer.Option(help="Also measure the rates.")] = True,
    network: Annotated[
        Path | None, typer.Option(help="A run folder, whose games are also measured.")
    ] = None,
) -> None:
    """Print two tables, as docs/scale.md has them."""
    if rounds:
        compare_workers(games, rounds)
    if rates:
        measure_rates(network)


if __name__ == "__main__":
    typer.run(main)
