"""What both games' networks share: read the position once, then score only the legal actions."""

import copy
from typing import Any, Final, Self

import torch
from torch import Tensor, nn

from pandemic_agents.training.config import NetworkConfig
from pandemic_env.engine.layout import Layout

# Finite, so that an illegal action's share of the entropy is 0 and not NaN.
NEVER: Final = -1e9


class Network(nn.Module):
    """Maps observations and masks to the log-odds of each action, and a value.

    `reader` turns observations into a position, whose `whole` sums up each game.
    """

    def __init__(
        self, config: NetworkConfig, layout: Layout, reader: nn.Module, actor: "Actor"
    ) -> None:
        super().__init__()
        self.layout = layout
        self.reader = reader
        self.actor = actor
        self.critic = nn.Sequential(
            nn.Linear(config.trunk, config.action), nn.ReLU(), nn.Linear(config.action, 1)
        )

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        position = self.reader(observations)
        games, actions = masks.nonzero(as_tuple=True)
        logits = torch.full(masks.shape, NEVER, device=masks.device)
        logits[games, actions] = self.actor(position, games, actions)
        return logits.log_softmax(dim=1), self.critic(position.whole)[:, 0]

    def value(self, observations: Tensor) -> Tensor:
        values: Tensor = self.critic(self.reader(observations).whole)
        return values[:, 0]

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def copy_on_cpu(self) -> Self:
        return copy.deepcopy(self).cpu()


class Actor(nn.Module):
    """Scores each legal action from its kind, and from the features of what it names.

    Ids of one kind, such as every `treat`, share their weights.
    """

    kinds: Tensor

    def __init__(self, config: NetworkConfig, kinds: Tensor, named_features: int) -> None:
        super().__init__()
        self.register_buffer("kinds", kinds.contiguous(), persistent=False)
        width = config.action
        self.named = nn.Linear(named_features, width)
        self.kind = nn.Embedding(len(kinds), 2 * width)
        self.whole = nn.Linear(config.trunk, 2 * width)
        self.score = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))
        nn.init.normal_(self.kind.weight, std=0.3)

    def forward(self, position: Any, games: Tensor, actions: Tensor) -> Tensor:
        named = self.named(self.named_by(position, games, actions))
        setting = self.whole(position.whole).index_select(0, games)
        setting = setting + self.kind.weight.index_select(0, self.kinds[actions])
        scale, shift = setting.chunk(2, dim=1)
        scores: Tensor = self.score(torch.addcmul(named + shift, named, scale).relu_())
        return scores[:, 0]

    def named_by(self, position: Any, games: Tensor, actions: Tensor) -> Tensor:
        """[action, feature], for the action `actions[n]` in the game `games[n]`."""
        raise NotImplementedError


def pick(features: Tensor, games: Tensor, items: Tensor) -> Tensor:
    """`features[games, items]`, by a call whose gradient is much quicker."""
    return features.flatten(0, 1).index_select(0, games * features.shape[1] + items)


def block_of(layout: Layout, action: int) -> tuple[str, int]:
    """The name of an id's block, and its index there."""
    name, block = next(item for item in layout.blocks.items() if action in item[1])
    return name, action - block.start
