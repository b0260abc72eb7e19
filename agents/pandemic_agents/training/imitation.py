"""Imitation by DAgger: the network plays, its teacher says what it should have done."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Final

import numpy as np
import torch
from joblib import cpu_count
from torch.nn import functional

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.distributed.workers import spread
from pandemic_agents.networks.choices import Choices
from pandemic_agents.registry.loading import portable
from pandemic_agents.training.games import portable_config
from pandemic_agents.training.hardware import keep_freed_memory, precision_of
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.lessons import Assignment, Lessons, collect

# Several games long, so that the ends of games are seen about as often as their starts.
STEPS_PER_JOB: Final = 384
MAX_GRADIENT: Final = 1.0


class Imitation:
    """Each step studies the most recent rounds of lessons, while workers collect the next."""

    def __init__(self, config: Config, learners: Sequence[Learner], seed: int) -> None:
        network, optimiser = learners[0].network, learners[0].optimiser
        keep_freed_memory()
        self._config = config
        self._settings = config.imitation
        self._network = network
        self._precision = precision_of(config, network.device)
        self._optimiser = optimiser
        self._chance = np.random.default_rng(seed)
        self._memory = Lessons.blank(network.layout, self._settings.memory)
        self._round = min(self._settings.round_samples, math.ceil(self._settings.samples / 2))
        self._seen = 0
        teacher, rival = portable(config.imitation.teacher), portable(config.opponent or "random")
        self._assign = partial(Assignment, portable_config(config), teacher, rival)

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        before = self._seen
        if before == 0:
            self._remember(self._start_round(fraction))
        coming = self._start_round(fraction)
        scalars = self._study_round(fraction)
        self._remember(coming)
        return self._seen - before, scalars

    def close(self) -> None:
        """Its workers are shared with the evaluation, so they stay."""

    def _start_round(self, fraction: float) -> Iterator[Lessons]:
        steps = math.ceil(self._round / self._settings.games)
        jobs = math.ceil(steps / STEPS_PER_JOB)
        share = 1.0 if fraction == 0 else self._settings.teacher_share * (1 - fraction)
        assignment = self._assign(self._network.copy_on_cpu(), share, math.ceil(steps / jobs))
        seeds = self._chance.integers(2**32, size=jobs).tolist()
        return spread(partial(collect, assignment), seeds, min(self._config.workers, cpu_count()))

    def _study_round(self, fraction: float) -> dict[str, float]:
        settings = self._settings
        for group in self._optimiser.param_groups:
            group["lr"] = settings.learning_rate * min(1.0, 2 * (1 - fraction))
        updates = math.ceil(self._round * settings.passes / settings.batch_size)
        figures = torch.stack([self._study() for _ in range(updates)]).mean(dim=0).tolist()
        return dict(zip(("policy_loss", "value_loss", "agreement"), figures, strict=True))

    def _remember(self, collected: Iterator[Lessons]) -> None:
        for lessons in collected:
            count = len(lessons.actions)
            places = np.arange(self._seen, self._seen + count) % self._settings.memory
            for store, new in zip(self._memory.arrays, lessons.arrays, strict=True):
                store[places] = new
            self._seen += count

    def _study(self) -> torch.Tensor:
        """One gradient step on remembered lessons. Returns both losses and the agreement."""
        settings = self._settings
        rows = self._chance.integers(min(self._seen, settings.memory), size=settings.batch_size)
        memory, network = self._memory, self._network
        observations, actions, returns = (
            torch.as_tensor(array[rows], device=network.device)
            for array in (memory.observations, memory.actions, memory.returns)
        )
        choices = Choices.of(memory.masks[rows], network.device)
        log_odds, values = network.weigh(network.glance(observations, self._precision), choices)
        labels = choices.columns_of(actions)
        policy_loss = functional.nll_loss(log_odds, labels)
        value_loss = functional.mse_loss(values, returns)
        self._optimiser.zero_grad()
        torch.autograd.backward(policy_loss + settings.value_weight * value_loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT)
        self._optimiser.step()
        agreement = (log_odds.argmax(dim=1) == labels).float().mean()
        return torch.stack([policy_loss, value_loss, agreement]).detach()
