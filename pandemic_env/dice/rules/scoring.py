"""The dice game's measure of progress. The shaped reward is its change."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import has
from pandemic_env.dice.rules.state import WON, State

_CURE: Final = 200
_SAMPLE: Final = 25  # for each sample of an uncured colour, held by the seat with the most
_MOST_SAMPLES: Final = 5
_OUTBREAK: Final = -25
_MARKER_SPACE: Final = -8
_DIE_IN_A_REGION: Final = -4
_DIE_IN_THE_CENTER: Final = -2
_TURN: Final = 10  # what `survival` adds for each turn, up to `_MOST_TURNS`
_MOST_TURNS: Final = 30


def progress(s: State) -> i64:
    total = _OUTBREAK * s.outbreaks + _MARKER_SPACE * s.marker
    total += _DIE_IN_THE_CENTER * tally.total(s.center)
    for region in s.regions:
        total += _DIE_IN_A_REGION * tally.total(region.dice)
    for colour in range(s.variant.colours):
        best: i64 = 0
        for seat in s.seats:
            best = max(best, tally.number(seat.samples, colour))
        total += _CURE if has(s.cured, colour) else _SAMPLE * min(best, _MOST_SAMPLES)
    return total


def survival(s: State) -> i64:
    """Progress for lasting. A win counts as all the turns, so that it never pays to put one off."""
    return _TURN * (_MOST_TURNS if s.ending == WON else min(s.turns, _MOST_TURNS))
