"""A critic that sees the referee's state: every hand, and the order of both decks."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from pandemic_agents.networks.layers import Head, Linear, Widths, own_precision
from pandemic_agents.networks.second.encoder import Encoder
from pandemic_agents.networks.second.features import Features
from pandemic_agents.networks.second.parts import LAYOUT
from pandemic_env import Batch
from pandemic_env.search.board import CITIES, SPACES

# A card's nearness to the top of its deck falls by half over so many places.
HALF_LIVES = (2.0, 8.0)


class StateCritic(nn.Module):
    """Corrects a network's own value by what the deciding seat cannot know.

    A value of the state alone would bias the policy's gradient, since the policy acts on less
    (Baisero and Amato, 2022). This one starts from the value of the seat's own observation.
    It shares no weights with the policy.
    """

    half_lives: Tensor

    def __init__(self, widths: Widths) -> None:
        super().__init__()
        self.register_buffer(
            "half_lives", torch.tensor(HALF_LIVES)[:, None, None], persistent=False
        )
        sizes = {tensor.name: tensor.size for tensor in LAYOUT.referee_tensors}
        cards = sizes["player_deck"] - CITIES + sizes["epidemic_places"]
        more_inputs = len(Batch.SIDES) + 1 + sizes["decider"] + len(HALF_LIVES) * cards
        self.encoder = Encoder(widths, 2 * len(HALF_LIVES), more_inputs)
        head = Head(widths.action)
        for weight in head.parameters():
            nn.init.zeros_(weight)
        self.correction = nn.Sequential(Linear(widths.trunk, widths.action), nn.ReLU(), head)

    def forward(self, states: Tensor, sides: Tensor, values: Tensor) -> Tensor:
        """`sides` are indices into `Batch.SIDES`, and `values` are the network's own."""
        with own_precision(states.device) as precision:
            features = self.encoder.features(states[:, : LAYOUT.size], precision)
            features = self._with_secrets(features, LAYOUT.split(states), sides, values.float())
            whole = self.encoder(features, sides[:0]).whole
            informed: Tensor = values.float() + self.correction(whole)
            return informed

    def _with_secrets(
        self, features: Features, parts: dict[str, Tensor], sides: Tensor, values: Tensor
    ) -> Features:
        player_deck = self._nearness(parts["player_deck"])
        city_cards = functional.pad(player_deck[:, :CITIES], (0, 0, 0, SPACES - CITIES))
        planes = torch.cat([city_cards, self._nearness(parts["infection_deck"])])
        other_cards = [player_deck[:, CITIES:], self._nearness(parts["epidemic_places"])]
        inputs = [
            sides[:, None] == torch.arange(len(Batch.SIDES), device=sides.device),
            values[:, None],
            parts["decider"],
            torch.cat(other_cards, dim=1).flatten(0, 1).T,
        ]
        in_use, precision = features.planes, features.whole.dtype
        if in_use is not None:
            in_use = torch.cat([in_use, self.encoder.plane_count + torch.arange(len(planes))])
        return features._replace(
            cities=torch.cat([features.cities, planes.to(precision)]),
            planes=in_use,
            whole=torch.cat([features.whole, *(each.to(precision) for each in inputs)], dim=1),
        )

    def _nearness(self, places: Tensor) -> Tensor:
        """[half-life, card, game]: 1 for the top card, less for deeper ones, and 0 if absent."""
        depths = places.T.float() - 1
        return torch.exp2(-depths / self.half_lives) * (depths >= 0)
