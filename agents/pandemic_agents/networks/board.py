"""A small network shaped like the board: its weights are shared by all cities and all colours."""

from typing import Final, NamedTuple

import torch
from torch import Tensor, nn

from pandemic_agents.networks.base import Actor, Network, block_of, pick
from pandemic_agents.networks.features import CITIES_PER_COLOUR, Features, Glance
from pandemic_agents.networks.layers import Linear
from pandemic_agents.networks.roads import Roads
from pandemic_agents.training.config import NetworkConfig
from pandemic_env.board.data import actions as ids
from pandemic_env.board.data.bonus import ISOLATED_SAMPLE, REGIONAL_RESPONSE_TEAM
from pandemic_env.board.data.cards import FIRST_BONUS
from pandemic_env.board.data.world import (
    CITIES,
    COLOURS,
    PURPLE,
    SPACES,
    STANDARD_COLOURS,
    colour_of,
)
from pandemic_env.core.seats import MAX_SEATS
from pandemic_env.engine.layout import layout

# How many ids at the start of each block name a space. The Hinterlands have no cards.
PLACE_BLOCKS: Final = {
    "drive": SPACES,
    "shuttle": SPACES,
    "space": SPACES,
    "direct": CITIES,
    "card": CITIES,
}
COLOUR_BLOCKS: Final = ("treat", "colour")
# The first ids of the Bonus cards that come in each colour.
COLOURED_CARDS: Final = [
    ids.CARD + FIRST_BONUS + c for c in (REGIONAL_RESPONSE_TEAM, ISOLATED_SAMPLE)
]
PURPLE_IDS: Final = (ids.FACTORY, ids.COLLECT, ids.DISTRIBUTE, *layout().blocks["purple_card"])
OF_THE_CITY: Final = -1
# How fast each kind of goal loses its pull with every link of distance.
FALL_OFF: Final = (0.5, 0.5, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0)


class Position(NamedTuple):
    """What the network makes of a position, before it looks at any action."""

    cities: Tensor  # [game, city, feature]
    pulls: Tensor  # [game, city, goal]
    colours: Tensor  # [game, colour, feature]
    whole: Tensor  # [game, feature]
    pawns: Tensor  # [game, seat]


class BoardNetwork(Network):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config, layout(), _Reader(config), _Actor(config))


