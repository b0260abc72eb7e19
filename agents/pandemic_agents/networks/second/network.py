"""The network of architecture 2: the encoder, a score for each legal action, and a value."""

from typing import Final

import torch
from torch import Tensor, nn

from pandemic_agents.networks.board import OF_THE_CITY, meaning_of
from pandemic_agents.networks.history import HistoryReader
from pandemic_agents.networks.layers import Head, Linear, Widths, look_up, own_precision, rounded_up
from pandemic_agents.networks.legal import is_eager_on_cpu, legal_pairs
from pandemic_agents.networks.second.encoder import FIRST_SEAT, GOALS, PICKED, Encoder, Encoding
from pandemic_agents.networks.second.features import Features
from pandemic_agents.networks.second.lab import DISH_FEATURES, DISHES, LINE_FEATURES, LINES
from pandemic_agents.networks.second.parts import LAYOUT, PROMPTS
from pandemic_env import layout
from pandemic_env.search.board import COLOURS, SPACES

# What the last layers' usual first weights are multiplied by, so that all actions start alike.
SMALL_START: Final = 0.1


class SecondNetwork(nn.Module):
    """Scores each legal action from its kind, its city, and the colour or the seat that it names.

    Ids of one kind, such as every `treat`, share their weights. An illegal id's logit is 0.
    """

    kinds: Tensor
    places: Tensor
    things: Tensor
    lab_places: Tensor
    lab_kinds: Tensor

    def __init__(self, widths: Widths, history: int = 0) -> None:
        super().__init__()
        trunk, width = widths.trunk, widths.action
        self.layout = layout(history=history)
        self.encoder = Encoder(widths)
        kinds, places, things = torch.tensor([_meaning(each) for each in range(LAYOUT.actions)]).T
        used, kinds = kinds.unique(return_inverse=True)
        columns = {"kinds": kinds, "places": places, "things": things, **_in_the_lab(kinds)}
        for name, column in columns.items():
            self.register_buffer(name, column.contiguous(), persistent=False)
        self.named = Linear(widths.city + GOALS, width)
        self.kind = nn.Embedding(len(used), 2 * width)
        self.from_whole = Linear(trunk, 3 * width)
        self.from_prompt = Linear(len(PROMPTS), 3 * width, bias=False)
        self.from_lab = Linear(DISH_FEATURES + LINE_FEATURES, width, bias=False)
        self.kind_logits = Linear(width, len(used))
        self.score = nn.Sequential(Linear(width, width), nn.ReLU(inplace=True), Linear(width, 1))
        self.value = nn.Sequential(Linear(trunk, width), nn.ReLU(inplace=True), Head(width))
        nn.init.normal_(self.kind.weight, std=0.3)
        with torch.no_grad():
            for layer in (self.kind_logits, self.score[-1]):
                for weight in layer.parameters():
                    weight.mul_(SMALL_START)
        terms = self.encoder.context.out_features, width, widths.city
        self.history = HistoryReader(self.layout, widths.city, *terms) if history else None

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        pairs = legal_pairs(masks)
        with own_precision(observations.device) as precision:
            features = self.encoder.features(observations[:, : LAYOUT.size], precision)
            history = None if self.history is None else self.history(observations, precision)
            padded = rounded_up(pairs, precision)
            games, actions = padded // LAYOUT.actions, padded % LAYOUT.actions
            spaces = self._spaces(features, games, actions)
            encoding = self.encoder(features, spaces * len(masks) + games, history)
            scores = self._scores(features, encoding, games, actions, spaces)[: len(pairs)]
            logits = scores.new_zeros(masks.numel()).scatter_(0, pairs, scores)
            return logits.view(masks.shape), self.value(encoding.whole)

    def _spaces(self, features: Features, games: Tensor, actions: Tensor) -> Tensor:
        """The space that each action names, or else the one where it happens."""
        places = self.places.index_select(0, actions)
        rows = (places - SPACES).clamp_(0, len(features.places) - 1)
        at_pawn = features.places.flatten().index_select(0, rows * len(features.whole) + games)
        return torch.where(places < SPACES, places, at_pawn)

    def _scores(
        self, features: Features, encoding: Encoding, games: Tensor, actions: Tensor, spaces: Tensor
    ) -> Tensor:
        kinds, things = self.kinds.index_select(0, actions), self.things.index_select(0, actions)
        colours = self.encoder.features.space_colours.index_select(0, spaces)
        table = torch.cat([encoding.colours, encoding.seats])
        things = torch.where(things == OF_THE_CITY, colours, things).clamp_(max=len(table) - 1)
        gains = encoding.named_goals - encoding.moving_goals.index_select(0, games)
        named = self.named(torch.cat([encoding.named, gains], dim=1))
        named = named + table.flatten(0, 1).index_select(0, things * table.shape[1] + games)
        if not is_eager_on_cpu(games) or features.is_lab_prompt.any():
            named, kinds = self._with_lab(features, games, actions, named, kinds)
        width = named.shape[1]
        from_game = self.from_whole(encoding.whole) + self.from_prompt(features.prompt)
        by_game, for_kinds = from_game.split([2 * width, width], dim=1)
        by_kind = look_up(self.kind.weight, kinds, named.dtype)
        scale, shift = (by_game.contiguous().index_select(0, games) + by_kind).chunk(2, dim=1)
        scores: Tensor = self.score(torch.addcmul(named + shift, named, scale).relu_())
        kind_logits: Tensor = self.kind_logits(for_kinds.relu())
        of_kind = kind_logits.flatten().gather(0, games * kind_logits.shape[1] + kinds)
        return scores[:, 0].float() + of_kind

    def _with_lab(
        self, features: Features, games: Tensor, actions: Tensor, named: Tensor, kinds: Tensor
    ) -> tuple[Tensor, Tensor]:
        """`named` and `kinds`, with what the lab adds for ids that name a dish or a line."""
        places = self.lab_places.index_select(0, actions)
        in_lab = (features.is_lab_prompt.index_select(0, games) > 0) & (places >= 0)
        rows = places.relu() * len(features.whole) + games
        seen = features.lab.dishes_and_lines().flatten(0, 1).index_select(0, rows) * in_lab[:, None]
        lab_kinds = self.lab_kinds.index_select(0, actions)
        return named + self.from_lab(seen), torch.where(in_lab, lab_kinds, kinds)


def _in_the_lab(kinds: Tensor) -> dict[str, Tensor]:
    """Each id's dish or line, or -1, and its kind in the lab.

    Both sample dishes share a kind, as do both lines.
    """
    first = LAYOUT.blocks["number"].start
    places, lab_kinds = torch.full_like(kinds, -1), kinds.clone()
    places[first : first + DISHES + LINES] = torch.arange(DISHES + LINES)
    for pair in (first, first + DISHES):
        lab_kinds[pair + 1] = kinds[pair]
    return {"lab_places": places, "lab_kinds": lab_kinds}


def _meaning(action: int) -> tuple[int, int, int]:
    """An id's kind, its place, and its row among the colours and then the seats.

    A place is a space, or SPACES plus a row of `Features.places`.
    """
    kind, place, colour = meaning_of(action)
    if (seat := int(LAYOUT.action_targets["seat"][action])) >= 0:
        return action - seat, SPACES + FIRST_SEAT + seat, COLOURS + seat
    if LAYOUT.action_names[action].startswith("unused"):
        return 0, 0, 0
    return kind, place if place < SPACES else SPACES + PICKED, colour
