"""How many actions a trip takes without spending a card."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.search import has, lowest
from pandemic_env.search.board import CITIES, OFF_BOARD, SPACES, SetUp, State

_FAR: Final = 10
# The CDC, which has no pawn, is far from everywhere.
_STARTS: Final = OFF_BOARD + 1


def _drive(set_up: SetUp, start: i64, end: i64) -> i64:
    """The number of Drive/Ferry actions between two spaces."""
    on_board = has(set_up.spaces, start) and has(set_up.spaces, end)
    return set_up.distance(start, end) if on_board else _FAR


@final
class Routes:
    """Distances by Drive/Ferry and Shuttle Flight, cached until the stations change.

    A base is a research station or a vaccine factory. Both allow Shuttle Flights, but a cure needs
    a station.
    """

    def __init__(self, set_up: SetUp) -> None:
        self.drives = vec[i64](
            [_drive(set_up, a, b) for a in range(_STARTS) for b in range(SPACES)]
        )
        self.stations: i64 = -1
        self.factories: i64 = 0
        # The cost of a Shuttle Flight, which is _FAR while planes are grounded.
        self.shuttle: i64 = 1
        self.to_base = vec[i64]([_FAR] * _STARTS)
        self.to_station = vec[i64]([_FAR] * _STARTS)
        self.remoteness = 0.0  # the mean drive from a city to a base

    def update(self, s: State, stations: i64) -> None:
        factories = s.factories
        shuttle: i64 = 1 if s.planes_fly else _FAR
        if stations == self.stations and factories == self.factories and shuttle == self.shuttle:
            return
        self.stations, self.factories, self.shuttle = stations, factories, shuttle
        for space in range(i64(SPACES)):
            self.to_station[space] = self.to_base[space] = _FAR
        self._shorten(self.to_station, stations)
        self._shorten(self.to_base, stations | factories)
        for space in range(i64(SPACES) if stations and factories else 0):
            self.to_station[space] = min(self.to_station[space], self.to_base[space] + shuttle)
        total: i64 = 0
        for city in range(i64(CITIES)):
            total += self.to_base[city]
        self.remoteness = float(total) / CITIES

    def _shorten(self, nearest: vec[i64], ends: i64) -> None:
        """Lower each space's entry in `nearest` to its driving distance from the nearest end."""
        drives = self.drives
        while ends:
            row = lowest(ends) * SPACES
            ends &= ends - 1
            for space in range(i64(SPACES)):
                nearest[space] = min(nearest[space], drives[row + space])

    def steps(self, start: i64, end: i64) -> i64:
        by_air = self.to_base[start] + self.shuttle + self.to_base[end]
        return min(self.drives[start * SPACES + end], by_air)

    def to_nearest(self, start: i64, ends: i64) -> i64:
        fewest: i64 = _FAR
        while ends:
            fewest = min(fewest, self.steps(start, lowest(ends)))
            ends &= ends - 1
        return fewest
