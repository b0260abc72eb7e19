"""How many actions a trip takes without spending a card."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.board.data.world import CITIES, OFF_BOARD, distance
from pandemic_env.core.bits import lowest

_NO_STATION: Final = 10
# The CDC, which has no pawn, is far from everywhere.
_STARTS: Final = OFF_BOARD + 1
_DRIVES: Final = vec[i64](
    [distance(a, b) if a < CITIES else _NO_STATION for a in range(_STARTS) for b in range(CITIES)]
)


@final
class Routes:
    def __init__(self) -> None:
        self.stations: i64 = -1
        self.to_station = vec[i64]([_NO_STATION] * _STARTS)
        self.remoteness = 0.0  # the mean drive from a city to a station

    def update(self, stations: i64) -> None:
        if stations == self.stations:
            return
        self.stations = stations
        nearest = self.to_station
        for city in range(i64(CITIES)):
            nearest[city] = _NO_STATION
        while stations:
            row = lowest(stations) * CITIES
            stations &= stations - 1
            for city in range(i64(CITIES)):
                nearest[city] = min(nearest[city], _DRIVES[row + city])
        total: i64 = 0
        for steps in nearest:
            total += steps
        self.remoteness = float(total) / CITIES

    def steps(self, start: i64, end: i64) -> i64:
        return min(_DRIVES[start * CITIES + end], self.to_station[start] + 1 + self.to_station[end])
