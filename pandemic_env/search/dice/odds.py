"""The exact odds of a cure roll, and of where Infection dice land."""

import math
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.dice.data import world
from pandemic_env.dice.data.world import (
    COLOURS,
    CURE_TOTAL,
    DICE_PER_COLOUR,
    INFECTION_DICE,
    REGIONS,
)
from pandemic_env.errors import OptionError

_SAMPLE_COUNTS: Final = DICE_PER_COLOUR + 1
# The highest bonus that matters makes a cure certain, even if every die shows the purple -1.
_BONUSES: Final = CURE_TOTAL + DICE_PER_COLOUR + 1

# The chance of each sum, together with the factor that the roll's x2 results make.
_Totals = dict[tuple[int, int], float]


def _with_another_die(totals: _Totals, sides: bytes) -> _Totals:
    after: _Totals = {}
    for (total, factor), chance in totals.items():
        for side in sides:
            added = side if side <= REGIONS else -1 if side == world.MINUS_ONE else 0
            key = (total + added, factor * 2 if side == world.TIMES_TWO else factor)
            after[key] = after.get(key, 0.0) + chance / len(sides)
    return after


def _cure_chances() -> vec[float]:
    """By colour, then by the number of samples, and then by the bonus."""
    chances: list[float] = []
    for sides in INFECTION_DICE:
        totals: _Totals = {(0, 1): 1.0}
        for dice in range(_SAMPLE_COUNTS):
            row = [0.0] * _BONUSES
            for (total, factor), chance in totals.items():
                for bonus in range(_BONUSES if dice else 0):
                    row[bonus] += chance if (total + bonus) * factor >= CURE_TOTAL else 0.0
            chances += row
            totals = _with_another_die(totals, sides)
    return vec[float](chances)


_CURE_CHANCES: Final = _cure_chances()
_LANDING_CHANCES: Final = vec[float](
    [sides.count(region + 1) / len(sides) for region in range(REGIONS) for sides in INFECTION_DICE]
)


def cure_chance(colour: i64, dice: i64, bonus: i64) -> float:
    """The chance that one cure roll comes to 13 or more.

    `State.cure_chance` works out the bonus, and allows for a second roll.

    Args:
        colour: The colour of the samples.
        dice: How many are rolled. More than the 12 that there are count as 12.
        bonus: What is added to the roll, such as the Scientist's 2.

    Returns:
        The exact chance, from 0 to 1.

    Raises:
        OptionError: There is no such colour, or a number is negative.

    Example:
        >>> from pandemic_env.search import dice
        >>> round(dice.cure_chance(dice.number("colour", "blue"), 2, bonus=2), 3)  # two sixes
        0.111
    """
    if not 0 <= colour < COLOURS or dice < 0 or bonus < 0:
        raise OptionError(f"there is no roll of {dice} dice of colour {colour} with bonus {bonus}")
    row = colour * _SAMPLE_COUNTS + min(dice, _SAMPLE_COUNTS - 1)
    return _CURE_CHANCES[row * _BONUSES + min(bonus, _BONUSES - 1)]


def landing_chance(region: i64, colour: i64) -> float:
    """The chance that one roll of an Infection die of this colour shows the region's number.

    Args:
        region: From 0 to 5.
        colour: A number among `names("colour")`.

    Returns:
        The exact chance, from 0 to 1.

    Raises:
        OptionError: There is no such region or colour.

    Example:
        >>> from pandemic_env.search import dice
        >>> dice.landing_chance(dice.number("space", "region_3"), dice.number("colour", "black"))
        0.5
    """
    if not (0 <= region < REGIONS and 0 <= colour < COLOURS):
        raise OptionError(f"regions are 0 to 5 and colours 0 to 4, not {region} and {colour}")
    return _LANDING_CHANCES[region * COLOURS + colour]


def infection_chance(region: i64, bag: i64, drawn: i64) -> float:
    """The chance that at least one of so many dice, drawn from a bag, comes to rest in a region."""
    # For each size, the number of handfuls of that size, each weighted by its chance of missing.
    misses = [1.0] + [0.0] * drawn
    for colour in tally.listed(bag):
        # A purple die is rolled again after a -1 or a x2.
        sides = [side for side in INFECTION_DICE[colour] if side <= REGIONS]
        miss = 1.0 - sides.count(region + 1) / len(sides)
        for size in range(drawn, 0, -1):
            misses[size] += misses[size - 1] * miss
    return 1.0 - misses[drawn] / math.comb(tally.total(bag), drawn)
