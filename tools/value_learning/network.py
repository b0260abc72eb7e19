"""The planner's value network in torch, which converts to and from `Values`."""

from itertools import pairwise

import torch
from torch import nn

from pandemic_agents.planner.features.board import SETS
from pandemic_agents.planner.values import HEADS, SetEncoder, Values

# The widths of the hidden layers: of each set's encoder, and then of the layers after them.
BOARD_WIDTHS = ([(96, 48), (48,), (48,)], (128, 32))
DICE_WIDTHS = ([], (96, 32))
LEAST_SCALE = 0.3  # A rare feature would otherwise be blown up.


class Perceptron(nn.Module):
    """Linear layers with ReLUs between them. The first inputs are standardised like `sample`."""

    def __init__(self, sample: torch.Tensor, sizes: tuple[int, ...]) -> None:
        super().__init__()
        others = (0, sizes[0] - sample.shape[1])
        scale = sample.std(dim=0, correction=0).clamp(min=LEAST_SCALE)
        self.mean = nn.Buffer(nn.functional.pad(sample.mean(dim=0), others))
        self.scale = nn.Buffer(nn.functional.pad(scale, others, value=1.0))
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        hidden = nn.functional.linear(inputs, *self._first_layer())
        for layer in self.layers[1:]:
            hidden = layer(hidden.relu())
        return hidden

    def _first_layer(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Its weight and bias, with the standardisation folded in."""
        weight = self.layers[0].weight / self.scale
        return weight, self.layers[0].bias - weight @ self.mean

    @torch.no_grad()
    def matrices(self) -> list:
        """The layers as `Values` has them."""
        pairs = [self._first_layer(), *((layer.weight, layer.bias) for layer in self.layers[1:])]
        return [torch.column_stack(pair).numpy() for pair in pairs]

    @torch.no_grad()
    def load(self, matrices: list) -> None:
        for layer, matrix in zip(self.layers, map(torch.tensor, matrices), strict=True):
            layer.weight.copy_(matrix[:, :-1])
            layer.bias.copy_(matrix[:, -1])
        self.layers[0].bias += self.layers[0].weight @ self.mean
        self.layers[0].weight *= self.scale


class ValueNetwork(nn.Module):
    """Gives the same logits as its `values()`. `sample` is some rows of a game's features."""

    def __init__(self, game_name: str, sample: torch.Tensor) -> None:
        super().__init__()
        self.sets = [] if game_name == "dice" else SETS
        set_widths, widths = DICE_WIDTHS if game_name == "dice" else BOARD_WIDTHS
        plain, *sets = self._split(sample)
        self.encoders = nn.ModuleList(
            Perceptron(members.flatten(0, 1), (members.shape[2], *hidden))
            for members, hidden in zip(sets, set_widths, strict=True)
        )
        inputs = plain.shape[1] + sum(hidden[-1] for hidden in set_widths)
        self.trunk = Perceptron(plain, (inputs, *widths, len(HEADS)))

    def _split(self, rows: torch.Tensor) -> list[torch.Tensor]:
        sizes = [members * features for members, features in self.sets]
        parts = rows.split([rows.shape[1] - sum(sizes), *sizes], dim=1)
        plain, *sets = (part.float() for part in parts)
        pairs = zip(sets, self.sets, strict=True)
        return [plain, *(members.unflatten(1, shape) for members, shape in pairs)]

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        plain, *sets = self._split(rows)
        pairs = zip(self.encoders, sets, strict=True)
        encoded = [encoder(members).relu().sum(dim=1) for encoder, members in pairs]
        return self.trunk(torch.cat([plain, *encoded], dim=1))

    def values(self) -> Values:
        pairs = zip(self.sets, self.encoders, strict=True)
        sets = [SetEncoder(members, encoder.matrices()) for (members, _), encoder in pairs]
        return Values(self.trunk.matrices(), sets)

    def load(self, values: Values) -> None:
        self.trunk.load(values.layers)
        for encoder, each in zip(self.encoders, values.sets, strict=True):
            encoder.load(each.layers)
