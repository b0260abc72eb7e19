"""Finds the legal combinations that are slowest on each path.

python benchmarks/heaviest.py [--seconds S]
"""

from collections.abc import Iterator
from typing import Annotated, Any

import typer
from rich.progress import track

from pandemic_env.board.options import EXPANSIONS, legal_combinations
from timing.paths import engine_paths
from timing.rounds import measure, ratio

SIZE = 256


def set_ups() -> Iterator[dict[str, Any]]:
    """Each with the standard game's players and Epidemics, and the cards of every box."""
    for mode, challenges in legal_combinations():
        options = {"mode": mode, "challenges": list(challenges), "expansions": list(EXPANSIONS)}
        yield options | {"players": 1 if mode == "solo" else 4}


def shares(options: dict[str, Any], rounds: int, seconds: float) -> dict[str, float]:
    """Each path's rate, as a share of the standard game's."""
    base, found = engine_paths({}, SIZE, 0), {}
    for name, path in engine_paths(options, SIZE, 0).items():
        rates = measure({"base": base[name], "mix": path}, rounds, seconds)
        found[name] = ratio(rates["mix"], rates["base"]).median
    return found


def main(
    seconds: Annotated[
        float, typer.Option(min=0.001, help="CPU time of a path in a round.")
    ] = 0.02,
    shown: Annotated[int, typer.Option(min=1, help="How many to list for each path.")] = 3,
) -> None:
    """Time every combination briefly, and the slowest again with more care."""
    rough = [(options, shares(options, 1, seconds)) for options in track(list(set_ups()))]
    for name in rough[0][1]:
        slowest = sorted(rough, key=lambda entry: entry[1][name])[: 3 * shown]
        careful = [(shares(options, 7, seconds)[name], options) for options, _ in slowest]
        for share, options in sorted(careful, key=lambda entry: entry[0])[:shown]:
            print(f"{name}: {share:.2f}  {options['mode']} {', '.join(options['challenges'])}")


if __name__ == "__main__":
    typer.run(main)
