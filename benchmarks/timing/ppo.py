"""PPO on the 4-player standard game: ours beside stock MaskablePPO, and two cores beside one."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any, Final

import torch
from torch import nn

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.networks.policy import new_network, torch_threads
from pandemic_agents.training.hardware import cpu_has_bfloat16
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.phase import Phase
from pandemic_agents.training.ppo import Ppo
from pandemic_agents.training.processes import open_phase
from pandemic_env import layout
from timing import rounds
from timing.stock_ppo import Mlp, SparseMlp, Stock

STOCK: Final = "Stock MaskablePPO"
FLOAT32: Final = "Our PPO, float32"
BFLOAT16: Final = "Our PPO, bfloat16"
SPARSE: Final = "Our PPO, skipping zero inputs"
GAME: Final = ("preset=standard", "players=4")
# Only what MaskablePPO can do too: Adam, every sample, and the exact game's windows.
SAME_SETTINGS: Final = (
    "optimiser=adam",
    "ppo={keep_share: 1, key_windows: 0, final_shaping: 1, games: 512, batch_size: 2048}",
)
# A rollout is short, so that the trainers can take turns.
SHORT: Final = "ppo.steps=16"


def add_to(plan: Any) -> None:
    """Add the workloads and their comparisons to the plan of `speed.py`."""
    for name in names():
        trainer, _ = new_trainer(name, [SHORT], plan.seed)
        plan.timed[f"MLP: {name}"] = _rollouts(trainer)
        if name != STOCK:
            plan.compare(f"MLP: {name}", f"MLP: {STOCK}", "" if name == FLOAT32 else "6 or more")
    one, two = "Default PPO, one core", "Default PPO, two cores"
    for name, cores in ((one, 1), (two, 2)):
        plan.timed[name] = rounds.in_wall_time(_default_rollouts(cores, plan.seed))
    plan.compare(two, one, "1.7 or more")


def names() -> list[str]:
    """The trainers that this CPU can run well."""
    return [STOCK, FLOAT32, *[BFLOAT16] * cpu_has_bfloat16(), SPARSE]


def new_trainer(name: str, settings: Sequence[str], seed: int) -> tuple[Stock | Ppo, nn.Module]:
    """A trainer and its MLP. With the same seed, all trainers get the same first weights."""
    config = load_config(settings=[*GAME, *SAME_SETTINGS, *settings, f"bfloat16={name != FLOAT32}"])
    torch.manual_seed(seed)
    with torch_threads(1):
        network = (SparseMlp if name == SPARSE else Mlp)(layout())
        if name == STOCK:
            return Stock(config, network, seed), network
        return Ppo(config, [Learner(config, network, ["players"])], seed), network


def _default_rollouts(cores: int, seed: int) -> Iterator[int]:
    config = load_config(settings=[*GAME, SHORT, f"learners={cores}"])
    learner = Learner(config, new_network(config), ["players"])
    with closing(open_phase(Ppo, config, [learner], seed)) as phase:
        yield from _rollouts(phase)


def _rollouts(trainer: Stock | Phase) -> Iterator[int]:
    """Each `next` plays a rollout, learns from it on one thread, and gives its samples."""
    while True:
        with torch_threads(1):
            samples, _ = trainer.step(0.0)
        yield samples
