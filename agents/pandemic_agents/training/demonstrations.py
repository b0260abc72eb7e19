"""Positions that a learner reaches, labelled with its teacher's moves."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.errors import DivergenceError
from pandemic_agents.networks.legal import MaskedCategorical
from pandemic_agents.networks.policy import torch_threads
from pandemic_agents.registry.loading import as_policy
from pandemic_agents.settings.agent_names import Agent
from pandemic_agents.training.games import side_batch
from pandemic_agents.training.hardware import autocast, precision_of
from pandemic_env.engine.layout import Layout
from pandemic_env.envs.driver import BatchDriver
from pandemic_env.envs.side_batch import SideBatch
from pandemic_env.policies import Policy


class Demonstrations(NamedTuple):
    """Arrays with a row for each decision. `returns` is what the value head should predict."""

    observations: NDArray[np.uint8]
    masks: NDArray[np.int8]
    actions: NDArray[np.int64]
    returns: NDArray[np.float32]

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return tuple(self)

    @classmethod
    def blank(cls, layout: Layout, *shape: int) -> "Demonstrations":
        return cls(
            np.zeros((*shape, layout.size), np.uint8),
            np.zeros((*shape, layout.actions), np.int8),
            np.zeros(shape, np.int64),
            np.zeros(shape, np.float32),
        )


class Job(NamedTuple):
    """Games for a worker to label. What it gives back depends on nothing else."""

    config: Config  # Its `side` is the one to label.
    teacher: Agent
    opponent: Agent
    network: nn.Module  # On the CPU.
    teacher_share: float
    games: int
    steps: int
    seed: int


def collect(job: Job) -> Demonstrations:
    """Play games in which the teacher makes its share of the moves and the network the rest."""
    size = job.games
    games = side_batch(job.config, size, job.seed, job.opponent)
    teacher = _seat_teacher(as_policy(job.teacher), games, job.seed)
    chance = np.random.default_rng(job.seed)
    kept = Demonstrations.blank(games.batch.layout, job.steps, size)
    values, rewards, dones = np.zeros((3, job.steps + 1, size), np.float32)
    observations, masks = games.reset()
    job.network.eval()
    with torch.no_grad(), torch_threads(1):
        for step in range(job.steps):
            kept.observations[step], kept.masks[step] = observations, masks
            kept.actions[step] = np.asarray(teacher.decide(observations, masks))
            own, values[step] = _best_actions_and_values(job, observations, masks)
            actions = np.where(chance.random(size) < job.teacher_share, kept.actions[step], own)
            observations, masks, rewards[step], dones[step] = games.step(actions)
            teacher.forget(games.finished)
        _, values[-1] = _best_actions_and_values(job, observations, masks)
    ppo = job.config.ppo
    kept.returns[:] = lambda_returns(rewards, values, dones, ppo.gamma, ppo.gae_lambda)
    return Demonstrations._make(array.reshape(-1, *array.shape[2:]) for array in kept.arrays)


def _best_actions_and_values(
    job: Job, observations: NDArray[np.uint8], masks: NDArray[np.int8]
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    legal = torch.tensor(masks)
    with autocast(legal.device, precision_of(job.config, legal.device)):
        logits, values = job.network(torch.tensor(observations), legal)
    policy = MaskedCategorical(logits, legal)
    if not (policy.log_probs.sum() + values.sum()).isfinite():
        raise DivergenceError("the network's logits or values are not all finite numbers")
    return policy.mode().numpy(), values.detach().float().numpy()


def lambda_returns(
    rewards: NDArray[np.float32],
    values: NDArray[np.float32],
    dones: NDArray[np.float32],
    gamma: float,
    gae_lambda: float,
) -> NDArray[np.float32]:
    """The value head's targets, by TD(λ). `values` runs one step past the last move."""
    returns = values.copy()
    for step in reversed(range(len(values) - 1)):
        ahead = gae_lambda * returns[step + 1] + (1 - gae_lambda) * values[step + 1]
        returns[step] = rewards[step] + gamma * (1 - dones[step]) * ahead
    return returns[:-1]


def _seat_teacher(policy: Policy, games: SideBatch, seed: int) -> BatchDriver:
    teacher = BatchDriver(games.batch, dict.fromkeys(games.seats, policy), seed)
    teacher.reset(None)
    return teacher