class _Reader(nn.Module):
    """Reads the table, then each colour, then each city, and sums them up."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.glance = Glance()
        blank = self.glance(torch.zeros(1, layout().size))
        city, trunk, goals = config.city, config.trunk, len(FALL_OFF)
        self.table = Linear(blank.table.shape[-1], trunk)
        self.table_to_colour = Linear(trunk, city, bias=False)
        self.colour = Linear(blank.colours.shape[-1], city)
        self.colour_to_city = Linear(city, city)
        self.table_to_city = Linear(trunk, city, bias=False)
        self.city = Linear(blank.cities.shape[1], city, bias=False)
        self.goals = _Goals(city)
        self.whole = nn.Sequential(
            Linear(trunk + 4 * city + 3 * goals, trunk), nn.ReLU(), Linear(trunk, trunk)
        )

    def forward(self, seen: Features) -> Position:
        table = self.table(seen.table).relu()
        colours = (self.colour(seen.colours) + self.table_to_colour(table)[:, None]).relu()
        cities = self._cities(seen, table, colours)
        pulls = self.goals(cities, seen)
        if (spaces := cities.shape[1]) > CITIES:
            present = seen.hinterlands | (torch.arange(spaces, device=table.device) < CITIES)
            cities, pulls = cities * present[..., None], pulls * present[..., None]
        games = torch.arange(len(table), device=table.device)[:, None]
        first_pawns = (games * spaces + seen.pawns[:, :2]).flatten()
        summary = [
            table,
            colours.sum(dim=1) / 2,
            cities.sum(dim=1) / 16,
            pulls.sum(dim=1) / CITIES,
            cities.flatten(0, 1).index_select(0, first_pawns).view(len(table), -1),
            pulls.flatten(0, 1).index_select(0, first_pawns).view(len(table), -1),
        ]
        whole = (table + self.whole(torch.cat(summary, dim=1))).relu()
        return Position(cities, pulls, colours, whole, seen.pawns)

    def _cities(self, seen: Features, table: Tensor, colours: Tensor) -> Tensor:
        setting = self.colour_to_city(colours[:, :STANDARD_COLOURS])
        setting = setting + self.table_to_city(table)[:, None]
        planes = seen.cities.transpose(0, 1).flatten(1)
        own: Tensor = self.city(planes.T).unflatten(0, (len(table), -1))
        if own.shape[1] > CITIES:
            by_city = setting.repeat_interleave(CITIES_PER_COLOUR, dim=1)
            return torch.relu_(own + torch.cat([by_city, setting], dim=1))
        by_colour = own.view(len(table), STANDARD_COLOURS, CITIES_PER_COLOUR, -1)
        return torch.relu_(by_colour + setting[:, :, None]).flatten(1, 2)


class _Goals(nn.Module):
    """Rates each city as a goal of several kinds, and finds each kind's pull in every city.

    The pull is a soft maximum over goals of worth less distance, by road or by shuttle. It lets a
    move be judged by where it leads, at the price of one product with a fixed matrix.
    """

    fall_off: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.worth = Linear(width, len(FALL_OFF), bias=False)
        self.register_buffer("fall_off", torch.tensor(FALL_OFF)[:, None, None], persistent=False)
        self.roads = Roads(lambda distances: torch.exp(-self.fall_off * distances))

    def forward(self, cities: Tensor, seen: Features) -> Tensor:
        worth = self.worth.weight.to(cities.dtype) @ cities.flatten(0, 1).T
        # In float32 from here: the sums span many orders of magnitude.
        worth = worth.float().view(-1, *cities.shape[:2])
        by_road = self.roads((3 * worth).clamp(-30, 30).exp(), seen.hinterlands)
        from_bases = (by_road * seen.bases).sum(dim=2, keepdim=True)
        to_board = torch.exp(-self.fall_off * (seen.to_base + 1))
        pulls = torch.addcmul(by_road, from_bases, to_board).log()
        return (pulls / 2).to(cities.dtype).permute(1, 2, 0).contiguous()


class _Actor(Actor):
    """An id names a city, a colour or a pawn."""

    places: Tensor
    colours: Tensor
    space_colours: Tensor

    def __init__(self, config: NetworkConfig) -> None:
        meanings = torch.tensor([_meaning(action) for action in range(layout().actions)])
        super().__init__(config, meanings[:, 0], 2 * config.city + len(FALL_OFF))
        for name, column in zip(("places", "colours"), meanings.T[1:], strict=True):
            self.register_buffer(name, column.contiguous(), persistent=False)
        space_colours = torch.tensor([colour_of(space) for space in range(SPACES)])
        self.register_buffer("space_colours", space_colours, persistent=False)

    def named_by(self, position: Position, games: Tensor, actions: Tensor) -> Tensor:
        place, colour = self.places[actions], self.colours[actions]
        city = torch.where(place < SPACES, place, position.pawns[games, (place - SPACES).relu()])
        colour = torch.where(colour == OF_THE_CITY, self.space_colours[city], colour)
        parts = [
            pick(position.cities, games, city),
            pick(position.pulls, games, city),
            pick(position.colours, games, colour),
        ]
        return torch.cat(parts, dim=1)


def _meaning(action: int) -> tuple[int, int, int]:
    """An id's kind, place and colour. Place SPACES + n is wherever seat n's pawn stands."""
    name, index = block_of(layout(), action)
    if index < PLACE_BLOCKS.get(name, 0):
        return action - index, index, OF_THE_CITY
    if name in COLOUR_BLOCKS and index < COLOURS:
        return action - index, SPACES, index
    if name == "seat" and index < MAX_SEATS:
        return action, SPACES + index, OF_THE_CITY
    for first in COLOURED_CARDS:
        if 0 <= action - first < STANDARD_COLOURS:
            return first, SPACES, action - first
    return action, SPACES, PURPLE if action in PURPLE_IDS else OF_THE_CITY
