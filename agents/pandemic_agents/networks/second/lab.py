"""The lab board: what each dish and research line holds, and what moving cubes there would gain."""

from typing import Final, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from pandemic_agents.networks.legal import is_eager_on_cpu
from pandemic_agents.networks.second.hands import Hands
from pandemic_agents.networks.second.parts import RULES, SPECS, Parts
from pandemic_env.search.board import COLOURS, PURPLE, SPACES

DISHES: Final = SPECS["dishes"].shape[0]
LINES: Final = SPECS["line_tested"].size
# At these prompts, the first ids of the block `number` name the dishes and then the lines.
LAB_PROMPTS: Final = ("take_sample", "characterize", "process", "test", "sequence", "close_line")
DISH_FEATURES: Final = 13
LINE_FEATURES: Final = 18
COLOUR_FEATURES: Final = 6


class Lab(NamedTuple):
    """All are 0 in a game without the Lab challenge."""

    dishes: Tensor  # [feature, dish, game]
    lines: Tensor  # [feature, line, game], and a last row for a Sequence card just drawn
    colours: Tensor  # [feature, colour, game]
    samples: Tensor  # [space, game]: whether it has a cube that the lab is short of

    def dishes_and_lines(self) -> Tensor:
        """[dish or line, game, feature]. Dishes and lines have separate features."""
        dishes = functional.pad(self.dishes.permute(1, 2, 0), (0, LINE_FEATURES))
        lines = functional.pad(self.lines[:, :LINES].permute(1, 2, 0), (DISH_FEATURES, 0))
        return torch.cat([dishes, lines])


class _Needs(NamedTuple):
    cubes: Tensor  # [line, colour, game]: the open spots whose colour is known
    gray: Tensor  # [line, game]: the gray spots of a line that is not characterized

    def met_by(self, dishes: Tensor) -> Tensor:
        """[dish, line, game]: how many of the line's spots the cubes of each dish would fill."""
        return torch.minimum(dishes[:, None], self.cubes).sum(dim=2)

    def best(self, dishes: Tensor) -> Tensor:
        """[dish, game]: the same for the line that each suits best."""
        return self.met_by(dishes).amax(dim=1)

    def completed_by(self, dishes: Tensor) -> Tensor:
        """[dish, line, game]: whether they would fill the line's last spot."""
        total = self.cubes.sum(dim=1) + self.gray
        return (self.met_by(dishes) - total + 1).relu_() * total.clamp(max=1)


def read_lab(parts: Parts, hands: Hands) -> Lab:
    in_play = parts["rules"][RULES["lab"]]
    if is_eager_on_cpu(in_play) and not in_play.any():
        shapes = (DISH_FEATURES, DISHES), (LINE_FEATURES, LINES + 1), (COLOUR_FEATURES, COLOURS)
        return Lab(*(in_play.new_zeros(*shape, len(in_play)) for shape in (*shapes, (SPACES,))))
    printed = functional.pad(parts["spots"][:, :PURPLE], (0, 0, 0, 1))
    is_characterized = parts["line_colours"].sum(dim=1, keepdim=True)
    gray = parts["spots"][:LINES, PURPLE] * (1 - is_characterized[:, 0])  # The last column.
    needs = _Needs(torch.lerp(printed[:LINES], parts["open_spots"], is_characterized), gray)
    rows = torch.arange(1, DISHES + LINES + 1, device=in_play.device)[:, None]
    picked = (parts["picked_number"] == rows) * parts.is_prompt(*LAB_PROMPTS)
    source = (parts["dishes"] * picked[:DISHES, None]).sum(dim=0)
    short = needs.cubes.sum(dim=0) - parts["dishes"].sum(dim=0)
    return Lab(
        dishes=_dishes(parts, needs, picked[:DISHES], source) * in_play,
        lines=_lines(parts, hands, needs, picked[DISHES:], source, printed) * in_play,
        colours=_colours(parts, needs, short, source) * in_play,
        samples=(parts["cubes"].clamp(max=1) * short.clamp(0, 1)[:, None]).amax(dim=0),
    )


