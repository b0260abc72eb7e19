"""How near each hand is to a cure, and what one card more or fewer would change."""

from typing import Final, NamedTuple

import torch
from torch import Tensor

from pandemic_agents.networks.second.parts import LAYOUT, RULES, Parts
from pandemic_env.search.board import PURPLE, STANDARD_COLOURS

MOST_MISSING: Final = 5
_BREAKTHROUGH: Final = LAYOUT.axes["in_force"][0].index("sequencing_breakthrough")
_COMPLEX: Final = LAYOUT.axes["strain_cards"][0].index("complex_molecular_structure")


class Hands(NamedTuple):
    """Each is [seat, colour, game].

    A hand's progress is the square of the share that it holds of five cards, counted back from the
    cure. The last three are 0 for a colour that is cured, or that a win doesn't need. For purple
    they count only the cards of cities with purple cubes, which are the hard ones to find.
    """

    missing: Tensor  # Cards that the seat lacks for the cure. The most, if it is cured.
    progress: Tensor  # 0 for a seat of another side.
    card_worth: Tensor  # The progress that the seat would lose with one card.
    want: Tensor  # What the side's best progress would gain if this seat got one more card.


def read_hands(parts: Parts, ours: Tensor) -> Hands:
    """`ours` is [seat, game]: the seats of the viewer's side."""
    rules, is_open = parts["rules"], parts.uncured()
    is_major = torch.maximum(rules[RULES["worldwide_panic"]], rules[RULES["superbug"]])
    is_needed = torch.cat([is_open[:PURPLE], is_open[PURPLE:] * is_major])
    with_purple = (parts["hands"] * parts["cubes"][PURPLE].clamp(max=1)).sum(dim=1)
    purple = (1 + is_needed[PURPLE]) * (1 - rules[RULES["lab"]]) - with_purple
    lacking = torch.cat([_cards_needed(parts) - parts["hand_colours"], purple[:, None]], dim=1)
    now, fewer, more = (_progress(lacking + change) * is_needed for change in (0, 1, -1))
    progress = now * ours[:, None]
    want = (more - progress.amax(dim=0)).relu_() * ours[:, None]

    # The purple cure also takes as many cards as any other, of whatever cities.
    too_few = _cards_for_all(parts) - parts.role("scientist") - parts["hand_colours"].sum(dim=1)
    lacking[:, PURPLE] = torch.maximum(purple, too_few)
    in_play = is_open * parts["present"][:, None]
    missing = MOST_MISSING + in_play * (lacking.clamp_(0, MOST_MISSING) - MOST_MISSING)
    return Hands(missing, progress, now - fewer, want)


def _progress(lacking: Tensor) -> Tensor:
    return (1 - lacking / MOST_MISSING).clamp_(0, 1).square_()


def _cards_for_all(parts: Parts) -> Tensor:
    three_teams = parts["present"][5] if parts.seats > 5 else 0
    return 5 - 2 * parts["rules"][RULES["lab"]] - parts["in_force"][_BREAKTHROUGH] - three_teams


def _cards_needed(parts: Parts) -> Tensor:
    complex_strain = parts["strain"] * (parts["strain_cards"][_COMPLEX] == 1)
    by_colour = _cards_for_all(parts) + complex_strain[:STANDARD_COLOURS]
    has_samples = (parts["samples"][:STANDARD_COLOURS] - 2).clamp_(0, 1)
    saved = 2 * parts.role("field_operative")[:, None] * has_samples
    return by_colour - saved - parts.role("scientist")[:, None]
