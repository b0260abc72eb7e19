"""Timing several paths in turn, so that each ratio compares moments that are close together."""

import statistics
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple


class Spread(NamedTuple):
    median: float
    least: float
    most: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        return cls(statistics.median(values), min(values), max(values))

    def __format__(self, form: str) -> str:
        return f"{self.median:{form}} ({self.least:{form}} to {self.most:{form}})"


def rate(path: Iterator[int], seconds: float) -> float:
    """Work a second of CPU time, so that whatever else the machine does matters less."""
    work, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < seconds:
        work += next(path)
    return work / elapsed


def measure(
    paths: Mapping[str, Iterator[int]], rounds: int, seconds: float
) -> dict[str, list[float]]:
    """Each path's rate in each round, after a warm-up."""
    for path in paths.values():
        next(path)
    timed = [{name: rate(path, seconds) for name, path in paths.items()} for _ in range(rounds)]
    return {name: [one[name] for one in timed] for name in paths}


def ratio(rates: Sequence[float], others: Sequence[float]) -> Spread:
    return Spread.of([one / other for one, other in zip(rates, others, strict=True)])
