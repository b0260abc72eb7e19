"""The exact odds of a cure roll, and of a region being struck."""

import math
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.dice.data import world
from pandemic_env.dice.data.world import COLOURS, CURE_TOTAL, INFECTION_DICE, REGIONS

_HEAPS: Final = world.DICE_PER_COLOUR + 1
_BONUSES: Final = CURE_TOTAL + 1

# The chance of each sum, with the factor that its x2 results make.
Totals = dict[tuple[int, int], float]


def _with_another_die(totals: Totals, sides: bytes) -> Totals:
    after: Totals = {}
    for (total, factor), chance in totals.items():
        for side in sides:
            added = side if side <= REGIONS else -1 if side == world.MINUS_ONE else 0
            key = (total + added, factor * 2 if side == world.TIMES_TWO else factor)
            after[key] = after.get(key, 0.0) + chance / len(sides)
    return after


def _cure_table() -> vec[float]:
    table: list[float] = []
    for sides in INFECTION_DICE:
        totals: Totals = {(0, 1): 1.0}
        for dice in range(_HEAPS):
            row = [0.0] * _BONUSES
            for (total, factor), chance in totals.items():
                for bonus in range(_BONUSES if dice else 0):
                    row[bonus] += chance if (total + bonus) * factor >= CURE_TOTAL else 0.0
            table += row
            totals = _with_another_die(totals, sides)
    return vec[float](table)


_CURE: Final = _cure_table()
_LANDING: Final = vec[float](
    [sides.count(region + 1) / len(sides) for region in range(REGIONS) for sides in INFECTION_DICE]
)


def cure_chance(colour: i64, dice: i64, bonus: i64) -> float:
    return _CURE[(colour * _HEAPS + min(dice, _HEAPS - 1)) * _BONUSES + min(bonus, _BONUSES - 1)]


def landing_chance(region: i64, colour: i64) -> float:
    return _LANDING[region * COLOURS + colour]


def at_least(hits: i64, dice: float, chance: float) -> float:
    """The binomial tail. `dice` need not be whole, so that a horizon can be tuned."""
    tail, exactly = 1.0, math.pow(1.0 - chance, dice)
    for fewer in range(hits):
        tail -= exactly
        exactly *= max(0.0, dice - float(fewer)) / float(fewer + 1) * chance / (1.0 - chance)
    return max(0.0, tail)
