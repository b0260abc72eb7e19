"""Finds the legal combinations of modes and challenges that run slowest, in each workload.

python benchmarks/heaviest.py [--seconds S]
"""

from collections.abc import Iterator
from typing import Annotated, Any

import typer
from rich.progress import track

from pandemic_env.board.options import EXPANSIONS, legal_combinations
from timing.rounds import measure, ratio
from timing.workloads import engine_workloads

SIZE = 256


def set_ups() -> Iterator[dict[str, Any]]:
    """The options of every legal combination, with 4 players (1 in solo) and every expansion."""
    for mode, challenges in legal_combinations():
        options = {"mode": mode, "challenges": list(challenges), "expansions": list(EXPANSIONS)}
        yield options | {"players": 1 if mode == "solo" else 4}


def relative_speeds(options: dict[str, Any], rounds: int, seconds: float) -> dict[str, float]:
    """The speed of each workload with these options, as a fraction of the standard game's."""
    base, found = engine_workloads({}, SIZE, 0), {}
    for name, workload in engine_workloads(options, SIZE, 0).items():
        rates = measure({"base": base[name], "mix": workload}, rounds, seconds)
        found[name] = ratio(rates["mix"], rates["base"]).median
    return found


def main(
    seconds: Annotated[
        float, typer.Option(min=0.001, help="CPU seconds for each workload in each round.")
    ] = 0.02,
    shown: Annotated[int, typer.Option(min=1, help="How many to list for each workload.")] = 3,
) -> None:
    """Time every combination briefly, and then time the slowest ones again for longer."""
    rough = [(options, relative_speeds(options, 1, seconds)) for options in track(list(set_ups()))]
    for name in rough[0][1]:
        slowest = sorted(rough, key=lambda entry: entry[1][name])[: 3 * shown]
        careful = [(relative_speeds(options, 7, seconds)[name], options) for options, _ in slowest]
        for share, options in sorted(careful, key=lambda entry: entry[0])[:shown]:
            print(f"{name}: {share:.2f}  {options['mode']} {', '.join(options['challenges'])}")


if __name__ == "__main__":
    typer.run(main)
