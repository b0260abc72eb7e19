"""The baseline for PPO: an unchanged MaskablePPO on a `DummyVecEnv` of `pandemic/Board-v0`.

It trains SB3's own `MlpPolicy`. `Mlp` is the same network as a plain module, for our PPO.
"""

from functools import partial
from typing import Final

import gymnasium
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule
from stable_baselines3.common.vec_env import DummyVecEnv
from torch import Tensor, nn

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.networks.layers import FirstLinear, own_precision
from pandemic_agents.training.hardware import keep_freed_memory
from pandemic_agents.training.learner import ADAM
from pandemic_agents.training.sb3 import sb3_settings
from pandemic_env import Layout
from pandemic_env.envs import referee

WIDTH: Final = 256
MLP: Final = {"net_arch": [WIDTH, WIDTH], "optimizer_kwargs": ADAM}


class Mlp(nn.Module):
    """SB3's `MlpPolicy`: an actor and a critic of two layers each, with SB3's first weights."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        spaces = referee.observation_space(layout), referee.action_space(layout)
        policy = MaskableActorCriticPolicy(*spaces, lambda _: 0.0, **MLP)
        self.actor = nn.Sequential(*policy.mlp_extractor.policy_net, policy.action_net)
        self.critic = nn.Sequential(*policy.mlp_extractor.value_net, policy.value_net)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        numbers = observations.float()
        return self.actor(numbers), self.critic(numbers)[:, 0]


class SparseMlp(Mlp):
    """The same function, with first layers that skip the inputs that are zero in every row."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.first = FirstLinear(layout.size, 2 * WIDTH)
        for name, weight in self.first.named_parameters():
            for half, layers in zip(weight.data.chunk(2), (self.actor, self.critic), strict=True):
                half.copy_(getattr(layers[0], name).data)
        del self.actor[0], self.critic[0]

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        with own_precision(observations.device) as precision:
            for_actor, for_critic = self.first(observations.to(precision)).chunk(2, dim=1)
        return self.actor(for_actor), self.critic(for_critic)[:, 0]


class Stock:
    """SB3's MaskablePPO with the same `step` method as `Ppo`. It trains `network` in place."""

    def __init__(self, config: Config, network: Mlp, seed: int) -> None:
        keep_freed_memory()  # It affects the whole process, so both trainers get it.
        self._settings = config.ppo
        make = partial(gymnasium.make, "pandemic/Board-v0", preset=config.preset, **config.options)
        self.model = MaskablePPO(
            "MlpPolicy",
            DummyVecEnv([make] * config.ppo.games),
            policy_kwargs=MLP,
            seed=seed,
            device="cpu",
            **sb3_settings(config.ppo),
        )
        self.model.set_logger(Logger(folder=None, output_formats=[]))
        policy, layers = self.model.policy, self.model.policy.mlp_extractor
        theirs = nn.ModuleList(
            [layers.policy_net, policy.action_net, layers.value_net, policy.value_net]
        )
        for weight, own in zip(theirs.parameters(), network.parameters(), strict=True):
            weight.data = own.data

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        settings = self._settings
        self.model.lr_schedule = ConstantSchedule(settings.learning_rate * (1 - fraction))
        self.model.learn(settings.games * settings.steps, reset_num_timesteps=False)
        return settings.games * settings.steps, {}
