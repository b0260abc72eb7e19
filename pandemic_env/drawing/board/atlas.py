"""Where things lie on the map.

Cities are spread out in `atlas.json`, so that each has room for every piece. The coasts there are
rough longitudes and latitudes, which are stretched until the cities lie where they belong on them.
"""

import json
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import RBFInterpolator

from pandemic_env.board.data.world import SPACE_NAMES
from pandemic_env.drawing.shapes import Point

WIDTH, HEIGHT = 1600, 636
# Without some smoothing, coasts fold over between cities that are close on the globe.
_SMOOTHING = 12

_ATLAS: dict[str, Any] = json.loads(files(__package__).joinpath("atlas.json").read_bytes())
PLACES: list[Point] = [tuple(_ATLAS["places"][name]) for name in SPACE_NAMES]
# Each link across the Pacific: its western city and the height at which it leaves the map, and
# then the same for its eastern city.
CROSSINGS: list[tuple[int, float, int, float]] = [
    (SPACE_NAMES.index(west), left, SPACE_NAMES.index(east), right)
    for west, left, east, right in _ATLAS["crossings"]
]


@cache
def _stretch() -> Callable[[NDArray[Any]], NDArray[Any]]:
    """The function from longitudes and latitudes to points on the map."""
    cities = json.loads(files("pandemic_env.board.data").joinpath("map.json").read_bytes())
    pins = [[*reversed(city["at"]), *_ATLAS["places"][name]] for name, city in cities.items()]
    pairs = np.array(pins + _ATLAS["pins"], dtype=np.float64)
    return RBFInterpolator(pairs[:, :2], pairs[:, 2:], smoothing=_SMOOTHING)


def _rounded(ring: NDArray[Any]) -> NDArray[Any]:
    """Cut every corner off."""
    step = np.roll(ring, -1, axis=0) - ring
    return np.stack([ring + step / 5, ring + step * 4 / 5], axis=1).reshape(-1, 2)


def outlines(kind: str) -> list[tuple[Point, ...]]:
    """The outlines of the `lands`, or of the `seas` inside them."""
    rings = (_stretch()(_rounded(np.reshape(ring, (-1, 2)))) for ring in _ATLAS[kind].values())
    return [tuple((round(x, 1), round(y, 1)) for x, y in ring.tolist()) for ring in rings]
