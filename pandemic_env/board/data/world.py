"""The map. A space is a city (0 to 47, twelve of each colour in turn) or a Hinterland."""

import json
from importlib.resources import files
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.core.bits import bit, lowest, members, set_of

CITIES: Final = 48
SPACES: Final = 52
ALL_CITIES: Final = (1 << CITIES) - 1
ALL_HINTERLANDS: Final = (1 << SPACES) - 1 - ALL_CITIES  # each is CITIES plus its colour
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
SPACE_NAMES: Final = [*CITY_NAMES, *[f"hinterland_{c}" for c in COLOUR_NAMES[:STANDARD_COLOURS]]]
POPULATIONS: Final = vec[i64]([city["population"] for city in _MAP.values()])
_LINKS: Final = vec[i64](
    [set_of([CITY_NAMES.index(name) for name in city["links"]]) for city in _MAP.values()]
)
ATLANTA: Final[i64] = CITY_NAMES.index("atlanta")
_COLOUR: Final = bytes(
    [COLOUR_NAMES.index(city["colour"]) for city in _MAP.values()] + [*range(STANDARD_COLOURS)]
)
_CITIES_OF: Final = vec[i64](
    [set_of([city for city in range(CITIES) if _COLOUR[city] == c]) for c in range(COLOURS)]
)


def colour_of(space: i64) -> i64:
    return _COLOUR[space]


def cities_of(colour: i64) -> i64:
    return _CITIES_OF[colour]


@final
class Map:
    """The main board, with the Hinterlands if their links are given."""

    def __init__(self, hinterlands: list[int]) -> None:
        self.links = vec[i64]([_LINKS[at] if at < CITIES else 0 for at in range(OFF_BOARD + 1)])
        self.spaces: i64 = ALL_CITIES
        for colour, cities in enumerate(hinterlands):
            self.spaces |= bit(CITIES + colour)
            self.links[CITIES + colour] = cities
            for city in members(cities):
                self.links[city] |= bit(CITIES + colour)
        self._distances = self._measure()

    def linked_to(self, spaces: i64) -> i64:
        """The spaces that are linked to any of these."""
        linked: i64 = 0
        while spaces:
            linked |= self.links[lowest(spaces)]
            spaces &= spaces - 1
        return linked

    def region(self, colour: i64) -> i64:
        """The spaces of a standard colour."""
        return cities_of(colour) | bit(CITIES + colour) & self.spaces

    def distance(self, start: i64, end: i64) -> i64:
        """The number of links on the shortest drive between two spaces."""
        return self._distances[start * SPACES + end]

    def _measure(self) -> bytes:
        distances = bytearray(SPACES * SPACES)
        for start in members(self.spaces):
            reached = bit(start)
            steps = 0
            while reached != self.spaces:
                steps += 1
                ring = self.linked_to(reached) & ~reached
                for space in members(ring):
                    distances[start * SPACES + space] = steps
                reached |= ring
        return bytes(distances)


MAIN_BOARD: Final = Map([])
