"""PPO's speed-up from more workers, against a fixed heuristic. It uses wall time: keep cores idle.

python benchmarks/ppo_workers.py [--config NAME] [--workers N]
"""

import statistics
import time
from contextlib import closing
from typing import Annotated

import torch
import typer

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.networks.policy import new_network, torch_threads
from pandemic_agents.training.ppo import Ppo
from pandemic_env import PandemicError


def new_ppo(name: str, workers: int) -> Ppo:
    config = load_config(name, [f"workers={workers}", "ppo.steps=16"])
    torch.manual_seed(0)
    network = new_network(config)
    return Ppo(config, network, torch.optim.Adam(network.parameters(), fused=True), 0)


def rate(ppo: Ppo) -> float:
    start = time.perf_counter()
    samples, _ = ppo.step(0.0)
    return samples / (time.perf_counter() - start)


def main(
    config: str = "team",
    workers: Annotated[int, typer.Option(min=2)] = 2,
    rounds: Annotated[int, typer.Option(min=1)] = 7,
) -> None:
    """Time one process and several in turn, after a round to warm up."""
    try:
        alone, shared = new_ppo(config, 1), new_ppo(config, workers)
    except PandemicError as error:
        raise typer.BadParameter(str(error)) from None
    with torch_threads(1), closing(alone), closing(shared):
        rates = [(rate(alone), rate(shared)) for _ in range(rounds + 1)][1:]
    one, many = map(statistics.median, zip(*rates, strict=True))
    gains = [after / before for before, after in rates]
    typer.echo(
        f"{config}: {one:,.0f} samples/s in one process, and {many:,.0f} with {workers} workers: "
        f"{statistics.median(gains):.2f} times ({min(gains):.2f} to {max(gains):.2f})"
    )


if __name__ == "__main__":
    typer.run(main)
