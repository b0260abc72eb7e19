"""Positions that a learner reaches, labelled with its teacher's moves."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.networks.base import Network, best_actions
from pandemic_agents.networks.policy import torch_threads
from pandemic_agents.registry.loading import as_policy
from pandemic_agents.settings.agent_names import Agent
from pandemic_agents.training.games import side_batch
from pandemic_env.engine.layout import Layout
from pandemic_env.envs.driver import BatchDriver
from pandemic_env.envs.side_batch import SideBatch
from pandemic_env.policies import Policy


class Lessons(NamedTuple):
    """Arrays with a row for each decision. `returns` is what the value head should predict."""

    observations: NDArray[np.uint8]
    masks: NDArray[np.int8]
    actions: NDArray[np.int64]
    returns: NDArray[np.float32]

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return tuple(self)

    @classmethod
    def blank(cls, layout: Layout, *shape: int) -> "Lessons":
        return cls(
            np.zeros((*shape, layout.size), np.uint8),
            np.zeros((*shape, layout.actions), np.int8),
            np.zeros(shape, np.int64),
            np.zeros(shape, np.float32),
        )


class Assignment(NamedTuple):
    """What the jobs of a round share. A job's lessons depend only on this and its seed."""

    config: Config
    teacher: Agent
    opponent: Agent
    network: Network
    teacher_share: float
    steps: int


def collect(job: Assignment, seed: int) -> Lessons:
    """Play games in which the teacher makes its share of the moves and the network the rest."""
    size = job.config.imitation.games
    games = side_batch(job.config, size, seed, job.opponent)
    teacher = _seat_teacher(as_policy(job.teacher), games, seed)
    chance = np.random.default_rng(seed)
    lessons = Lessons.blank(job.network.layout, job.steps, size)
    values, rewards, dones = np.zeros((3, job.steps + 1, size), np.float32)
    observations, masks = games.reset()
    with torch.inference_mode(), torch_threads(1):
        for step in range(job.steps):
            lessons.observations[step], lessons.masks[step] = observations, masks
            lessons.actions[step] = np.asarray(teacher.decide(observations, masks))
            log_odds, values[step] = job.network(torch.tensor(observations), torch.tensor(masks))
            guided = chance.random(size) < job.teacher_share
            actions = np.where(guided, lessons.actions[step], best_actions(log_odds, masks))
            observations, masks, rewards[step], dones[step] = games.step(actions)
            teacher.forget(games.finished)
        values[-1] = job.network.value(torch.tensor(observations))
    ppo = job.config.ppo
    lessons.returns[:] = lambda_returns(rewards, values, dones, ppo.gamma, ppo.gae_lambda)
    return Lessons._make(array.reshape(-1, *array.shape[2:]) for array in lessons.arrays)


def lambda_returns(
    rewards: NDArray[np.float32],
    values: NDArray[np.float32],
    dones: NDArray[np.float32],
    gamma: float,
    gae_lambda: float,
) -> NDArray[np.float32]:
    """The targets that PPO will give the value head. `values` runs one step past the last move."""
    returns = values.copy()
    for step in reversed(range(len(values) - 1)):
        ahead = gae_lambda * returns[step + 1] + (1 - gae_lambda) * values[step + 1]
        returns[step] = rewards[step] + gamma * (1 - dones[step]) * ahead
    return returns[:-1]


def _seat_teacher(policy: Policy, games: SideBatch, seed: int) -> BatchDriver:
    teacher = BatchDriver(games.batch, dict.fromkeys(games.seats, policy), seed)
    teacher.reset(None)
    return teacher
