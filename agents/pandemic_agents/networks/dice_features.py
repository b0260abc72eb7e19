"""What a player of the dice game sees at a glance. Nothing here is learned."""

from collections.abc import Collection
from typing import Final, NamedTuple

import torch
from torch import Tensor, nn

from pandemic_agents.networks.columns import Columns
from pandemic_env import layout
from pandemic_env.search import has
from pandemic_env.search.dice import (
    COLOURS,
    DICE_PER_COLOUR,
    MOST_IN_A_REGION,
    REGIONS,
    cure_chance,
    faces_for,
    landing_chance,
)

LAYOUT: Final = layout("dice")
MAX_SEATS: Final = len(LAYOUT.axes["present"][0])
FACES: Final = len(LAYOUT.axes["showing"][0])
CURE_TOTAL: Final = 13
HEAPS: Final = ("bag", "center", "cdc", "boxed", "drawn", "in_hand")
# The tensors that features stand in for. Any other goes to the network as it is.
READ: Final = (
    *("dice", "landing", "pawns", "samples", "locked", "showing"),
    *("cured", "given", "picked_colour", *HEAPS),
)
SCIENCE: Final = LAYOUT.axes["powers"][1].index("science")
SCIENCE_BONUS: Final = 2
USES: Final = [faces_for(move) for move in ("fly", "sail", "treat", "sample")]

Parts = dict[str, Tensor]


class Features(NamedTuple):
    """A cell is the dice of one colour in one region."""

    cells: Tensor  # [game, region, colour, feature]
    regions: Tensor  # [game, region, feature]
    colours: Tensor  # [game, colour, feature]
    seats: Tensor  # [game, seat, feature]
    table: Tensor  # [game, feature]
    present: Tensor  # [game, seat]
    pawns: Tensor  # [game, seat]: the region of each pawn
    region: Tensor  # [game]: the region picked so far, or else the viewer's
    colour: Tensor  # [game]: the colour picked so far, or else COLOURS
    seat: Tensor  # [game]: the seat picked so far, or else the viewer's


