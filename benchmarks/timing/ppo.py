"""PPO on the 4-player standard game: our trainer, and stock MaskablePPO with the same network."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Final

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule
from stable_baselines3.common.vec_env import DummyVecEnv
from torch import Tensor

from pandemic_agents.networks.base import Network
from pandemic_agents.networks.policy import new_network, torch_threads
from pandemic_agents.training.config import Config, load_config
from pandemic_agents.training.hardware import cpu_has_bfloat16, keep_freed_memory
from pandemic_agents.training.ppo import Ppo, sb3_settings

STOCK: Final = "Stock MaskablePPO"
FLOAT32: Final = "Our PPO, float32"
BFLOAT16: Final = "Our PPO, bfloat16"
GAME: Final = ("preset=standard", "players=4", "workers=1")
# The default settings, but for a rollout short enough to interleave.
TIMED: Final = ("ppo.steps=32",)


class StockPolicy(MaskableActorCriticPolicy):
    """SB3's policy, with our network in place of its layers. Masking and sampling are its own.

    SB3's hook for custom layers gets no mask, and would have the network score all 464 actions.
    This hands the mask over, so that it scores only the legal ones, as in our trainer.
    """

    def __init__(self, *args: Any, network: Network, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.network = network
        self.optimizer = adam(network)

    def _build(self, lr_schedule: Any) -> None:
        """SB3's own layers are not wanted."""

    def forward(self, obs: Tensor, deterministic: bool = False, action_masks: Any = None) -> Any:
        distribution, values = self._judge(obs, action_masks)
        actions = distribution.get_actions(deterministic=deterministic)
        return actions, values, distribution.log_prob(actions)

    def evaluate_actions(self, obs: Tensor, actions: Tensor, action_masks: Any = None) -> Any:
        distribution, values = self._judge(obs, action_masks)
        return values, distribution.log_prob(actions), distribution.entropy()

    def predict_values(self, obs: Any) -> Tensor:
        return self.network.value(obs)

    def _judge(self, observations: Tensor, masks: Any) -> tuple[MaskableDistribution, Tensor]:
        legal = torch.as_tensor(masks).nonzero(as_tuple=True)
        scores, values = self.network.score(self.network.glance(observations), *legal)
        logits = scores.new_zeros(masks.shape).index_put_(legal, scores)
        distribution = self.action_dist.proba_distribution(action_logits=logits)
        distribution.apply_masking(masks)
        return distribution, values


class Stock:
    """An unchanged MaskablePPO on a `DummyVecEnv` of `pandemic/Board-v0`, stepped as `Ppo` is."""

    def __init__(self, config: Config, network: Network, seed: int) -> None:
        keep_freed_memory()  # It holds for a whole process, so both sides have it.
        self._settings = config.ppo
        make = partial(gymnasium.make, "pandemic/Board-v0", preset=config.preset, **config.options)
        self.model = MaskablePPO(
            StockPolicy,
            DummyVecEnv([make] * config.ppo.games),
            policy_kwargs={"network": network},
            seed=seed,
            device="cpu",
            **sb3_settings(config.ppo),
        )
        self.model.set_logger(Logger(folder=None, output_formats=[]))

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        settings = self._settings
        self.model.lr_schedule = ConstantSchedule(settings.learning_rate * (1 - fraction))
        self.model.learn(settings.games * settings.steps, reset_num_timesteps=False)
        return settings.games * settings.steps, {}


def adam(network: Network) -> torch.optim.Optimizer:
    """The optimiser of a training run."""
    return torch.optim.Adam(network.parameters(), eps=1e-6, fused=True)


def names() -> list[str]:
    """The trainers that this CPU can run well."""
    return [STOCK, FLOAT32, BFLOAT16] if cpu_has_bfloat16() else [STOCK, FLOAT32]


def new_trainer(name: str, settings: Sequence[str], seed: int) -> tuple[Stock | Ppo, Network]:
    """One seed gives every trainer the same first weights."""
    config = load_config(settings=[*GAME, *settings, f"bfloat16={name == BFLOAT16}"])
    torch.manual_seed(seed)
    network = new_network(config)
    if name == STOCK:
        return Stock(config, network, seed), network
    return Ppo(config, network, adam(network), seed), network


def trainers(seed: int = 0) -> dict[str, Iterator[int]]:
    """Each `next` plays a rollout, learns from it on one thread, and gives its samples."""
    return {name: _rollouts(new_trainer(name, TIMED, seed)[0]) for name in names()}


def _rollouts(trainer: Stock | Ppo) -> Iterator[int]:
    while True:
        with torch_threads(1):
            samples, _ = trainer.step(0.0)
        yield samples
