"""Phases whose results are known, for the tests of learner processes."""

import os
import random
import signal
import sys
import time
from pathlib import Path

import numpy as np
import torch

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.training import group
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.processes import open_phase

SEED = 7


class Scalar(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.randn(()))
        self.register_buffer("noise", torch.randn(()))


def gathered(**numbers):
    """Each rank's numbers, under keys such as `weight/1`. Float64 and 2**n ranks lose nothing."""
    table = torch.zeros(group.size(), len(numbers), dtype=torch.float64)
    table[group.rank()] = torch.tensor(list(numbers.values()), dtype=torch.float64) * group.size()
    rows = group.average_(table).tolist()
    return {f"{k}/{r}": x for r, row in enumerate(rows) for k, x in zip(numbers, row, strict=True)}


class Toy:
    """Rank r pulls the weight towards 10 r, so the mean gradient is weight - 5 (size - 1)."""

    def __init__(self, config, learners, seed):
        (self.learner,), self.seed = learners, seed

    def step(self, fraction):
        network = self.learner.network
        before = network.weight.item()
        self.learner.update((network.weight - 10 * group.rank()) ** 2 / 2, 0.1, 1000)
        return group.size(), gathered(
            before=before,
            gradient=network.weight.grad.item(),
            after=network.weight.item(),
            noise=network.noise.item(),
            updates=self.learner.optimiser.state[network.weight]["step"].item(),
            fraction=fraction,
            seed=self.seed,
            torch=torch.rand(()).item(),
            numpy=np.random.random(),  # noqa: NPY002
            random=random.random(),
            threads=torch.get_num_threads(),
            pid=os.getpid(),
            heavy=sum(n in sys.modules for n in ("stable_baselines3", "matplotlib", "tensorboard")),
        )

    def close(self):
        pass


class Troubled(Toy):
    """At the fraction 0.5, one rank calls `trouble` before or after its step."""

    def __init__(self, trouble, rank, is_before, *arguments):
        super().__init__(*arguments)
        self.trouble, self.is_before = trouble if group.rank() == rank else None, is_before

    def step(self, fraction):
        if fraction == 0.5 and self.trouble and self.is_before:
            self.trouble()
        result = super().step(fraction)
        if fraction == 0.5 and self.trouble and not self.is_before:
            self.trouble()
        return result


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def stall():
    Path.home().joinpath("stalled").touch()
    time.sleep(600)


def toy_learner(*settings, network=Scalar):
    config = load_config("default", ["optimiser=adam", "learners=2", *settings])
    return config, Learner(config, network(), ["players"])


def open_toy(kind=Toy, *settings, network=Scalar):
    config, learner = toy_learner(*settings, network=network)
    return open_phase(kind, config, [learner], SEED)


def check_two_ranks_learn_as_one(kind=Toy):
    """They take the caller's state and give it theirs. Returns the phase and its last scalars."""
    config, learner = toy_learner("threads=1")
    learner.update(learner.network.weight**2, 0.1, 1000)
    phase = open_phase(kind, config, [learner], SEED)
    for updates, fraction in ((2, 0.0), (3, 0.25)):
        weight, noise = learner.network.weight.item(), learner.network.noise.item()
        samples, seen = phase.step(fraction)
        assert samples == 2
        assert learner.optimiser.state[learner.network.weight]["step"] == updates
        after = learner.network.weight.item()
        assert after != weight
        same = {"before": weight, "noise": noise, "after": after, "updates": updates}
        for name, value in (same | {"fraction": fraction, "seed": SEED}).items():
            assert seen[f"{name}/0"] == seen[f"{name}/1"] == value, name
        assert abs(seen["gradient/0"] - (weight - 5)) < 1e-5
        assert all(seen[f"{name}/0"] != seen[f"{name}/1"] for name in ("torch", "numpy", "random"))
    return phase, seen
