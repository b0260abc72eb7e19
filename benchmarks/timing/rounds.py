"""Timing several workloads in turn, so that a ratio compares runs made at nearly the same time."""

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


def rate(workload: Iterator[int], seconds: float) -> float:
    """Work done per second of CPU time, which other processes affect less than wall time."""
    work, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < seconds:
        work += next(workload)
    return work / elapsed


def measure(
    workloads: Mapping[str, Iterator[int]], rounds: int, seconds: float
) -> dict[str, list[float]]:
    """Each workload's rate in each round, after a warm-up."""
    for workload in workloads.values():
        next(workload)
    timed = [
        {name: rate(workload, seconds) for name, workload in workloads.items()}
        for _ in range(rounds)
    ]
    return {name: [one[name] for one in timed] for name in workloads}


def ratio(rates: Sequence[float], others: Sequence[float]) -> Spread:
    return Spread.of([one / other for one, other in zip(rates, others, strict=True)])