class FeatureExtractor(nn.Module):
    """Regions and colours are told apart only by their odds, so they can share weights."""

    steps: Tensor
    colour_ids: Tensor
    landing_odds: Tensor
    cure_odds: Tensor
    uses: Tensor

    def __init__(self, ignored_rules: Collection[str] = ()) -> None:
        super().__init__()
        constants = {
            "steps": torch.arange(6.0),
            "colour_ids": torch.arange(COLOURS),
            "landing_odds": torch.tensor(
                [[landing_chance(r, c) for c in range(COLOURS)] for r in range(REGIONS)]
            ),
            "cure_odds": torch.tensor([_cure_odds(colour) for colour in range(COLOURS)]),
            "uses": torch.tensor(
                [[float(has(use, face)) for use in USES] for face in range(FACES)]
            ),
        }
        for name, constant in constants.items():
            self.register_buffer(name, constant, persistent=False)
        self.planes = Columns(LAYOUT, READ, "space", lambda part: part.view(-1, REGIONS).T, 1)
        self.seats = Columns(LAYOUT, READ, "seat", lambda part: part.view(MAX_SEATS, -1), 1)
        self.globals = Columns(LAYOUT, READ, "global")
        rules = LAYOUT.split(torch.arange(LAYOUT.size))["rules"]
        for name in ignored_rules:
            column = rules[LAYOUT.axes["rules"][0].index(name)]
            self.globals.scales[self.globals.columns == column] = 0

    def forward(self, observations: Tensor, precision: torch.dtype = torch.float32) -> Features:
        numbers = observations.float()
        parts: Parts = LAYOUT.split(numbers)
        parts["with_viewer"] = (parts["pawns"] * parts["pawns"][:, :1]).sum(dim=2)
        parts["bonus"] = _cure_bonuses(parts)
        parts["odds"] = self.odds(parts["samples"], parts["bonus"])
        parts["pooled"] = self.odds(_pooled_samples(parts), parts["bonus"])
        seats = self._seats(parts, numbers)
        pawns = parts["pawns"].argmax(dim=2)
        return Features(
            cells=self._cells(parts).to(precision),
            regions=self._regions(parts, numbers).to(precision),
            colours=self._colours(parts).to(precision),
            seats=seats.to(precision),
            table=self._table(parts, numbers, seats[:, 0]).to(precision),
            present=parts["present"].to(precision),
            pawns=pawns,
            region=_picked(parts["picked_space"], pawns[:, 0]),
            colour=_picked(parts["picked_colour"], COLOURS),
            seat=parts["picked_seat"].argmax(dim=1),
        )

    def odds(self, samples: Tensor, bonuses: Tensor) -> Tensor:
        """[game, seat, colour]: the chance that a roll of so many samples finds the cure."""
        dice, bonus = samples.clamp(max=DICE_PER_COLOUR), bonuses.clamp(max=CURE_TOTAL)
        return self.cure_odds[self.colour_ids, dice.long(), bonus.long()[..., None]]

    def _cells(self, parts: Parts) -> Tensor:
        dice = parts["dice"].transpose(1, 2)
        share = parts["bag"] / parts["bag"].sum(dim=1, keepdim=True).clamp(min=1)
        coming = share * parts["infection_rate"] + parts["drawn"] + parts["in_hand"]
        threat = 2 * coming[:, None] * self.landing_odds
        full = (dice >= MOST_IN_A_REGION).float()
        planes = [
            dice.sign(),
            (dice >= 2).float(),
            full,
            threat,
            threat * full,
            full.roll(-1, dims=1),  # An outbreak spills clockwise.
            (threat * full).roll(1, dims=1),
            parts["landing"].transpose(1, 2),
        ]
        return torch.stack(planes, dim=3)

    def _regions(self, parts: Parts, numbers: Tensor) -> Tensor:
        pawns = parts["pawns"]
        own, others = pawns[:, 0], pawns[:, 1:].sum(dim=1)
        gains = (parts["pooled"] - torch.maximum(parts["odds"], parts["odds"][:, :1])).amax(dim=2)
        holds = parts["samples"].sum(dim=2).sign()
        planes = [
            own,
            _beside(own),
            others,
            _beside(others),
            pawns[:, 1],
            parts["dice"].sum(dim=1) / 4,
            _by_pawn(pawns, parts["picked_seat"]),
            _by_pawn(pawns, parts["powers"][..., SCIENCE]),
            _by_pawn(pawns[:, 1:], 2 * gains[:, 1:]),
            _by_pawn(pawns[:, 1:], holds[:, 1:]),
        ]
        return torch.cat([torch.stack(planes, dim=2), self.planes(numbers)], dim=2)

    def _colours(self, parts: Parts) -> Tensor:
        samples, odds = parts["samples"], parts["odds"]
        own, others = samples[:, 0], samples[:, 1:].amax(dim=1)
        single = [
            *(parts[name] for name in ("cured", "given", "picked_colour")),
            *(parts[name] / 4 for name in HEAPS),
            parts["center"].sign(),
            parts["locked"][:, 0] / 2,
            parts["locked"][:, 1:].sum(dim=1) / 2,
            (own - others).sign(),
            (samples[:, 1:] * parts["with_viewer"][:, 1:, None]).amax(dim=1) / 2,
            2 * odds[:, 0],
            2 * odds[:, 1:].amax(dim=1),
            2 * parts["pooled"][:, 1:].amax(dim=1),
            2 * self.odds(samples[:, :1] + 1, parts["bonus"][:, :1])[:, 0],
            self.odds(torch.full_like(samples[:, :1], 4), parts["bonus"][:, :1])[:, 0],
        ]
        graded = [(count[..., None] > self.steps[:5]).float() for count in (own, others)]
        return torch.cat([torch.stack(single, dim=2), *graded], dim=2)

    def _seats(self, parts: Parts, numbers: Tensor) -> Tensor:
        samples, picked = parts["samples"], parts["picked_colour"][:, None]
        single = [
            parts["with_viewer"],
            parts["present"] * self.steps[:MAX_SEATS] / 2,
            samples.sum(dim=2) / 3,
            parts["locked"].sum(dim=2) / 3,
            2 * parts["odds"].amax(dim=2),
            (samples * picked).sum(dim=2) / 2,
            2 * (parts["odds"] * picked).sum(dim=2),
            2 * (parts["pooled"] * picked).sum(dim=2),
        ]
        return torch.cat([torch.stack(single, dim=2), self.seats(numbers)], dim=2)

    def _table(self, parts: Parts, numbers: Tensor, own_seat: Tensor) -> Tensor:
        showing = parts["showing"]
        pieces = [
            showing.sign(),
            showing / 2,
            ((showing @ self.uses)[..., None] > self.steps[:3]).flatten(1),
            showing.sum(dim=1, keepdim=True) > self.steps,
            parts["on_show"].sign(),
            parts["outbreaks"] > self.steps + 1,
            parts["until_epidemic"] > self.steps[:4],
            parts["spaces_left"] < 2 * self.steps + 2,
            parts["cured"].sum(dim=1, keepdim=True) > self.steps[:4],
            parts["cdc"].sum(dim=1, keepdim=True) > self.steps,
            parts["center"].sum(dim=1, keepdim=True) > 2 * self.steps,
            parts["bag"].sum(dim=1, keepdim=True) < 3 * self.steps + 3,
            parts["turn_effects"].sign(),
            parts["picked_number"] > self.steps[:3],
            own_seat,
            self.globals(numbers),
        ]
        return torch.cat(pieces, dim=1)


def _picked(plane: Tensor, otherwise: Tensor | int) -> Tensor:
    is_picked, index = plane.max(dim=1)
    return torch.where(is_picked > 0, index, otherwise)


def _beside(plane: Tensor) -> Tensor:
    return plane.roll(1, dims=1) + plane.roll(-1, dims=1)


def _by_pawn(pawns: Tensor, by_seat: Tensor) -> Tensor:
    """[game, region]: the sum over the seats whose pawns stand there."""
    return (pawns * by_seat[..., None]).sum(dim=1)


def _cure_bonuses(parts: Parts) -> Tensor:
    """[game, seat]: what each would add to a cure roll where its pawn stands."""
    scientists = _by_pawn(parts["pawns"], parts["powers"][..., SCIENCE])
    bought = parts["active"] * parts["turn_effects"][:, 1:2]
    return SCIENCE_BONUS * (parts["pawns"] * scientists[:, None]).sum(dim=2) + bought


def _pooled_samples(parts: Parts) -> Tensor:
    """[game, seat, colour]: what each seat would hold if the viewer gave it theirs."""
    own, others = parts["samples"][:, :1], parts["samples"][:, 1:]
    return torch.cat([own, (own + others) * parts["present"][:, 1:, None]], dim=1)


def _cure_odds(colour: int) -> list[list[float]]:
    bonuses = range(CURE_TOTAL + 1)
    return [[cure_chance(colour, dice, b) for b in bonuses] for dice in range(DICE_PER_COLOUR + 1)]
