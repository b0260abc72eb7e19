"""The inputs of architecture 1, worked out from an observation. Nothing here is learned."""

import math
from typing import Final, NamedTuple

import torch
from torch import Tensor, nn

from pandemic_agents.networks.columns import Columns
from pandemic_agents.networks.roads import Roads
from pandemic_env import layout
from pandemic_env.search.board import CITIES, COLOURS, PURPLE, SPACES, STANDARD_COLOURS, colour_of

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
MAX_SEATS: Final = SPECS["present"].size
_HINTERLANDS: Final = SPECS["rules"].offset + layout().axes["rules"][0].index("hinterlands")
_SCIENTIST: Final = layout().axes["roles"][1].index("scientist")


class Parts(dict[str, Tensor]):
    """The observations' tensors by name, cut out when first read.

    The four Hinterlands are cut off unless one of the games has them, which changes no result.
    """

    def __init__(self, numbers: Tensor) -> None:
        self._numbers = numbers
        self.hinterlands = numbers[:, _HINTERLANDS, None] > 0
        self.spaces = SPACES if self.hinterlands.any() else CITIES

    def __missing__(self, name: str) -> Tensor:
        spec, numbers = SPECS[name], self._numbers
        *outer, inner = spec.shape
        shape = (len(numbers), *outer, self.spaces if spec.scope == "space" else inner)
        strides = (numbers.shape[1], *(inner for _ in outer), 1)
        # One call, where narrowing, viewing and slicing would be three.
        self[name] = numbers.as_strided(shape, strides, numbers.storage_offset() + spec.offset)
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


class FeatureExtractor(nn.Module):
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

    def forward(self, observations: Tensor, precision: torch.dtype = torch.float32) -> Features:
        numbers = observations.float().contiguous()
        parts = Parts(numbers)
        parts["pawns"] = _viewer_first(parts)
        bases = (parts["stations"] + parts["factories"]).sign_()
        sources = torch.stack([bases, *_own_and_others(parts["pawns"])])
        distances = self._distance_from(parts, sources)
        missing = _cards_missing(parts)
        planes = [
            *self._disease_planes(parts),
            *_travel_planes(parts, sources[1:], distances),
            *_card_planes(parts, missing, self.space_colours[:, : parts.spaces]),
            *_vaccine_planes(parts),
            self.unread_planes(numbers)[..., : parts.spaces].transpose(0, 1),
        ]
        planes = [plane if plane.ndim == 3 else plane[None] for plane in planes]
        return Features(
            cities=_joined(planes, 0, precision).transpose(0, 1),
            colours=self._colours(parts, missing).to(precision),
            table=_joined(self._table(parts, numbers), 1, precision),
            pawns=(parts["pawns"] @ self.space_ids[: parts.spaces]).long(),
            bases=bases.to(precision),
            to_base=distances[0].to(precision),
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

    def _colours(self, parts: Parts, missing: Tensor) -> Tensor:
        own, others = missing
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
        graded = (missing[:, None] <= self.steps[:, None, None]).flatten(0, 1).float()
        return torch.cat([torch.stack(single), graded]).permute(1, 2, 0).contiguous()

    def _table(self, parts: Parts, numbers: Tensor) -> list[Tensor]:
        seats = self.seats(numbers)
        return [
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


def _joined(pieces: list[Tensor], dim: int, precision: torch.dtype) -> Tensor:
    """Converts each piece as it is copied, which saves a pass over the whole."""
    shape = list(pieces[0].shape)
    shape[dim] = sum(piece.shape[dim] for piece in pieces)
    return torch.cat(pieces, dim, out=pieces[0].new_empty(shape, dtype=precision))


def _own_and_others(by_seat: Tensor) -> tuple[Tensor, Tensor]:
    return by_seat[:, 0], by_seat[:, 1:].sum(dim=1)


def _viewer_first(parts: Parts) -> Tensor:
    """The pawns. The Bio-Terrorist has no seat among them, so in his view he goes in front."""
    if not parts["is_bioterrorist"].any():
        return parts["pawns"].contiguous()
    with_his = torch.cat([parts["bioterrorist_city"][:, None], parts["pawns"][:, :-1]], dim=1)
    return torch.lerp(parts["pawns"], with_his, parts["is_bioterrorist"][..., None])


def _travel_planes(parts: Parts, pawns: Tensor, distances: Tensor) -> list[Tensor]:
    """`pawns` are the viewer's and the others'. `distances` are from bases and from those."""
    to_base, by_road = distances[0], distances[1:]
    boarding = torch.add(to_base + FAR, pawns.sign(), alpha=-FAR).amin(dim=2, keepdim=True)
    moves = torch.minimum(by_road, boarding + 1 + to_base)
    return [
        pawns,
        (parts["pawns"] * parts["picked_seat"][..., None]).sum(dim=1),
        to_base.clamp(max=5) / 2 - 1,
        moves.clamp(max=6) / 2 - 1.5,
        (parts["actions_left"] - moves[0]).clamp_(-1, 1),
        (4 - moves[1]).clamp_(-1, 1),
    ]


def _cards_missing(parts: Parts) -> Tensor:
    """[2, game, colour]: the cards that the viewer lacks for a cure, and the best of the others.

    Many, once it is cured.
    """
    needed = 5 - parts["roles"][..., _SCIENTIST, None]
    held = parts["hand_colours"]
    for_purple = held.sum(dim=2, keepdim=True) * parts["supply"][:, None, PURPLE:].sign()
    lacking = needed - torch.cat([held, for_purple], dim=2)
    missing = torch.stack([lacking[:, 0], lacking[:, 1:].amin(dim=1)])
    return missing.masked_fill_(parts["cured"] > 0, 5.0)


def _card_planes(parts: Parts, missing: Tensor, space_colours: Tensor) -> list[Tensor]:
    """The viewer's cards and the others', each also weighed by either's progress to their cure."""
    hands = torch.stack(_own_and_others(parts["hands"]))
    standard = missing[..., :STANDARD_COLOURS]
    progress = (2 - standard / 2.5) @ space_colours
    can_cure = standard[0].amin(dim=1, keepdim=True) <= 0
    return [hands, (hands[:, None] * progress).flatten(0, 1), parts["stations"] * can_cure]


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
