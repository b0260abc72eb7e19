"""Measures a batch's memory, whether it grows over time, and how long the import takes.

python benchmarks/memory.py [--steps N]

Each figure comes from a process of its own. Resident memory includes what the allocator keeps for
reuse, which depends on the arrays' size. Allocated memory is what the batch itself holds.
"""

import multiprocessing
import subprocess
import sys
import tracemalloc
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
import psutil
import typer

import pandemic_env
from pandemic_env.policies import random_actions
from timing.rounds import Spread, rate

TIMED_IMPORT = "import time; t = time.perf_counter(); {}; print(time.perf_counter() - t)"
FIRST_GAME = "import pandemic_env; pandemic_env.env().reset(seed=0)"
SETTLING_STEPS = 200


def resident_kb() -> float:
    return psutil.Process().memory_info().rss / 1024


def steps(size: int) -> Any:
    """Step a batch for ever, holding each step's arrays during the next one, as a learner does."""
    batch, generator = pandemic_env.Batch(size=size, seed=0), np.random.default_rng(0)
    arrays = batch.reset()
    while True:
        arrays = batch.step(random_actions(arrays[1], generator))
        yield size


def cost_of_a_game(size: int) -> tuple[float, float]:
    """The peak resident kilobytes and the microseconds per step, for one game of a batch."""
    next(steps(1))
    before, workload, most = resident_kb(), steps(size), 0.0
    for _ in range(SETTLING_STEPS):
        next(workload)
        most = max(most, resident_kb())
    return (most - before) / size, 1e6 / rate(workload, 2)


def allocated_for_a_game(size: int) -> float:
    """The peak allocated kilobytes per game, when both the old and the new arrays exist."""
    next(steps(1))
    tracemalloc.start()
    workload = steps(size)
    for _ in range(SETTLING_STEPS):
        next(workload)
    return tracemalloc.get_traced_memory()[1] / 1024 / size


def growth(total: int, size: int = 256) -> list[float]:
    """The resident kilobytes after each tenth of the steps."""
    workload, sizes = steps(size), []
    for _ in range(10):
        for _ in range(-(-total // (10 * size))):
            next(workload)
        sizes.append(resident_kb())
    return sizes


def in_new_process(work: Callable[[Any], Any], argument: object) -> Any:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(work, (argument,))


def seconds_of(code: str) -> Spread:
    command = [sys.executable, "-c", TIMED_IMPORT.format(code)]
    return Spread.of([float(subprocess.check_output(command)) for _ in range(7)])


def main(
    total: Annotated[
        int, typer.Option("--steps", min=1, help="Steps in all, summed over the games.")
    ] = 10**7,
) -> None:
    """Measure the standard game under random play."""
    for size in (256, 2560):
        allocated = in_new_process(allocated_for_a_game, size)
        resident, microseconds = in_new_process(cost_of_a_game, size)
        print(
            f"Batch of {size}: {allocated:.1f} KB allocated and {resident:.1f} KB resident a game, "
            f"{microseconds:.2f} µs a step"
        )
    sizes = in_new_process(growth, total)
    print(
        f"Growth from the first tenth of {total:,} steps to the last: {sizes[-1] - sizes[0]:.0f} KB"
    )
    print(f"import pandemic_env: {seconds_of('import pandemic_env'):.2f} s")
    print(f"That, and a first game: {seconds_of(FIRST_GAME):.2f} s")


if __name__ == "__main__":
    typer.run(main)
