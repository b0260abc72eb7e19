"""What both games' networks share: read the position once, then score only the legal actions."""

from typing import Any

import torch
from torch import Tensor, nn

from pandemic_agents.networks.history import HistoryReader
from pandemic_agents.networks.layers import Head, Linear, Widths, look_up, own_precision, rounded_up
from pandemic_agents.networks.legal import NEVER, legal_pairs
from pandemic_env import Layout


class Network(nn.Module):
    """Maps observations and masks to the log-probability of each action, and a value.

    `reader.features` works out fixed features from observations. `reader` turns those into a
    position, whose `whole` sums up each game. The layers work in the features' precision.
    """

    history: HistoryReader | None

    def __init__(self, widths: Widths, layout: Layout, reader: Any, actor: "Actor") -> None:
        super().__init__()
        self.layout = layout
        self.reader = reader
        self.actor = actor
        self.critic = nn.Sequential(
            Linear(widths.trunk, widths.action), nn.ReLU(inplace=True), Head(widths.action)
        )

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        pairs = legal_pairs(masks)
        with own_precision(observations.device) as precision:
            position = self.read(observations, precision)
            padded = rounded_up(pairs, precision)
            scores = self.actor(position, padded // masks.shape[1], padded % masks.shape[1])
            logits = scores.new_full((masks.numel(),), NEVER).scatter_(
                0, pairs, scores[: len(pairs)]
            )
            return logits.view(masks.shape).log_softmax(dim=1), self.critic(position.whole)

    def read(self, observations: Tensor, precision: torch.dtype) -> Any:
        if self.history is None:
            return self.reader(self.reader.features(observations, precision))
        features = self.reader.features(observations[:, : self.history.start], precision)
        return self.reader(features, self.history(observations, precision))


class Actor(nn.Module):
    """Scores each legal action from its kind, and from the features of what it names.

    Ids of one kind, such as every `treat`, share their weights.
    """

    kinds: Tensor

    def __init__(self, widths: Widths, kinds: Tensor, named_features: int) -> None:
        super().__init__()
        self.register_buffer("kinds", kinds.contiguous(), persistent=False)
        width = widths.action
        self.named = Linear(named_features, width)
        self.kind = nn.Embedding(len(kinds), 2 * width)
        self.whole = Linear(widths.trunk, 2 * width)
        self.score = nn.Sequential(Linear(width, width), nn.ReLU(inplace=True), Head(width))
        nn.init.normal_(self.kind.weight, std=0.3)

    def forward(self, position: Any, games: Tensor, actions: Tensor) -> Tensor:
        named = self.named(self.named_by(position, games, actions))
        kinds = self.kinds.index_select(0, actions)
        game_scale, game_shift = self.whole(position.whole).chunk(2, dim=1)
        kind_scale, kind_shift = self.kind.weight.chunk(2, dim=1)
        scale = (
            (1 + game_scale).index_select(0, games).add_(look_up(kind_scale, kinds, named.dtype))
        )
        shift = game_shift.index_select(0, games).add_(look_up(kind_shift, kinds, named.dtype))
        scores: Tensor = self.score(shift.addcmul_(named, scale).relu_())
        return scores

    def named_by(self, position: Any, games: Tensor, actions: Tensor) -> Tensor:
        """[action, feature], for the action `actions[n]` in the game `games[n]`."""
        raise NotImplementedError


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
