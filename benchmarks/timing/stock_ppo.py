"""The baseline for PPO: an unchanged MaskablePPO on a `DummyVecEnv` of `pandemic/Board-v0`.

It trains one of two networks, each of which our trainer also takes. One is SB3's `MlpPolicy`.
The other is the board network, which needs a policy of its own.
"""

from functools import partial
from typing import Any, Final, NamedTuple

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule
from stable_baselines3.common.vec_env import DummyVecEnv
from torch import Tensor, nn

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.networks.base import Network, pick
from pandemic_agents.networks.layers import FirstLinear, Head, Linear
from pandemic_agents.training.hardware import keep_freed_memory
from pandemic_agents.training.ppo import sb3_settings
from pandemic_env import layout
from pandemic_env.envs import referee

WIDTH: Final = 256
ADAM: Final = {"eps": 1e-6, "fused": True}  # As in a training run.
MLP: Final = {"net_arch": [WIDTH, WIDTH], "optimizer_kwargs": ADAM}


class Stock:
    """SB3's MaskablePPO with the same `step` method as `Ppo`. It trains `network` in place."""

    def __init__(self, config: Config, network: Network, seed: int) -> None:
        keep_freed_memory()  # It affects the whole process, so both trainers get it.
        self._settings, self._network = config.ppo, network
        make = partial(gymnasium.make, "pandemic/Board-v0", preset=config.preset, **config.options)
        is_mlp = isinstance(network, Mlp)
        self.model = MaskablePPO(
            "MlpPolicy" if is_mlp else BoardPolicy,
            DummyVecEnv([make] * config.ppo.games),
            policy_kwargs=MLP if is_mlp else {"network": network},
            seed=seed,
            device="cpu",
            **sb3_settings(config.ppo),
        )
        self.model.set_logger(Logger(folder=None, output_formats=[]))
        if isinstance(network, Mlp):
            network.share_weights_with(self.model.policy)

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        settings = self._settings
        self.model.lr_schedule = ConstantSchedule(settings.learning_rate * (1 - fraction))
        self.model.learn(settings.games * settings.steps, reset_num_timesteps=False)
        return settings.games * settings.steps, {}


class BoardPolicy(MaskableActorCriticPolicy):
    """SB3's policy, with our network in place of its layers. Masking and sampling are its own.

    SB3's hook for custom layers gets no mask, and would have the network score all 464 actions.
    This hands the mask over, so that it scores only the legal ones, as in our trainer.
    """

    def __init__(self, *args: Any, network: Network, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.network = network
        self.optimizer = torch.optim.Adam(network.parameters(), **ADAM)

    def _build(self, lr_schedule: Any) -> None:
        """SB3's own layers are not wanted."""

    def forward(self, obs: Tensor, deterministic: bool = False, action_masks: Any = None) -> Any:
        distribution, values = self._distribution_and_values(obs, action_masks)
        actions = distribution.get_actions(deterministic=deterministic)
        return actions, values, distribution.log_prob(actions)

    def evaluate_actions(self, obs: Tensor, actions: Tensor, action_masks: Any = None) -> Any:
        distribution, values = self._distribution_and_values(obs, action_masks)
        return values, distribution.log_prob(actions), distribution.entropy()

    def predict_values(self, obs: Any) -> Tensor:
        return self.network.value(obs)

    def _distribution_and_values(
        self, observations: Tensor, masks: Any
    ) -> tuple[MaskableDistribution, Tensor]:
        legal = torch.as_tensor(masks).nonzero(as_tuple=True)
        scores, values = self.network.score(self.network.glance(observations), *legal)
        logits = scores.new_zeros(masks.shape).index_put_(legal, scores)
        distribution = self.action_dist.proba_distribution(action_logits=logits)
        distribution.apply_masking(masks)
        return distribution, values


class Numbers(NamedTuple):
    """The MLP's features are the observations themselves."""

    observations: Tensor


class Mlp(Network):
    """SB3's `MlpPolicy` rebuilt from our layers, with initial weights sampled by SB3.

    Its actor and its critic each have two layers. The first layers of both are one matrix here.
    """

    def __init__(self) -> None:
        nn.Module.__init__(self)
        self.layout = layout()
        self.first = FirstLinear(self.layout.size, 2 * WIDTH)
        self.policy_layer, self.value_layer = Linear(WIDTH, WIDTH), Linear(WIDTH, WIDTH)
        self.logits, self.critic = Linear(WIDTH, self.layout.actions), Head(WIDTH)
        spaces = referee.observation_space(self.layout), referee.action_space(self.layout)
        for own, theirs in self._pairs(MaskableActorCriticPolicy(*spaces, lambda _: 0.0, **MLP)):
            own.copy_(theirs.data)

    def share_weights_with(self, policy: MaskableActorCriticPolicy) -> None:
        for own, theirs in self._pairs(policy):
            theirs.data = own

    def glance(self, observations: Tensor, precision: torch.dtype = torch.float32) -> Numbers:
        return Numbers(observations.to(precision))

    def score(self, seen: Numbers, games: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        for_policy, for_value = self.first(seen.observations).tanh().chunk(2, dim=1)
        logits = self.logits(self.policy_layer(for_policy.contiguous()).tanh())
        values = self.critic(self.value_layer(for_value.contiguous()).tanh())
        return pick(logits, games, actions).float(), values

    def value_of(self, seen: Numbers) -> Tensor:
        nothing = torch.zeros(0, dtype=torch.long)
        return self.score(seen, nothing, nothing)[1]

    def _pairs(self, policy: MaskableActorCriticPolicy) -> list[tuple[Tensor, Tensor]]:
        """Each of our tensors, or halves of one, with SB3's."""
        actor, critic = policy.mlp_extractor.policy_net, policy.mlp_extractor.value_net
        theirs = (actor[0], critic[0], actor[2], critic[2], policy.action_net, policy.value_net)
        later = (self.policy_layer, self.value_layer, self.logits, self.critic)
        return [
            pair
            for name in ("weight", "bias")
            for pair in zip(
                [*getattr(self.first, name).data.chunk(2), *(getattr(x, name).data for x in later)],
                [getattr(layer, name) for layer in theirs],
                strict=True,
            )
        ]
