"""Imitation by DAgger: the network plays, and its teacher says what it should have done."""

import math
from collections.abc import Iterator, Sequence
from typing import Final

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.checkpoints.tensors import copy_weights
from pandemic_agents.distributed.workers import spread, workers_or_cores
from pandemic_agents.networks.legal import MaskedCategorical
from pandemic_agents.networks.policy import new_network
from pandemic_agents.registry.loading import portable
from pandemic_agents.training import group
from pandemic_agents.training.demonstrations import Demonstrations, Job, collect
from pandemic_agents.training.games import portable_config, rival_configs
from pandemic_agents.training.hardware import autocast, keep_freed_memory, precision_of
from pandemic_agents.training.key_windows import with_key_windows
from pandemic_agents.training.learner import Learner

# Several games long, so that the ends of games are seen about as often as their starts.
STEPS_PER_JOB: Final = 384
# With a small share of a round, a process plays fewer games, and not shorter ones than this.
FEWEST_STEPS: Final = 192
MAX_GRADIENT: Final = 1.0
FIGURES: Final = ("policy_loss", "value_loss", "entropy", "agreement")


class Imitation:
    """Each step learns from the latest rounds of demonstrations, while any workers label the next.

    Each process of a group has its share of the rounds, of the memory and of every minibatch.
    """

    def __init__(self, config: Config, learners: Sequence[Learner], seed: int) -> None:
        keep_freed_memory()
        (self._learner,) = learners
        self._config = config
        self._settings = settings = config.imitation
        self._precision = precision_of(config, self._learner.device)
        self._random = np.random.default_rng([seed, group.rank()])
        self._round = min(settings.round_samples, math.ceil(settings.samples / 2))
        self._memory = Demonstrations.blank(config.layout, _share_of(settings.memory))
        self._labelled = 0
        self._teacher = portable(settings.teacher)
        # Sides that share a network learn from games between two teachers.
        shared = len(self._learner.sides) > 1
        self._opponent = self._teacher if shared else portable(config.opponent or "random")
        by_side = [config, *rival_configs(config)] if shared else [config]
        self._configs = [
            with_key_windows(portable_config(own), settings.key_windows)
            for own in by_side
            if own.side in self._learner.sides
        ]

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        before = self._labelled
        if before == 0:
            self._remember(self._start_round(fraction))
        coming = self._start_round(fraction)
        scalars = self._learn(fraction)
        self._remember(coming)
        return (self._labelled - before) * group.size(), scalars

    def close(self) -> None:
        """Its workers are shared with the evaluation, so they stay."""

    def _start_round(self, fraction: float) -> Iterator[Demonstrations]:
        settings = self._settings
        workers = max(workers_or_cores(self._config.workers) // group.size(), 1)
        # On a CPU, each core has a learner process. A GPU's one learner must share out its round.
        parts = 1 if self._learner.device.type == "cpu" else math.ceil(workers / len(self._configs))
        samples = _share_of(self._round) / len(self._configs) / parts
        fewest = min(FEWEST_STEPS, math.ceil(self._round / settings.games))
        games = min(settings.games, math.ceil(samples / fewest))
        steps = math.ceil(samples / games)
        count = math.ceil(steps / STEPS_PER_JOB)
        share = 1.0 if fraction == 0 else settings.teacher_share * (1 - fraction)
        network = new_network(self._config)
        network.load_state_dict(copy_weights(self._learner.network))
        common = self._teacher, self._opponent, network, share, games, math.ceil(steps / count)
        jobs = [
            Job(config, *common, seed)
            for config in self._configs
            for seed in self._random.integers(2**32, size=parts * count).tolist()
        ]
        return spread(collect, jobs, workers)

    def _remember(self, collected: Iterator[Demonstrations]) -> None:
        for new in collected:
            count = len(new.actions)
            places = np.arange(self._labelled, self._labelled + count) % len(self._memory.actions)
            for store, array in zip(self._memory.arrays, new.arrays, strict=True):
                store[places] = array
            self._labelled += count

    def _learn(self, fraction: float) -> dict[str, float]:
        settings = self._settings
        self._learner.network.train()
        learning_rate = settings.learning_rate * min(1.0, 2 * (1 - fraction))
        updates = math.ceil(self._round * settings.passes / settings.batch_size)
        figures = torch.stack([self._update(learning_rate) for _ in range(updates)])
        return dict(zip(FIGURES, figures.mean(dim=0).tolist(), strict=True))

    def _update(self, learning_rate: float) -> Tensor:
        """Take one gradient step on remembered decisions, and give what `FIGURES` names."""
        settings, learner = self._settings, self._learner
        stored = min(self._labelled, len(self._memory.actions))
        rows = self._random.integers(stored, size=max(_share_of(settings.batch_size), 2))
        observations, masks, actions, returns = (
            torch.as_tensor(array[rows], device=learner.device) for array in self._memory.arrays
        )
        with autocast(learner.device, self._precision):
            logits, values = learner.network(observations, masks)
        policy = MaskedCategorical(logits, masks)
        policy_loss = -policy.log_prob(actions).mean()
        value_loss = functional.mse_loss(values.float(), returns)
        learner.update(
            policy_loss + settings.value_weight * value_loss, learning_rate, MAX_GRADIENT
        )
        agreement = (policy.mode() == actions).float().mean()
        return torch.stack([policy_loss, value_loss, policy.entropy().mean(), agreement]).detach()


def _share_of(total: int) -> int:
    """What each process of the group takes."""
    return math.ceil(total / group.size())
