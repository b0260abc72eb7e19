"""Reinforcement learning: sb3-contrib's MaskablePPO, driving our network."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.utils import ConstantSchedule
from stable_baselines3.common.vec_env import VecEnv
from torch import Tensor

from pandemic_agents.networks.base import Network, Seen
from pandemic_agents.networks.choices import Choices
from pandemic_agents.training.config import Config, PpoConfig
from pandemic_agents.training.games import side_batch
from pandemic_agents.training.hardware import keep_freed_memory, precision_of
from pandemic_agents.training.rollout import Rollout
from pandemic_agents.vec_env import BatchVecEnv


class Ppo:
    """Each step plays one rollout and learns from it."""

    def __init__(
        self, config: Config, network: Network, optimiser: torch.optim.Optimizer, seed: int
    ) -> None:
        keep_freed_memory()
        self._settings = settings = config.ppo
        self._rollout = settings.games * settings.steps
        precision = precision_of(config, network.device)
        self._games = BatchVecEnv(side_batch(config, settings.games, seed))
        self.model = _Learner(
            _ActorCritic,
            self._games,
            rollout_buffer_class=Rollout,
            policy_kwargs={"network": network, "optimiser": optimiser, "precision": precision},
            device=network.device,
            **sb3_settings(settings),
        )
        self.model.set_logger(Logger(folder=None, output_formats=[]))

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        model = self.model
        model.lr_schedule = ConstantSchedule(self._settings.learning_rate * (1 - fraction))
        model.learn(self._rollout, reset_num_timesteps=False)
        logged = model.logger.name_to_value
        scalars = {name.removeprefix("train/"): float(value) for name, value in logged.items()}
        if episodes := model.ep_info_buffer:
            scalars["return"] = float(np.mean([episode["r"] for episode in episodes]))
            scalars["win_rate"] = float(np.mean(model.ep_success_buffer or [0.0]))
        return self._rollout, scalars

    def close(self) -> None:
        self._games.close()


def sb3_settings(settings: PpoConfig) -> dict[str, Any]:
    """The config's settings, as MaskablePPO's arguments."""
    return {
        "learning_rate": settings.learning_rate,
        "n_steps": settings.steps,
        "batch_size": settings.batch_size,
        "n_epochs": settings.epochs,
        "gamma": settings.gamma,
        "gae_lambda": settings.gae_lambda,
        "clip_range": settings.clip_range,
        "ent_coef": settings.entropy_weight,
        "vf_coef": settings.value_weight,
    }


class _ActorCritic(MaskableActorCriticPolicy):
    """Gives SB3 a network that takes features and legal actions, and so scores only those."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        network: Network,
        optimiser: torch.optim.Optimizer,
        precision: torch.dtype,
    ) -> None:
        super().__init__(observation_space, action_space, lr_schedule)
        self.network = network
        self.optimizer = optimiser
        self._precision, self._device = precision, network.device

    def _build(self, lr_schedule: Schedule) -> None:
        """SB3's own layers are not wanted."""

    def glance(self, observations: Any) -> Seen:
        numbers = torch.as_tensor(observations, device=self._device)
        return self.network.glance(numbers, self._precision)

    def act(self, seen: Seen, choices: Choices) -> tuple[Tensor, Tensor, Tensor]:
        """An action drawn for each game, the game's value, and the action's log-odds."""
        log_odds, values = self.network.weigh(seen, choices)
        drawn = draw_actions(log_odds)[:, None]
        return choices.ids.gather(1, drawn)[:, 0], values, log_odds.gather(1, drawn)[:, 0]

    def evaluate_actions(
        self, obs: Seen, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        choices: Choices = action_masks
        log_odds, values = self.network.weigh(obs, choices)
        entropy = -(log_odds.softmax(dim=1) * log_odds).sum(dim=1)
        return values, log_odds.gather(1, choices.columns_of(actions)[:, None])[:, 0], entropy


class _Learner(MaskablePPO):
    """MaskablePPO's own update, after a rollout that keeps features in place of observations."""

    policy: _ActorCritic
    rollout_buffer: Rollout  # type: ignore[assignment]

    def collect_rollouts(self, env: VecEnv, *_: Any, **__: Any) -> bool:
        """No game is ever truncated, so only the last step needs a value to stand for the rest."""
        self.rollout_buffer.reset()
        with torch.inference_mode():
            for _step in range(self.n_steps):
                self._play_step(env)
            values = self.policy.network.value_of(self.policy.glance(self._last_obs))
        assert self._last_episode_starts is not None
        self.rollout_buffer.compute_returns_and_advantage(values, self._last_episode_starts)
        return True

    def _play_step(self, env: Any) -> None:
        seen, masks = self.policy.glance(self._last_obs), env.action_masks()
        self.rollout_buffer.keep(seen, masks)
        drawn, values, log_odds = self.policy.act(seen, Choices.of(masks, self.device))
        actions = drawn.cpu().numpy()
        self._last_obs, rewards, dones, infos = env.step(actions)
        starts: Any = self._last_episode_starts
        self.rollout_buffer.add(np.zeros_like(actions), actions, rewards, starts, values, log_odds)
        self._last_episode_starts = dones
        self._update_info_buffer([infos[row] for row in np.flatnonzero(dones)], dones[dones])
        self.num_timesteps += self.n_envs


def draw_actions(log_odds: Tensor) -> Tensor:
    """Sample with one random number a row, where `multinomial` takes one for every column."""
    running = log_odds.softmax(dim=1).cumsum(dim=1)
    total = running[:, -1:]
    # Above 0 and at most the total, so it lands on an action whose odds are not zero.
    return torch.searchsorted(running, (1 - torch.rand_like(total)) * total)[:, 0]
