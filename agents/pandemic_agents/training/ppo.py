"""Reinforcement learning: sb3-contrib's MaskablePPO, driving our network."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import PyTorchObs, Schedule
from stable_baselines3.common.utils import ConstantSchedule
from torch import Tensor

from pandemic_agents.networks.base import Network
from pandemic_agents.training.config import Config
from pandemic_agents.training.games import side_batch
from pandemic_agents.vec_env import BatchVecEnv


class Ppo:
    """Each step plays one rollout and learns from it."""

    def __init__(
        self, config: Config, network: Network, optimiser: torch.optim.Optimizer, seed: int
    ) -> None:
        self._settings = settings = config.ppo
        self._rollout = settings.games * settings.steps
        self._model = MaskablePPO(
            _ActorCritic,
            BatchVecEnv(side_batch(config, settings.games, seed)),
            learning_rate=settings.learning_rate,
            n_steps=settings.steps,
            batch_size=settings.batch_size,
            n_epochs=settings.epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip_range,
            ent_coef=settings.entropy_weight,
            vf_coef=settings.value_weight,
            policy_kwargs={"network": network, "optimiser": optimiser},
            device=network.device,
        )
        self._model.set_logger(Logger(folder=None, output_formats=[]))

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        model = self._model
        model.lr_schedule = ConstantSchedule(self._settings.learning_rate * (1 - fraction))
        model.learn(self._rollout, reset_num_timesteps=False)
        logged = model.logger.name_to_value
        scalars = {name.removeprefix("train/"): float(value) for name, value in logged.items()}
        if episodes := model.ep_info_buffer:
            scalars["return"] = float(np.mean([episode["r"] for episode in episodes]))
            scalars["win_rate"] = float(np.mean(model.ep_success_buffer or [0.0]))
        return self._rollout, scalars


class _ActorCritic(MaskableActorCriticPolicy):
    """Gives SB3 a network that takes the mask itself, and so scores only legal actions."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        network: Network,
        optimiser: torch.optim.Optimizer,
    ) -> None:
        super().__init__(observation_space, action_space, lr_schedule)
        self.network = network
        self.optimizer = optimiser

    def _build(self, lr_schedule: Schedule) -> None:
        """SB3's own layers are not wanted."""

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_odds, values = self.network(obs, torch.as_tensor(action_masks, device=obs.device))
        actions = log_odds.argmax(dim=1) if deterministic else draw_actions(log_odds)
        return actions, values, log_odds.gather(1, actions[:, None])[:, 0]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_odds, values = self.network(obs, action_masks)
        entropy = -(log_odds.softmax(dim=1) * log_odds).sum(dim=1)
        return values, log_odds.gather(1, actions[:, None])[:, 0], entropy

    def predict_values(self, obs: PyTorchObs) -> Tensor:
        assert isinstance(obs, Tensor)
        return self.network.value(obs)


def draw_actions(log_odds: Tensor) -> Tensor:
    """Sample with one random number a row, where `multinomial` takes one for every id."""
    running = log_odds.softmax(dim=1).cumsum(dim=1)
    total = running[:, -1:]
    # Above 0 and at most the total, so it lands on an action whose odds are not zero.
    return torch.searchsorted(running, (1 - torch.rand_like(total)) * total)[:, 0]
