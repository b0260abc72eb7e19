"""How near each hand is to a cure, and what moving a card between two hands would change."""

from typing import Final, NamedTuple

import torch
from torch import Tensor

from pandemic_agents.networks.second.parts import LAYOUT, RULES, Parts
from pandemic_env.search.board import STANDARD_COLOURS

MOST_MISSING: Final = 5
_BREAKTHROUGH: Final = LAYOUT.axes["in_force"][0].index("sequencing_breakthrough")
_COMPLEX: Final = LAYOUT.axes["strain_cards"][0].index("complex_molecular_structure")


class Hands(NamedTuple):
    """Each is [seat, colour, game], over the four standard colours.

    A hand's progress is the square of the share that it holds of five cards, counted back from the
    cure. The last three are 0 for a cured colour, and the last two leave out the viewer's seat.
    """

    missing: Tensor  # Cards that the seat lacks for the cure. The most, if it is cured.
    card_worth: Tensor  # The progress that the seat would lose with one card.
    give: Tensor  # What the better of the two hands gains if the viewer gives that seat a card.
    take: Tensor  # The same if the viewer takes one.


def read_hands(parts: Parts, allies: Tensor) -> Hands:
    """`allies` is [seat, game], over the seats after the viewer's."""
    open_colours = 1 - parts["cured"][:STANDARD_COLOURS]
    lacking = _cards_needed(parts) - parts["hand_colours"]
    now, fewer, more = (_progress(lacking + change) * open_colours for change in (0, 1, -1))
    best = torch.maximum(now[:1], now[1:])
    gains = [torch.maximum(fewer[:1], more[1:]), torch.maximum(more[:1], fewer[1:])]
    give, take = ((gain - best).relu_() * allies[:, None] for gain in gains)
    in_play = open_colours * parts["present"][:, None]
    missing = MOST_MISSING + in_play * (lacking.clamp(0, MOST_MISSING) - MOST_MISSING)
    return Hands(missing, now - fewer, give, take)


def _progress(lacking: Tensor) -> Tensor:
    return (1 - lacking / MOST_MISSING).clamp_(0, 1).square_()


def _cards_needed(parts: Parts) -> Tensor:
    three_teams = parts["present"][5] if parts.seats > 5 else 0
    for_all = 5 - 2 * parts["rules"][RULES["lab"]] - parts["in_force"][_BREAKTHROUGH] - three_teams
    complex_strain = parts["strain"] * (parts["strain_cards"][_COMPLEX] == 1)
    by_colour = for_all + complex_strain[:STANDARD_COLOURS]
    has_samples = (parts["samples"][:STANDARD_COLOURS] - 2).clamp_(0, 1)
    saved = 2 * parts.role("field_operative")[:, None] * has_samples
    return by_colour - saved - parts.role("scientist")[:, None]
