"""The map. A space is a city (0 to 47, twelve of each colour in turn) or a Hinterland."""

import json
from importlib.resources import files
from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.core.bits import bit, lowest, members, set_of

CITIES: Final = 48
SPACES: Final = 52
ALL_CITIES: Final = (1 << CITIES) - 1
NOWHERE: Final = -1
OFF_BOARD: Final = SPACES  # for a seat with no pawn on the board; it is in no set of spaces

COLOUR_NAMES: Final = ["blue", "yellow", "black", "red", "purple"]
STANDARD_COLOURS: Final = 4
PURPLE: Final = 4
COLOURS: Final = 5

_MAP: Final[dict[str, Any]] = json.loads(
    files("pandemic_env.board.data").joinpath("map.json").read_bytes()
)
CITY_NAMES: Final = list(_MAP)
POPULATIONS: Final = vec[i64]([city["population"] for city in _MAP.values()])
LINKS: Final = vec[i64](
    [set_of([CITY_NAMES.index(name) for name in city["links"]]) for city in _MAP.values()]
)
ATLANTA: Final[i64] = CITY_NAMES.index("atlanta")
_COLOUR: Final = bytes([COLOUR_NAMES.index(city["colour"]) for city in _MAP.values()])
_CITIES_OF: Final = vec[i64](
    [set_of([city for city in range(CITIES) if _COLOUR[city] == c]) for c in range(COLOURS)]
)


def colour_of(space: i64) -> i64:
    return _COLOUR[space]


def cities_of(colour: i64) -> i64:
    return _CITIES_OF[colour]


def linked_to(spaces: i64) -> i64:
    """The spaces that touch any of these."""
    linked: i64 = 0
    while spaces:
        linked |= LINKS[lowest(spaces)]
        spaces &= spaces - 1
    return linked


def _distances() -> bytes:
    table = bytearray(CITIES * CITIES)
    for start in range(CITIES):
        reached = bit(start)
        steps = 0
        while reached != ALL_CITIES:
            steps += 1
            ring = linked_to(reached) & ~reached
            for city in members(ring):
                table[start * CITIES + city] = steps
            reached |= ring
    return bytes(table)


_DISTANCES: Final = _distances()


def distance(start: i64, end: i64) -> i64:
    """Links on the shortest drive between two cities."""
    return _DISTANCES[start * CITIES + end]
