"""What a player sees at a glance, worked out from an observation. Nothing here is learned."""

import math
from typing import Final, NamedTuple

import torch
from torch import Tensor, nn

from pandemic_agents.networks.columns import Columns
from pandemic_agents.networks.roads import Roads
from pandemic_env.board.data import roles
from pandemic_env.board.data.world import (
    CITIES,
    COLOURS,
    PURPLE,
    SPACES,
    STANDARD_COLOURS,
    colour_of,
)
from pandemic_env.board.options import resolve
from pandemic_env.board.rules.variant import variant_of
from pandemic_env.core.seats import MAX_SEATS
from pandemic_env.engine.layout import layout

# The tensors that features stand in for. Any other goes to the network as it is.
READ: Final = (
    "cubes",
    "pawns",
    "hands",
    "infection_first",
    "infection_last",
    "hand_colours",
    "factories",
)
CITIES_PER_COLOUR: Final = CITIES // STANDARD_COLOURS
# A sum of exp(-STEEP * distance) over up to e**STEEP cities still tells the least distance.
STEEP: Final = 4.0
FAR: Final = 10

SPECS: Final = {tensor.name: tensor for tensor in layout().tensors}
_RULES: Final = list(variant_of(resolve()).named_switches())
_HINTERLANDS: Final = SPECS["rules"].offset + _RULES.index("hinterlands")


class Parts(dict[str, Tensor]):
    """The observations' tensors by name, cut out when first read.

    The four Hinterlands are cut off unless one of the games has them, which changes no result.
    """

    def __init__(self, numbers: Tensor) -> None:
        self._numbers = numbers
        self.hinterlands = numbers[:, _HINTERLANDS, None] > 0
        self.spaces = SPACES if self.hinterlands.any() else CITIES

    def __missing__(self, name: str) -> Tensor:
        spec = SPECS[name]
        part = self._numbers.narrow(1, spec.offset, spec.size).view(-1, *spec.shape)
        self[name] = part[..., : self.spaces] if spec.scope == "space" else part
        return self[name]


class Features(NamedTuple):
    """A city here is any space. There are 52 if one of the games has Hinterlands, or else 48."""

    cities: Tensor  # [game, feature, city], laid out by feature for one matrix product
    colours: Tensor  # [game, colour, feature]
    table: Tensor  # [game, feature]
    pawns: Tensor  # [game, seat]: the city of each pawn
    bases: Tensor  # [game, city]: stations and factories, between which pawns shuttle
    to_base: Tensor  # [game, city]: links to the nearest of those
    hinterlands: Tensor  # [game, 1]: whether the game has them


