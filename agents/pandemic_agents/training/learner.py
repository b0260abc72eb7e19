"""A network in training, with what trains it."""

from collections.abc import Mapping, Sequence
from typing import Final

import torch
from torch import Tensor, nn

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.checkpoints.tensors import (
    Tensors,
    copy_weights,
    optimiser_tensors,
    restore_optimiser,
)
from pandemic_agents.errors import ConfigError
from pandemic_agents.networks.architectures import WIDTHS
from pandemic_agents.networks.second.critic import StateCritic
from pandemic_agents.training import group
from pandemic_agents.training.hardware import precision_of
from pandemic_agents.training.muon import Muon

ADAM: Final = {"eps": 1e-6, "fused": True}


class Learner:
    """A network, its optimiser, and the sides that it plays.

    Attributes:
        critic: With `ppo.critic: state`, a separate network that sees the referee's state. It
            shares no weights with the policy, and reaches it only through PPO's advantages and
            value targets.
    """

    def __init__(self, config: Config, network: nn.Module, sides: Sequence[str]) -> None:
        self.network, self.sides = network, tuple(sides)
        self.critic = _new_critic(config).to(self.device) if config.ppo.critic == "state" else None
        self._config = config
        self.optimiser = self._new_optimiser()

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    def parameters(self) -> list[nn.Parameter]:
        return [weight for module in self._modules() for weight in module.parameters()]

    def tensors(self) -> dict[str, Tensors]:
        """What a checkpoint keeps of it, by group."""
        groups = {"latest": copy_weights(self.network)}
        if self.critic is not None:
            groups["critic"] = copy_weights(self.critic)
        return groups | {self._optimiser_group: optimiser_tensors(self.optimiser)}

    def restore(self, groups: Mapping[str, Tensors]) -> None:
        """Take what `tensors` gave. An optimiser or a critic that they lack starts afresh."""
        self.network.load_state_dict(groups["latest"])
        if self.critic is not None and groups.get("critic"):
            self.critic.load_state_dict(groups["critic"])
        restore_optimiser(self.optimiser, groups.get(self._optimiser_group, {}))

    def update(self, loss: Tensor | None, learning_rate: float, max_gradient: float) -> None:
        """Take one step down the loss's gradient, averaged over the group's processes.

        A process with no samples for this step gives None, and still takes part.
        """
        self.optimiser.zero_grad()
        if loss is not None:
            torch.autograd.backward(loss)
        if group.size() > 1:
            _average_gradients([weight for weight in self.parameters() if weight.requires_grad])
        for module in self._modules():
            nn.utils.clip_grad_norm_(module.parameters(), max_gradient)
        for settings in self.optimiser.param_groups:
            settings["lr"] = learning_rate
        self.optimiser.step()

    @property
    def _optimiser_group(self) -> str:
        """The state of one kind of optimiser, or of one set of weights, does not fit another."""
        name = "muon" if self._config.optimiser == "muon" else "optimiser"
        return name if self.critic is None else f"{name} with critic"

    def _modules(self) -> list[nn.Module]:
        return [self.network] if self.critic is None else [self.network, self.critic]

    def _new_optimiser(self) -> torch.optim.Optimizer:
        if self._config.optimiser == "muon":
            return Muon(self._modules(), precision_of(self._config, self.device), **ADAM)
        return torch.optim.Adam(self.parameters(), **ADAM)  # type: ignore[arg-type]


def _new_critic(config: Config) -> nn.Module:
    if config.game != "board":
        raise ConfigError("ppo.critic: the dice game has no secrets, so `state` would add nothing")
    return StateCritic(WIDTHS[2])


def _average_gradients(weights: Sequence[nn.Parameter]) -> None:
    """All go in one message. A weight that this process's samples did not reach counts as zero."""
    parts = [torch.zeros_like(each) if each.grad is None else each.grad for each in weights]
    mean = group.average_(torch.cat([part.flatten() for part in parts]))
    sizes = [weight.numel() for weight in weights]
    for weight, part in zip(weights, mean.split_with_sizes(sizes), strict=True):
        weight.grad = torch.empty_like(weight).copy_(part.view(weight.shape))
