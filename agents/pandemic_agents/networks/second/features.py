"""The inputs of architecture 2, worked out from observations. Nothing here is learned."""

from typing import Final, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pandemic_agents.networks.layers import TRAINING_RULES
from pandemic_agents.networks.legal import is_eager_on_cpu
from pandemic_agents.networks.second.board_map import Spread
from pandemic_agents.networks.second.hands import Hands, read_hands
from pandemic_agents.networks.second.lab import LAB_PROMPTS, Lab, read_lab
from pandemic_agents.networks.second.parts import (
    LAYOUT,
    MAX_SEATS,
    RULES,
    SPECS,
    Parts,
    at_least,
)
from pandemic_agents.networks.second.pawns import FAR, PawnReader, Pawns, or_else
from pandemic_agents.networks.second.trades import read_trades
from pandemic_env.search.board import CITIES, PURPLE, SPACES, STANDARD_COLOURS, colour_of

# These reach the network only through features, which are the same for every colour.
REPLACED: Final = ("cubes", "infection_first", "infection_last", "hand_colours")
# The last axis of these runs over the colours, so each colour's layer reads its own entries.
BY_COLOUR: Final = (
    *("cured", "eradicated", "picked_colour", "strain", "samples", "never_appeared"),
    *("dishes", "loose_cubes", "vials", "spots", "line_colours", "line_cubes", "open_spots"),
)
# A count is divided by its largest value, or by this if that is less, since most stay small.
USUAL_MOST: Final = 4


class Features(NamedTuple):
    """A base is a research station or a factory, between which pawns shuttle."""

    cities: Tensor  # [feature, space, game]
    planes: Tensor | None  # Which features `cities` has, if those that are all zero are left out.
    colours: Tensor  # [colour, game, feature]
    seats: Tensor  # [seat, game, feature]
    whole: Tensor  # [game, feature]
    present: Tensor  # [seat, game]
    # [place, game]: the spaces of the viewer, of the pawn that moves, of the move, and of each seat
    places: Tensor
    bases: Tensor  # [space, game]
    to_base: Tensor  # [space, game]: links to the nearest
    hinterlands: Tensor | None
    prompt: Tensor  # [game, prompt]
    lab: Lab
    is_lab_prompt: Tensor  # [game]


