"""Reinforcement learning: sb3-contrib's MaskablePPO, learning from rollouts that we play."""

from collections import deque
from typing import Any, Final

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.utils import ConstantSchedule
from torch import Tensor

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.checkpoints.phases import PpoConfig
from pandemic_agents.networks.base import Network, Seen, require_numbers
from pandemic_agents.networks.choices import Choices
from pandemic_agents.training.hardware import keep_freed_memory, precision_of
from pandemic_agents.training.rollout import Decisions, Rollout
from pandemic_agents.training.tables import Step, open_tables
from pandemic_env.envs import referee
from pandemic_env.envs.driver import WAIT

GAMES_AVERAGED: Final = 100
# A CPU's bfloat16 products are compiled anew for each number of rows, so there are few numbers.
GAMES_AT_A_TIME: Final = 32


class Ppo:
    """Each step plays one rollout and learns from it."""

    def __init__(self, config: Config, learners: Any, seed: int) -> None:
        network, optimiser = learners[0].network, learners[0].optimiser
        keep_freed_memory()
        self._settings = config.ppo
        self._network, self._device = network, network.device
        self._precision = precision_of(config, network.device)
        self.model = _learner(config.ppo, network, optimiser)
        self.rollout: Rollout = self.model.rollout_buffer  # type: ignore[assignment]
        self._tables = open_tables(config, seed)
        self._now: Step | None = None
        self._unseen = np.ones(config.ppo.games, np.bool_)  # Games that it has yet to decide in.
        self._earned = np.zeros(config.ppo.games)
        self._endings: deque[tuple[float, bool]] = deque(maxlen=GAMES_AVERAGED)

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        settings, model = self._settings, self.model
        self.play()
        model.lr_schedule = ConstantSchedule(settings.learning_rate * (1 - fraction))
        model.train()
        logged = model.logger.name_to_value
        scalars = {name.removeprefix("train/"): float(value) for name, value in logged.items()}
        if self._endings:
            scalars["return"], scalars["win_rate"] = np.mean(self._endings, axis=0).tolist()
        return settings.games * settings.steps, scalars

    @torch.inference_mode()
    def play(self) -> None:
        """Fill the rollout. No game is truncated, so only its last step needs an estimate."""
        now = self._now or self._tables.reset()
        self.rollout.reset()
        while (games := self._due(now)).size or not now.asked.all():
            actions = np.full(len(now.asked), WAIT)
            if games.size:
                actions[games] = self._decide(now, games)
            now = self._tables.step(actions)
            self._pay(now)
        values = self._network.value_of(self._glance(now.observations))
        self.rollout.compute_returns_and_advantage(values, self._unseen)
        self._now = now

    def close(self) -> None:
        self._tables.close()

    def _due(self, now: Step) -> NDArray[np.intp]:
        """The games to decide in now. Those furthest behind go first."""
        taken = self.rollout.taken
        games = np.flatnonzero(now.asked & (taken < self._settings.steps))
        if GAMES_AT_A_TIME < len(games) < len(taken):
            count = len(games) - len(games) % GAMES_AT_A_TIME
            return games[np.argsort(taken[games], kind="stable")[:count]]
        return games

    def _decide(self, now: Step, games: NDArray[np.intp]) -> NDArray[np.int64]:
        seen, masks = self._glance(now.observations[games]), now.masks[games]
        choices = Choices.of(masks, self._device)
        log_odds, values = self._network.weigh(seen, choices)
        require_numbers(log_odds)
        drawn = draw_actions(log_odds)[:, None]
        actions: NDArray[np.int64] = choices.ids.gather(1, drawn)[:, 0].cpu().numpy()
        odds = log_odds.gather(1, drawn)[:, 0]
        self.rollout.keep(games, Decisions(seen, masks, actions, self._unseen[games], values, odds))
        self._unseen[games] = False
        return actions

    def _pay(self, now: Step) -> None:
        """What happens before the learner's first decision in a game is none of its doing."""
        rewards, ended = now.rewards * ~self._unseen, now.dones & ~self._unseen
        self.rollout.pay(rewards)
        self._earned += rewards
        self._endings.extend(zip(self._earned[ended], now.wins[ended], strict=True))
        self._earned[ended] = 0
        self._unseen |= ended

    def _glance(self, observations: NDArray[np.uint8]) -> Seen:
        tensor = torch.as_tensor(observations, device=self._device)
        return self._network.glance(tensor, self._precision)


def _learner(
    settings: PpoConfig, network: Network, optimiser: torch.optim.Optimizer
) -> MaskablePPO:
    """A MaskablePPO with no environment, set up as its own `load` does."""
    model = MaskablePPO(
        _ActorCritic,
        None,  # type: ignore[arg-type]
        rollout_buffer_class=Rollout,
        policy_kwargs={"network": network, "optimiser": optimiser},
        device=network.device,
        _init_setup_model=False,
        **sb3_settings(settings),
    )
    model.observation_space = referee.observation_space(network.layout)
    model.action_space = referee.action_space(network.layout)
    model.n_envs = settings.games
    model._setup_model()
    model.set_logger(Logger(folder=None, output_formats=[]))
    return model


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
    ) -> None:
        super().__init__(observation_space, action_space, lr_schedule)
        self.network = network
        self.optimizer = optimiser

    def _build(self, lr_schedule: Schedule) -> None:
        """SB3's own layers are not wanted."""

    def evaluate_actions(
        self, obs: Seen, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        choices: Choices = action_masks
        log_odds, values = self.network.weigh(obs, choices)
        entropy = -(log_odds.softmax(dim=1) * log_odds).sum(dim=1)
        return values, log_odds.gather(1, choices.columns_of(actions)[:, None])[:, 0], entropy


def draw_actions(log_odds: Tensor) -> Tensor:
    """Sample with one random number a row, where `multinomial` takes one for every column."""
    running = log_odds.softmax(dim=1).cumsum(dim=1)
    total = running[:, -1:]
    # Above 0 and at most the total, so it lands on an action whose odds are not zero.
    return torch.searchsorted(running, (1 - torch.rand_like(total)) * total)[:, 0]
