"""PPO on the 4-player standard game: our trainer beside stock MaskablePPO, on the same network."""

from collections.abc import Iterator, Sequence
from typing import Final

import torch

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.networks.base import Network
from pandemic_agents.networks.policy import new_network, torch_threads
from pandemic_agents.training.hardware import cpu_has_bfloat16
from pandemic_agents.training.ppo import Ppo
from timing.stock_ppo import ADAM, Mlp, Stock

STOCK: Final = "Stock MaskablePPO"
FLOAT32: Final = "Our PPO, float32"
BFLOAT16: Final = "Our PPO, bfloat16"
NETWORKS: Final = ("board", "mlp")
GAME: Final = ("preset=standard", "players=4", "workers=1")
# The default settings, except that a rollout is short, so that the trainers can take turns.
TIMED: Final = ("ppo.steps=32",)


def trainers(network: str = "board", seed: int = 0) -> dict[str, Iterator[int]]:
    """Each `next` plays a rollout, learns from it on one thread, and gives its samples."""
    return {name: _rollouts(new_trainer(name, network, TIMED, seed)[0]) for name in names()}


def names() -> list[str]:
    """The trainers that this CPU can run well."""
    return [STOCK, FLOAT32, BFLOAT16] if cpu_has_bfloat16() else [STOCK, FLOAT32]


def new_trainer(
    name: str, network: str, settings: Sequence[str], seed: int
) -> tuple[Stock | Ppo, Network]:
    """A trainer and its network. With the same seed, all trainers get the same initial weights."""
    config = load_config(settings=[*GAME, *settings, f"bfloat16={name == BFLOAT16}"])
    torch.manual_seed(seed)
    with torch_threads(1):
        learner = {"board": lambda: new_network(config), "mlp": Mlp}[network]()
        if name == STOCK:
            return Stock(config, learner, seed), learner
    return Ppo(config, learner, torch.optim.Adam(learner.parameters(), **ADAM), seed), learner


def _rollouts(trainer: Stock | Ppo) -> Iterator[int]:
    while True:
        with torch_threads(1):
            samples, _ = trainer.step(0.0)
        yield samples