class FeatureExtractor(nn.Module):
    space_ids: Tensor
    space_colours: Tensor
    counts: Tensor
    scales: Tensor
    plane_rows: Tensor
    seat_rows: Tensor
    colour_rows: Tensor
    global_rows: Tensor

    def __init__(self) -> None:
        super().__init__()
        constants = {
            "space_ids": torch.arange(SPACES),
            "space_colours": torch.tensor([colour_of(space) for space in range(SPACES)]),
            "counts": torch.arange(1.0, 9.0),
            "scales": _scales(),
            "plane_rows": torch.cat([rows.view(-1, SPACES) for rows in _rows_of("space")]),
            "seat_rows": torch.cat([rows.view(MAX_SEATS, -1) for rows in _rows_of("seat")], 1).T,
            "colour_rows": torch.cat([_rows(name).view(-1, PURPLE + 1) for name in BY_COLOUR]),
            "global_rows": torch.cat(_rows_of("global")),
        }
        for name, constant in constants.items():
            self.register_buffer(name, constant.contiguous(), persistent=False)
        self.pawns = PawnReader()
        self.links = Spread(lambda distances: (distances == 1).float())

    def forward(self, observations: Tensor, precision: torch.dtype) -> Features:
        parts = Parts(observations, precision)
        bases = (parts["stations"] + parts["factories"]).clamp_(max=1)
        pawns = self.pawns(parts, bases)
        hands = read_hands(parts, pawns.ours)
        trades = read_trades(parts, pawns, hands, self.space_colours)
        lab = read_lab(parts, hands)
        planes = [
            *self._disease_planes(parts, pawns),
            *_travel_planes(parts, pawns),
            *trades.planes,
            *(lab.samples, pawns.moving),
        ]
        rows, kept = self._planes_in_use(parts, len(planes))
        picked = or_else(parts["picked_space"], pawns.moving)
        places = [pawns.own, pawns.moving, picked, *parts["pawns"]]
        colours = [self._colours(parts, pawns, hands), _collectors(parts, pawns, hands)]
        colours += [trades.colours, lab.colours]
        seats = torch.cat([self._seats(parts, pawns, hands), trades.seats])
        whole = [self._whole(parts, seats), trades.whole]
        whole += [lab.dishes.flatten(0, 1), lab.lines.flatten(0, 1)]
        return Features(
            cities=torch.stack([*planes, *self._scaled(parts, rows)]),
            planes=kept,
            colours=torch.cat(colours).permute(1, 2, 0).contiguous(),
            seats=seats.permute(1, 2, 0).contiguous(),
            whole=torch.cat(whole).T,
            present=parts["present"],
            places=self._space_of(torch.stack(places)),
            bases=bases,
            to_base=pawns.to_base,
            hinterlands=parts.hinterlands,
            prompt=parts["prompt"].T,
            lab=lab,
            is_lab_prompt=parts.is_prompt(*LAB_PROMPTS),
        )

    def _scaled(self, parts: Parts, rows: Tensor) -> Tensor:
        """These entries of the observations as they are, scaled to about 1."""
        entries = parts.entries.index_select(0, rows.flatten()).to(parts.precision)
        scales = self.scales[rows][..., None].to(entries.dtype)
        return torch.unflatten(entries, 0, rows.shape).mul_(scales)

    def _planes_in_use(self, parts: Parts, first: int) -> tuple[Tensor, Tensor | None]:
        """The entries of the observation's planes, and the numbers of all the features in use."""
        if not is_eager_on_cpu(parts.entries):
            return self.plane_rows, None
        largest = parts.entries[: SPECS["present"].offset].view(-1, SPACES * len(parts.entries.T))
        (used,) = largest.amax(dim=1)[self.plane_rows[:, 0] // SPACES].nonzero(as_tuple=True)
        return self.plane_rows[used], torch.cat([torch.arange(first), first + used])

    def _space_of(self, planes: Tensor) -> Tensor:
        spaces = (planes * self.space_ids[:, None].to(planes.dtype)).sum(dim=1)
        return spaces.long().clamp_(max=SPACES - 1)

    def _by_space(self, by_colour: Tensor) -> Tensor:
        """[..., colour, game] as [..., space, game], with the value of each space's colour."""
        return by_colour.index_select(-2, self.space_colours)

    def _disease_planes(self, parts: Parts, pawns: Pawns) -> list[Tensor]:
        cubes = parts["cubes"]
        most, total = cubes.amax(dim=0), cubes.sum(dim=0)
        specialist = (parts["pawns"] * parts.role("quarantine_specialist")[:, None]).sum(dim=0)
        full = (most - 2 - parts["quarantines"]).relu_()  # A marker stops the next cube.
        sources = torch.stack([full, most / 4, specialist, torch.full_like(most, 0.5)])
        full_nearby, cubes_nearby, guarded, links = self.links(sources, parts.hinterlands)
        two = (most - 1).clamp_(0, 1)
        first, last = parts["infection_first"], parts["infection_last"]
        soon = ((3 * parts["infection_rate"] + 1 - first) / (last - first + 1)).clamp_(0, 1)
        soon *= last.clamp(max=1)
        risk = parts["infection_risk"] / 128
        # After an Epidemic, the fewer the discards, the likelier each is to be drawn.
        discards = parts["infection_discard"]
        again = discards * (8 / (discards.sum(dim=0) + 4))
        is_medic = pawns.of_mover(parts.role("medic"))
        cleared = (self._by_space(parts["cured"]) + is_medic).clamp_(max=1)
        return [
            *(most.clamp(max=1), two, full, total - most, cubes[PURPLE]),
            *(full_nearby, full * full_nearby, cubes_nearby, guarded + specialist, links - 2),
            *(soon, two * soon, full * soon, full * risk),
            *(two * again, full * again, full * again * (2 * _epidemic_odds(parts))),
            most * cleared / 2,
            cubes[PURPLE].clamp(max=1) * pawns.of_mover(parts["doses"]).clamp_(max=1),
        ]

    def _colours(self, parts: Parts, pawns: Pawns, hands: Hands) -> Tensor:
        """[feature, colour, game]."""
        own = hands.missing[0]
        allies = (hands.missing[1:] + FAR * (1 - pawns.ours[1:, None])).amin(dim=0).clamp_(max=5)
        held = parts["hand_colours"].sum(dim=0)
        by_colour = parts["player_discard"][:CITIES]
        unseen = 12 - held - by_colour.view(STANDARD_COLOURS, 12, -1).sum(dim=1)
        spare = unseen - torch.minimum(own, allies)[:STANDARD_COLOURS]
        no_purple = (0, 0, 0, 1)
        supply = parts["supply"]
        here = (parts["cubes"] * pawns.own).sum(dim=1)
        return torch.cat(
            [
                functional.pad(torch.stack([held / 3, unseen / 6]), no_purple),
                (allies - own).clamp_(-2, 2)[None] / 2,
                at_least(5 - own, self.counts[:5]),
                at_least(5 - allies, self.counts[:5]),
                functional.pad(at_least(spare, 2 * self.counts[:3] - 2), no_purple),
                functional.pad(torch.ones_like(held)[None], no_purple),
                torch.stack([supply / 12 - 1, (2 - supply / 4).relu_(), (supply / 4 - 5).relu_()]),
                here[None] / 2,
                self._scaled(parts, self.colour_rows),
            ]
        )

    def _seats(self, parts: Parts, pawns: Pawns, hands: Hands) -> Tensor:
        """[feature, seat, game]."""
        to_base = (parts["pawns"] * pawns.to_base).sum(dim=1)
        to_viewer = (pawns.moves * pawns.own).sum(dim=1)
        order = self.counts[: parts.seats, None].to(parts.precision).expand_as(to_base)
        return torch.cat(
            [
                at_least(parts["hand_sizes"], self.counts[3:]),
                at_least(5 - hands.missing[:, :PURPLE].amin(dim=1), self.counts[1:5]),
                at_least(to_base, self.counts[:4]),
                at_least(to_viewer, self.counts[:4]),
                at_least(order, self.counts[1:MAX_SEATS]),
                self._scaled(parts, self.seat_rows[:, : parts.seats]),
                at_least(pawns.wait, self.counts[:3]),
                pawns.turns,
            ]
        )

    def _whole(self, parts: Parts, seats: Tensor) -> Tensor:
        """[feature, game]. It has the viewer's and the next seat's, for every layer to know."""
        cards = parts["player_cards"]
        return torch.cat(
            [
                at_least(parts["actions_left"][0], self.counts[:5]),
                at_least(parts["outbreaks"][0], self.counts[:7]),
                at_least(parts["cured"].sum(dim=0), self.counts[:4]),
                at_least(parts["infection_rate"][0], self.counts[2:4]),
                at_least(parts["epidemics_left"][0], self.counts[:5]),
                at_least(cards[0], 2 * self.counts[:6]),
                (cards / 8 - self.counts[:6, None].to(cards.dtype)).clamp_(0, 1),
                _epidemic_odds(parts),
                seats[:, 0],
                seats[:, 1],
                self._scaled(parts, self.global_rows),
            ]
        )


def _travel_planes(parts: Parts, pawns: Pawns) -> list[Tensor]:
    others = pawns.moves + FAR * (1 - pawns.others[:, None])
    return [
        (parts["pawns"] * pawns.others[:, None]).sum(dim=0),
        pawns.to_base.clamp(max=5) / 2 - 1,
        pawns.mover_moves.clamp(max=6) / 2 - 1.5,
        (parts["actions_left"] - pawns.mover_moves).clamp_(-1, 1),
        others.amin(dim=0).clamp_(max=6) / 2 - 1.5,
        (4 - pawns.moves[1]).clamp_(-1, 1),
    ]


def _collectors(parts: Parts, pawns: Pawns, hands: Hands) -> Tensor:
    """[feature, colour, game]: how well placed the seats are that lead in collecting a colour."""
    best = hands.progress.amax(dim=0)
    leads = (hands.progress == best) * hands.progress
    to_base = (parts["pawns"] * pawns.to_base).sum(dim=1)
    has_room = (8 - parts["hand_sizes"]).clamp_(0, 3) / 3
    by_seat = torch.stack([(1 - to_base / 5).relu_(), 1 - pawns.wait / 5, has_room, *pawns.turns])
    return 2 * (by_seat[:, :, None] * leads).amax(dim=1)


def _epidemic_odds(parts: Parts) -> Tensor:
    """[1, game]: about the chance that the next two Player cards hold an Epidemic."""
    return (2 * parts["pile_epidemics"] / parts["pile_cards"].clamp(min=1)).clamp_(max=1)


def _rows(name: str) -> Tensor:
    return SPECS[name].offset + torch.arange(SPECS[name].size)


def _rows_of(scope: str) -> list[Tensor]:
    return [_rows(t.name) for t in LAYOUT.tensors if t.scope == scope and t.name not in REPLACED]


def _scales() -> Tensor:
    scales = 1 / torch.tensor(LAYOUT.high).clamp(max=USUAL_MOST)
    for name in ("infection_risk", "infection_cards", "supply", "player_cards", "plan"):
        scales[_rows(name)] = 1 / SPECS[name].high
    for name in ("pile_cards", "dose_supply", "sequence_deck"):
        scales[_rows(name)] = 1 / 16
    for rule in TRAINING_RULES:
        scales[SPECS["rules"].offset + RULES[rule]] = 0
    return scales
