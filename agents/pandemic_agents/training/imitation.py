"""Imitation by DAgger: the network plays, its teacher says what it should have done."""

import math
from typing import Final

import numpy as np
import torch
from joblib import cpu_count
from torch.nn import functional

from pandemic_agents.networks.board import BoardNetwork
from pandemic_agents.training.config import Config
from pandemic_agents.training.lessons import GAMES_AT_ONCE, Assignment, Lessons, collect
from pandemic_agents.workers import spread

# Several games long, so that the ends of games are seen about as often as their starts.
STEPS_PER_JOB: Final = 384
MAX_GRADIENT: Final = 1.0


class Imitation:
    """Each step collects a round of lessons, and then studies the most recent rounds."""

    def __init__(
        self, config: Config, network: BoardNetwork, optimiser: torch.optim.Optimizer, seed: int
    ) -> None:
        self._config = config
        self._settings = config.imitation
        self._network = network
        self._optimiser = optimiser
        self._chance = np.random.default_rng(seed)
        self._memory = Lessons.blank(self._settings.memory)
        self._seen = 0

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        before = self._seen
        workers = min(self._config.workers, cpu_count())
        for lessons in spread(collect, self._assignments(fraction), workers):
            self._remember(lessons)
        samples = self._seen - before
        for group in self._optimiser.param_groups:
            group["lr"] = self._settings.learning_rate * min(1.0, 2 * (1 - fraction))
        updates = math.ceil(samples * self._settings.passes / self._settings.batch_size)
        figures = torch.stack([self._study() for _ in range(updates)]).mean(dim=0).tolist()
        return samples, dict(zip(("policy_loss", "value_loss", "agreement"), figures, strict=True))

    def _assignments(self, fraction: float) -> list[Assignment]:
        settings = self._settings
        steps = math.ceil(min(settings.round_samples, settings.samples) / GAMES_AT_ONCE)
        jobs = math.ceil(steps / STEPS_PER_JOB)
        share = 1.0 if fraction == 0 else settings.teacher_share * (1 - fraction)
        network = self._network.copy_on_cpu()
        return [
            Assignment(self._config, network, share, math.ceil(steps / jobs), seed)
            for seed in self._chance.integers(2**32, size=jobs).tolist()
        ]

    def _remember(self, lessons: Lessons) -> None:
        count = len(lessons.actions)
        places = np.arange(self._seen, self._seen + count) % self._settings.memory
        for store, new in zip(self._memory.arrays, lessons.arrays, strict=True):
            store[places] = new
        self._seen += count

    def _study(self) -> torch.Tensor:
        """One gradient step on remembered lessons. Returns both losses and the agreement."""
        settings = self._settings
        rows = self._chance.integers(min(self._seen, settings.memory), size=settings.batch_size)
        observations, masks, actions, returns = (
            torch.as_tensor(array[rows], device=self._network.device) for array in self._memory
        )
        log_odds, values = self._network(observations, masks)
        policy_loss = functional.nll_loss(log_odds, actions)
        value_loss = functional.mse_loss(values, returns)
        self._optimiser.zero_grad()
        torch.autograd.backward(policy_loss + settings.value_weight * value_loss)
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), MAX_GRADIENT)
        self._optimiser.step()
        agreement = (log_odds.argmax(dim=1) == actions).float().mean()
        return torch.stack([policy_loss, value_loss, agreement]).detach()
