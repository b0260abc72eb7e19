"""A figure with its interval, as results store it."""

from dataclasses import dataclass
from typing import Self

from pandemic_agents.evaluation.intervals import Estimate


@dataclass(frozen=True)
class Statistic:
    """A figure, and the lower and upper ends of its 95% interval."""

    value: float
    interval: tuple[float, float]

    @classmethod
    def of(cls, estimate: Estimate) -> Self:
        return cls(float(estimate.mean), (float(estimate.low), float(estimate.high)))

    @classmethod
    def each_of(cls, estimates: Estimate) -> list[Self]:
        """One for each entry of an estimate's arrays."""
        return [cls.of(Estimate(*each)) for each in zip(*estimates, strict=True)]


@dataclass(frozen=True)
class Band:
    """A line through the points `x` and `y`, with the ends of the 95% interval at each point."""

    x: list[float]
    y: list[float]
    low: list[float]
    high: list[float]
