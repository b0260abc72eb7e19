"""What a player sees at a glance, worked out from an observation. Nothing here is learned."""

import math
from collections.abc import Callable
from typing import Final, NamedTuple

import torch
from torch import Tensor, nn

from pandemic_env.board.data import roles, world
from pandemic_env.board.data.seats import MAX_SEATS
from pandemic_env.board.data.world import CITIES, COLOURS, PURPLE, SPACES, STANDARD_COLOURS
from pandemic_env.board.layout import layout

# The tensors that features stand in for. Any other goes to the network as it is.
READ: Final = ("cubes", "pawns", "hands", "infection_first", "infection_last", "hand_colours")
CITIES_PER_COLOUR: Final = CITIES // STANDARD_COLOURS
# A sum of exp(-STEEP * distance) over up to e**STEEP cities still tells the least distance.
STEEP: Final = 4.0
FAR: Final = 10

SPECS: Final = {tensor.name: tensor for tensor in layout().tensors}


class Parts(dict[str, Tensor]):
    """The observations' tensors by name, cut out when first read, and without the Hinterlands."""

    def __init__(self, numbers: Tensor) -> None:
        self._numbers = numbers

    def __missing__(self, name: str) -> Tensor:
        spec = SPECS[name]
        part = self._numbers.narrow(1, spec.offset, spec.size).view(-1, *spec.shape)
        self[name] = part[..., :CITIES] if spec.scope == "space" else part
        return self[name]


class Features(NamedTuple):
    cities: Tensor  # [feature, game, city], which one matrix product reads without a copy
    colours: Tensor  # [game, colour, feature]
    table: Tensor  # [game, feature]
    pawns: Tensor  # [game, seat]: the city of each pawn
    stations: Tensor  # [game, city]
    to_station: Tensor  # [game, city]: links to the nearest station


def distances() -> Tensor:
    cities = range(CITIES)
    return torch.tensor([[world.distance(a, b) for b in cities] for a in cities]).float()


class _Columns(nn.Module):
    """Picks out every unread tensor of one scope at once, scaled to at most 1."""

    columns: Tensor
    scales: Tensor

    def __init__(self, scope: str, arrange: Callable[[Tensor], Tensor], join: int) -> None:
        super().__init__()
        specs = [s for s in SPECS.values() if s.scope == scope and s.name not in READ]
        columns = torch.cat([arrange(torch.arange(s.size) + s.offset) for s in specs], dim=join)
        self.register_buffer("columns", columns.flatten(), persistent=False)
        self.register_buffer("scales", 1 / torch.tensor(layout().high)[columns], persistent=False)

    def forward(self, numbers: Tensor) -> Tensor:
        picked = numbers.gather(1, self.columns.expand(len(numbers), -1))
        return picked.view(-1, *self.scales.shape).mul_(self.scales)


