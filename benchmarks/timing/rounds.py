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


class Timed(NamedTuple):
    """Some work, from a workload that times itself."""

    work: int
    seconds: float


Workload = Iterator[int] | Iterator[Timed]


def in_wall_time(workload: Iterator[int]) -> Iterator[Timed]:
    """Time a workload by the clock, as one that uses other processes or threads needs."""
    while True:
        start = time.perf_counter()
        work = next(workload)
        yield Timed(work, time.perf_counter() - start)


def rate(workload: Workload, seconds: float) -> float:
    """Work done per second: by default of CPU time, which other processes affect less."""
    work, elapsed = 0, 0.0
    while elapsed < seconds:
        start = time.process_time()
        done = next(workload)
        if not isinstance(done, Timed):
            done = Timed(done, time.process_time() - start)
        work, elapsed = work + done.work, elapsed + done.seconds
    return work / elapsed


def measure(
    workloads: Mapping[str, Workload], rounds: int, seconds: float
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
