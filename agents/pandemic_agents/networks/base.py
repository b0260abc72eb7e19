"""What both games' networks share: read the position once, then score only the legal actions."""

import copy
from typing import Any, Final, Self, TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pandemic_agents.checkpoints.config import NetworkConfig
from pandemic_agents.errors import DivergenceError
from pandemic_agents.networks.choices import Choices
from pandemic_agents.networks.layers import Head, Linear
from pandemic_env import Layout

# Finite, so that an illegal action's share of the entropy is 0 and not NaN.
NEVER: Final = -1e9
ROWS_AT_A_TIME: Final = 128

# A game's `Features`: a named tuple of tensors, each with a row for each game.
Seen: TypeAlias = Any


class Network(nn.Module):
    """Maps observations and masks to the log-odds of each action, and a value.

    `reader.glance` works out fixed features from observations. `reader` turns those into a
    position, whose `whole` sums up each game. The layers work in the features' precision.
    """

    def __init__(self, config: NetworkConfig, layout: Layout, reader: Any, actor: "Actor") -> None:
        super().__init__()
        self.layout = layout
        self.reader = reader
        self.actor = actor
        self.critic = nn.Sequential(
            Linear(config.trunk, config.action), nn.ReLU(inplace=True), Head(config.action)
        )

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        games, actions = masks.nonzero(as_tuple=True)
        scores, values = self.score(self.glance(observations), games, actions)
        return _log_odds(scores, (games, actions), masks.shape), values

    def value(self, observations: Tensor) -> Tensor:
        return self.value_of(self.glance(observations))

    def value_of(self, seen: Seen) -> Tensor:
        values: Tensor = self.critic(self.reader(seen).whole)
        return values

    def glance(self, observations: Tensor, precision: torch.dtype = torch.float32) -> Seen:
        """The features. They depend on no weight, so a trainer may keep them."""
        return self.reader.glance(observations, precision)

    def weigh(self, seen: Seen, choices: Choices) -> tuple[Tensor, Tensor]:
        """As `forward`, but the log-odds have a column for each of `choices.ids`."""
        scores, values = self.score(seen, choices.games, choices.actions)
        return _log_odds(scores, (choices.games, choices.columns), choices.ids.shape), values

    def score(self, seen: Seen, games: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        """The logit of the action `actions[n]` in the game `games[n]`, and each game's value."""
        position, count = self.reader(seen), len(games)
        if position.whole.dtype != torch.float32:
            games, actions = _rounded_up(games), _rounded_up(actions)
        return self.actor(position, games, actions)[:count], self.critic(position.whole)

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
        self.named = Linear(named_features, width)
        self.kind = nn.Embedding(len(kinds), 2 * width)
        self.whole = Linear(config.trunk, 2 * width)
        self.score = nn.Sequential(Linear(width, width), nn.ReLU(inplace=True), Head(width))
        nn.init.normal_(self.kind.weight, std=0.3)

    def forward(self, position: Any, games: Tensor, actions: Tensor) -> Tensor:
        named = self.named(self.named_by(position, games, actions))
        kinds = self.kinds.index_select(0, actions)
        game_scale, game_shift = self.whole(position.whole).chunk(2, dim=1)
        kind_scale, kind_shift = self.kind.weight.to(named.dtype).chunk(2, dim=1)
        scale = (1 + game_scale).index_select(0, games).add_(kind_scale.index_select(0, kinds))
        shift = game_shift.index_select(0, games).add_(kind_shift.index_select(0, kinds))
        scores: Tensor = self.score(shift.addcmul_(named, scale).relu_())
        return scores

    def named_by(self, position: Any, games: Tensor, actions: Tensor) -> Tensor:
        """[action, feature], for the action `actions[n]` in the game `games[n]`."""
        raise NotImplementedError


def require_numbers(log_odds: Tensor) -> None:
    """Weights that are finite but huge can overflow, and then every log-odds of a row is NaN."""
    if log_odds[:, 0].isnan().any():
        raise DivergenceError("the network's scores for its actions are not finite numbers")


def best_actions(log_odds: Tensor, masks: NDArray[np.int8]) -> NDArray[np.int64]:
    """Each row's highest-scoring legal action, even if its score has sunk below `NEVER`."""
    require_numbers(log_odds)
    actions: NDArray[np.int64] = np.where(masks, log_odds.numpy(), -np.inf).argmax(axis=1)
    return actions


def _log_odds(scores: Tensor, places: tuple[Tensor, Tensor], shape: torch.Size) -> Tensor:
    return scores.new_full(shape, NEVER).index_put_(places, scores).log_softmax(dim=1)


def _rounded_up(items: Tensor) -> Tensor:
    """Repeat the last. A CPU's bfloat16 products are compiled anew for each number of rows."""
    return torch.cat([items, items[-1:].expand(-len(items) % ROWS_AT_A_TIME)])


def pick(features: Tensor, games: Tensor, items: Tensor) -> Tensor:
    """`features[games, items]`, by a call whose gradient is much quicker."""
    return features.flatten(0, 1).index_select(0, games * features.shape[1] + items)


def targets_of(layout: Layout, action: int) -> tuple[int, int, int]:
    """The space, colour and seat that an id names, with -1 for none."""
    targets = layout.action_targets
    return (
        int(targets["space"][action]),
        int(targets["colour"][action]),
        int(targets["seat"][action]),
    )