class Glance(nn.Module):
    """Seats after the viewer's are pooled as "the others", so any number of players fits."""

    links: Tensor
    nearness: Tensor
    steps: Tensor
    city_ids: Tensor

    def __init__(self) -> None:
        super().__init__()
        constants = {
            "links": (distances() == 1).float(),
            "nearness": torch.exp(-STEEP * distances()),
            "steps": torch.arange(4.0),
            "city_ids": torch.arange(CITIES).float(),
        }
        for name, constant in constants.items():
            self.register_buffer(name, constant, persistent=False)
        self.unread_planes = _Columns("space", lambda part: part.view(-1, SPACES)[:, :CITIES], 0)
        self.seats = _Columns("seat", lambda part: part.view(MAX_SEATS, -1), 1)
        self.globals = _Columns("global", lambda part: part, 0)

    def forward(self, observations: Tensor) -> Features:
        numbers = observations.float()
        parts = Parts(numbers)
        parts["pawns"] = _viewer_first(parts)
        pawns = (parts["pawns"] @ self.city_ids).long()
        to_station = self._distance_from(parts["stations"])
        missing = _cards_missing(parts)
        planes = [
            *self._disease_planes(parts),
            *self._travel_planes(parts, to_station),
            *_card_planes(parts, missing),
            *self.unread_planes(numbers).unbind(dim=1),
        ]
        return Features(
            cities=torch.stack(planes),
            colours=self._colours(parts, missing),
            table=self._table(parts, numbers),
            pawns=pawns,
            stations=parts["stations"],
            to_station=to_station,
        )

    def _distance_from(self, sources: Tensor) -> Tensor:
        """Links from the nearest source. One of weight exp(-STEEP * n) starts n moves late."""
        reached = (sources @ self.nearness).clamp_(min=math.exp(-STEEP * FAR))
        return reached.log_().div_(-STEEP).sub_(0.01).ceil_()

    def _disease_planes(self, parts: Parts) -> list[Tensor]:
        cubes = parts["cubes"]
        most = cubes.amax(dim=1)
        full = (most - 2).relu()
        latest = parts["infection_last"]
        soon = (4 / (parts["infection_first"] + latest + 2)) * latest.sign()
        return [
            cubes.sum(dim=1) / 2,
            cubes[:, PURPLE],
            most.sign(),
            full,
            full @ self.links,
            most @ self.links / 4,
            soon,
            full * parts["infection_risk"] / 128,
            most * parts["infection_discard"] / 2,
            (self.links.sum(dim=0) / 2 - 2).expand_as(most),
        ]

    def _travel_planes(self, parts: Parts, to_station: Tensor) -> list[Tensor]:
        own, others = parts["pawns"][:, 0], parts["pawns"][:, 1:].sum(dim=1)
        picked = (parts["pawns"] * parts["picked_seat"][..., None]).sum(dim=1)
        from_own = self._with_shuttles(own, to_station)
        from_others = self._with_shuttles(others, to_station)
        return [
            own,
            others,
            picked,
            to_station.clamp(max=5) / 2 - 1,
            from_own.clamp(max=6) / 2 - 1.5,
            from_others.clamp(max=6) / 2 - 1.5,
            (parts["actions_left"] - from_own).clamp(-1, 1),
            (4 - from_others).clamp(-1, 1),
        ]

    def _with_shuttles(self, pawns: Tensor, to_station: Tensor) -> Tensor:
        by_road = self._distance_from(pawns)
        boarding = (to_station + FAR * (1 - pawns.sign())).amin(dim=1, keepdim=True)
        return torch.minimum(by_road, boarding + 1 + to_station)

    def _colours(self, parts: Parts, missing: Tensor) -> Tensor:
        own, others = missing[:, 0], missing[:, 1:].amin(dim=1)
        held = _pad_purple(parts["hand_colours"].sum(dim=1))
        discarded = _pad_purple(_by_colour(parts["player_discard"]))
        single = [
            parts["cured"],
            parts["eradicated"],
            parts["picked_colour"],
            parts["supply"] / 12 - 1,
            (2 - parts["supply"] / 4).relu(),
            held / 3,
            discarded / 4,
            (others - own).clamp(-2, 2) / 2,
            (parts["cubes"] * parts["pawns"][:, :1]).sum(dim=2) / 2,
            _pad_purple(torch.zeros_like(held[:, :STANDARD_COLOURS]), 1.0),
        ]
        graded = [(count[..., None] <= self.steps).float() for count in (own, others)]
        return torch.cat([torch.stack(single, dim=2), *graded], dim=2)

    def _table(self, parts: Parts, numbers: Tensor) -> Tensor:
        seats = self.seats(numbers)
        pieces = [
            parts["actions_left"] > self.steps,
            parts["outbreaks"] > self.steps + 3,
            parts["player_cards"] < 4 * self.steps + 2,
            parts["hand_sizes"][:, :1] > self.steps + 3,
            parts["hand_sizes"][:, 1:].amax(dim=1, keepdim=True) > self.steps + 3,
            parts["cured"].sum(dim=1, keepdim=True) > self.steps,
            (2 * parts["pile_epidemics"] / parts["pile_cards"].clamp(min=1)).clamp(max=1),
            seats[:, 0],
            seats[:, 1:].sum(dim=1),
            self.globals(numbers),
        ]
        return torch.cat(pieces, dim=1)


def _viewer_first(parts: Parts) -> Tensor:
    """The pawns. The Bio-Terrorist has no seat among them, so in his view he goes in front."""
    with_his = torch.cat([parts["bioterrorist_city"][:, None], parts["pawns"][:, :-1]], dim=1)
    return torch.lerp(parts["pawns"], with_his, parts["is_bioterrorist"][..., None])


def _cards_missing(parts: Parts) -> Tensor:
    """[game, seat, colour]: the cards that each seat lacks for a cure. Many, once it is cured."""
    needed = 5 - parts["roles"][..., roles.SCIENTIST, None]
    held = parts["hand_colours"]
    for_purple = held.sum(dim=2, keepdim=True) * parts["supply"][:, None, PURPLE:].sign()
    lacking = needed - torch.cat([held, for_purple], dim=2)
    return torch.where(parts["cured"][:, None] > 0, 5.0, lacking)


def _card_planes(parts: Parts, missing: Tensor) -> list[Tensor]:
    own, others = parts["hands"][:, 0], parts["hands"][:, 1:].sum(dim=1)
    own_missing, others_missing = missing[:, 0], missing[:, 1:].amin(dim=1)
    own_progress, others_progress = (
        (1 - count[:, :STANDARD_COLOURS] / 5).repeat_interleave(CITIES_PER_COLOUR, dim=1)
        for count in (own_missing, others_missing)
    )
    can_cure = own_missing[:, :STANDARD_COLOURS].amin(dim=1, keepdim=True) <= 0
    return [
        own,
        others,
        2 * own * own_progress,
        2 * own * others_progress,
        2 * others * own_progress,
        2 * others * others_progress,
        parts["stations"] * can_cure,
    ]


def _by_colour(plane: Tensor) -> Tensor:
    return plane.view(-1, STANDARD_COLOURS, CITIES_PER_COLOUR).sum(dim=2)


def _pad_purple(counts: Tensor, value: float = 0.0) -> Tensor:
    return nn.functional.pad(counts, (0, COLOURS - STANDARD_COLOURS), value=value)