class Glance(nn.Module):
    """Seats after the viewer's are pooled as "the others", so any number of players fits."""

    steps: Tensor
    space_ids: Tensor
    space_colours: Tensor

    def __init__(self) -> None:
        super().__init__()
        colours = torch.tensor([colour_of(space) for space in range(SPACES)])
        constants = {
            "steps": torch.arange(4.0),
            "space_ids": torch.arange(SPACES).float(),
            "space_colours": nn.functional.one_hot(colours).T.float(),
        }
        for name, constant in constants.items():
            self.register_buffer(name, constant, persistent=False)
        self.links = Roads(lambda distances: (distances == 1).float())
        self.nearness = Roads(lambda distances: torch.exp(-STEEP * distances))
        self.unread_planes = Columns(layout(), READ, "space", lambda part: part.view(-1, SPACES))
        self.seats = Columns(layout(), READ, "seat", lambda part: part.view(MAX_SEATS, -1), 1)
        self.globals = Columns(layout(), READ, "global")

    def forward(self, observations: Tensor) -> Features:
        numbers = observations.float()
        parts = Parts(numbers)
        parts["pawns"] = _viewer_first(parts)
        pawns = (parts["pawns"] @ self.space_ids[: parts.spaces]).long()
        bases = (parts["stations"] + parts["factories"]).sign()
        to_base = self._distance_from(parts, bases)
        missing = _cards_missing(parts)
        planes = [
            *self._disease_planes(parts),
            *self._travel_planes(parts, to_base),
            *_card_planes(parts, missing, self.space_colours[:, : parts.spaces]),
            *_vaccine_planes(parts),
            *self.unread_planes(numbers)[..., : parts.spaces].unbind(dim=1),
        ]
        return Features(
            cities=torch.stack(planes).transpose(0, 1),
            colours=self._colours(parts, missing),
            table=self._table(parts, numbers),
            pawns=pawns,
            bases=bases,
            to_base=to_base,
            hinterlands=parts.hinterlands,
        )

    def _distance_from(self, parts: Parts, sources: Tensor) -> Tensor:
        """Links from the nearest source. One of weight exp(-STEEP * n) starts n moves late."""
        reached: Tensor = self.nearness(sources, parts.hinterlands)
        return reached.clamp_(min=math.exp(-STEEP * FAR)).log_().div_(-STEEP).sub_(0.01).ceil_()

    def _disease_planes(self, parts: Parts) -> list[Tensor]:
        cubes = parts["cubes"]
        most = cubes.amax(dim=1)
        full = (most - 2 - parts["quarantines"]).relu()  # A marker stops the next cube.
        latest = parts["infection_last"]
        soon = (4 / (parts["infection_first"] + latest + 2)) * latest.sign()
        own = torch.stack([full, most / 4, torch.full_like(most, 0.5)])
        full_nearby, cubes_nearby, links = self.links(own, parts.hinterlands)
        return [
            cubes.sum(dim=1) / 2,
            cubes[:, PURPLE],
            most.sign(),
            full,
            full_nearby,
            cubes_nearby,
            soon,
            full * parts["infection_risk"] / 128,
            most * parts["infection_discard"] / 2,
            links - 2,
        ]

    def _travel_planes(self, parts: Parts, to_base: Tensor) -> list[Tensor]:
        own, others = parts["pawns"][:, 0], parts["pawns"][:, 1:].sum(dim=1)
        picked = (parts["pawns"] * parts["picked_seat"][..., None]).sum(dim=1)
        from_own = self._with_shuttles(parts, own, to_base)
        from_others = self._with_shuttles(parts, others, to_base)
        return [
            own,
            others,
            picked,
            to_base.clamp(max=5) / 2 - 1,
            from_own.clamp(max=6) / 2 - 1.5,
            from_others.clamp(max=6) / 2 - 1.5,
            (parts["actions_left"] - from_own).clamp(-1, 1),
            (4 - from_others).clamp(-1, 1),
        ]

    def _with_shuttles(self, parts: Parts, pawns: Tensor, to_base: Tensor) -> Tensor:
        by_road = self._distance_from(parts, pawns)
        boarding = (to_base + FAR * (1 - pawns.sign())).amin(dim=1, keepdim=True)
        return torch.minimum(by_road, boarding + 1 + to_base)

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
            parts["doses"][:, :1] > self.steps,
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


def _card_planes(parts: Parts, missing: Tensor, space_colours: Tensor) -> list[Tensor]:
    own, others = parts["hands"][:, 0], parts["hands"][:, 1:].sum(dim=1)
    own_missing, others_missing = missing[:, 0], missing[:, 1:].amin(dim=1)
    own_progress, others_progress = (
        (1 - count[:, :STANDARD_COLOURS] / 5) @ space_colours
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


def _vaccine_planes(parts: Parts) -> list[Tensor]:
    """Where doses are made, and where the viewer could use those it carries."""
    return [
        (parts["factories"] / 2).sqrt(),
        parts["cubes"][:, PURPLE].sign() * parts["doses"][:, :1].sign(),
    ]


def _by_colour(plane: Tensor) -> Tensor:
    return plane[:, :CITIES].view(-1, STANDARD_COLOURS, CITIES_PER_COLOUR).sum(dim=2)


def _pad_purple(counts: Tensor, value: float = 0.0) -> Tensor:
    return nn.functional.pad(counts, (0, COLOURS - STANDARD_COLOURS), value=value)