def _dishes(parts: Parts, needs: _Needs, picked: Tensor, source: Tensor) -> Tensor:
    dishes, colour = parts["dishes"], parts["picked_colour"]
    separated, now = dishes.clamp(max=1), needs.best(dishes)
    spun = torch.minimum(dishes[:, None], needs.cubes).amax(dim=(1, 2))
    # What the move under way would add to each dish. The centrifuge keeps the colour most needed.
    useful = torch.minimum(source, needs.cubes).amax(dim=0) + source / 16
    is_best = useful == useful.amax(dim=0)
    kept = source * (is_best & (is_best.cumsum(dim=0) == 1))
    after = dishes + torch.stack([colour, colour, kept, source.clamp(max=1), 2 * source])
    return torch.stack(
        [
            # Its cubes and colours.
            *(dishes.sum(dim=1) / 3, separated.amax(dim=1), separated.sum(dim=1) / 2),
            # The spots that they fill as they are, separated or spun, and what doubling adds.
            *(now / 2, needs.best(separated) / 2, spun / 2, (needs.best(2 * dishes) - now) / 2),
            # Whether they complete a line now, doubled, or after this move.
            *(needs.completed_by(each).amax(dim=1) for each in (dishes, 2 * dishes, after)),
            # The spots that this move gains, and whether the move names its colour or the dish.
            *(needs.best(after) - now, (separated * colour).sum(dim=1), picked),
        ]
    )


def _lines(
    parts: Parts, hands: Hands, needs: _Needs, picked: Tensor, source: Tensor, printed: Tensor
) -> Tensor:
    def with_drawn(by_line: Tensor) -> Tensor:
        return functional.pad(by_line, (0, 0) * (by_line.ndim - 1) + (0, 1))

    colours, vials = with_drawn(parts["line_colours"]), parts["vials"]
    is_characterized = colours.sum(dim=1)
    unclaimed = _unclaimed(parts)
    cures = torch.lerp(vials * unclaimed, colours, is_characterized[:, None])
    cubes = torch.cat([needs.cubes, printed[LINES:]])
    spots = cubes.sum(dim=1) + parts["spots"][:, PURPLE] * (1 - is_characterized)
    stocked = torch.minimum(cubes, parts["dishes"].sum(dim=0)).sum(dim=1)
    held = functional.pad(parts["hand_colours"], (0, 0, 0, 1))
    on_lines = [
        parts["line_cubes"].sum(dim=1).clamp_(max=1),
        parts["line_tested"],
        needs.met_by(source[None])[0] / 2,  # By the dish that is picked.
        needs.completed_by(source[None])[0],
        needs.met_by(parts["dishes"][2:]).amax(dim=0) / 2,  # By any but a sample dish.
        picked,
    ]
    return torch.stack(
        [
            # Whether it has a card and a colour, and the diseases that it could cure.
            *(vials.amax(dim=1), is_characterized, cures.amax(dim=1), cures.sum(dim=1) / 2),
            # Its open spots, whether it has none, and those that all dishes together could fill.
            *(spots / 3, (is_characterized - spots).relu_(), stocked / 3),
            # The viewer's cards for those diseases, everyone's, and the best hand.
            (cures * held[0]).amax(dim=1) / 2,
            (cures * held.sum(dim=0)).amax(dim=1) / 4,
            2 * (cures * hands.progress.amax(dim=0)).amax(dim=1),
            # Whether the card just drawn would keep the line's work, or cure the same diseases.
            (colours * vials[LINES]).sum(dim=1),
            (cures * vials[LINES]).amax(dim=1),
            *map(with_drawn, on_lines),
        ]
    )


def _colours(parts: Parts, needs: _Needs, short: Tensor, source: Tensor) -> Tensor:
    colours, tested = parts["line_colours"], parts["line_tested"][:, None]
    has_cubes = parts["line_cubes"].sum(dim=1, keepdim=True).clamp_(max=1)
    is_full = (1 - needs.cubes.sum(dim=1, keepdim=True)).relu_()
    free_vials = parts["vials"][:LINES] * (1 - colours.sum(dim=1, keepdim=True))
    return torch.stack(
        [
            short.clamp(-2, 3) / 2,
            torch.minimum(source, needs.cubes).amax(dim=0),
            free_vials.amax(dim=0) * _unclaimed(parts),  # It can be characterized.
            colours.sum(dim=0),
            (colours * has_cubes * (1 - tested)).sum(dim=0),  # It can be tested.
            (colours * is_full * tested).sum(dim=0),  # It can be cured.
        ]
    )


def _unclaimed(parts: Parts) -> Tensor:
    """[colour, game]: the uncured diseases that no line is for."""
    return (parts.uncured() - parts["line_colours"].sum(dim=0)).relu_()
