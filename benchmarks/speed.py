"""The speed of random legal play and of training, compared within one run.

python benchmarks/speed.py [--only PART]... [--preset NAME] [--set OPTION=VALUE]... [--json FILE]
"""

import time
from dataclasses import dataclass, field
from enum import StrEnum
from json import loads
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from rich.console import Console
from rich.table import Table

import pandemic_env
from pandemic_agents.output.scripts import check_output
from pandemic_agents.settings.reading import parse_settings
from pandemic_env.board.options import EXPANSIONS
from pandemic_env.formats.files import write_json
from timing import workloads
from timing.rounds import Spread, Workload, measure, ratio

CONNECT_FOUR = "Connect Four"
HANABI = "Hanabi"
SIZE = 256
BATCH = f"Batch of {SIZE}"
WORKERS_SIZE = 4096
NO_CHOOSING = ", choosing excluded"
# The combination that heaviest.py finds to be the slowest in a batch.
HEAVIEST = {
    "challenges": ["emergency_events", "lab", "quarantines", "superbug", "virulent_strain"],
    "expansions": list(EXPANSIONS),
}


class Part(StrEnum):
    BOARD = "board"
    WORKERS = "workers"
    HEAVIEST = "heaviest"
    SEARCH = "search"
    DICE = "dice"
    PPO = "ppo"


class Comparison(NamedTuple):
    """The ratio of two workloads' rates."""

    label: str
    numerator: str
    denominator: str
    target: str


@dataclass
class Plan:
    """The workloads to time, and the ratios to report."""

    options: dict[str, Any]
    seed: int
    timed: dict[str, Workload] = field(default_factory=dict)
    comparisons: list[Comparison] = field(default_factory=list)

    def compare(self, numerator: str, denominator: str, target: str, label: str = "") -> None:
        self.comparisons.append(
            Comparison(label or f"{numerator} / {denominator}", numerator, denominator, target)
        )

    def add_game(self, prefix: str, options: dict[str, Any]) -> None:
        for name, workload in workloads.engine_workloads(options, SIZE, self.seed).items():
            self.timed[f"{prefix}{name}"] = workload

    def board(self) -> None:
        self.timed[CONNECT_FOUR] = workloads.connect_four(self.seed)
        self.timed[HANABI] = workloads.hanabi(self.seed)
        self.add_game("", self.options)
        self.compare("AEC loop", CONNECT_FOUR, "8 or more")
        self.timed[CONNECT_FOUR + NO_CHOOSING] = workloads.connect_four_without_choosing(self.seed)
        for reward, target in (("outcome", "60 or more"), ("survival", "")):
            name = f"{BATCH}, reward {reward}"
            self.timed[name + NO_CHOOSING] = workloads.batch_without_choosing(
                self.options | {"reward": reward}, SIZE, self.seed
            )
            label = f"{name} / {CONNECT_FOUR}{NO_CHOOSING}"
            self.compare(name + NO_CHOOSING, CONNECT_FOUR + NO_CHOOSING, target, label)
        self.compare(BATCH, HANABI, "10 or more")
        self.compare("playouts", CONNECT_FOUR, "80 or more")

    def workers(self) -> None:
        one, two = (f"Batch of {WORKERS_SIZE}, workers={n}, wall time" for n in (1, 2))
        for workers, name in enumerate((one, two), 1):
            self.timed[name] = workloads.batch_without_choosing(
                self.options | {"workers": workers}, WORKERS_SIZE, self.seed, time.perf_counter
            )
        self.compare(two, one, "1.7 or more", f"Batch of {WORKERS_SIZE}: two workers / one process")

    def heaviest(self) -> None:
        self.add_game("", self.options)
        self.add_game("heaviest mix: ", HEAVIEST)
        for name in ("AEC loop", BATCH, "playouts"):
            self.compare(f"heaviest mix: {name}", name, "0.5 or more")

    def search(self) -> None:
        self.timed["playouts"] = workloads.playouts(self.options, self.seed)
        self.timed["copy"] = workloads.copies(self.options, self.seed)
        self.timed["sample_world"] = workloads.sampled_worlds(self.options, self.seed)
        for name, target in (("copy", "3 or less"), ("sample_world", "30 or less")):
            self.compare("playouts", name, target, f"cost of {name}, in playout decisions")

    def dice(self) -> None:
        self.timed[CONNECT_FOUR] = workloads.connect_four(self.seed)
        self.add_game("dice game: ", {"game": "dice"})
        self.compare("dice game: AEC loop", CONNECT_FOUR, "4 or more")
        self.compare(f"dice game: {BATCH}", CONNECT_FOUR, "20 or more")

    def ppo(self) -> None:
        from timing import ppo  # It imports torch, which the other parts do without.

        ppo.add_to(self)


def show(rates: dict[str, Spread], ratios: dict[Comparison, Spread], title: str) -> None:
    first = Table("Workload", "Per second", title=title, box=None)
    for name, spread in rates.items():
        first.add_row(name, f"{spread:,.0f}")
    second = Table("Comparison", "Ratio", "Target", box=None)
    for comparison, spread in ratios.items():
        second.add_row(comparison.label, f"{spread:.2f}", comparison.target)
    Console(markup=False, width=110).print(first, "", second)


def is_result(content: bytes) -> bool:
    data = loads(content)
    return isinstance(data, dict) and data.keys() == {"options", "engine", "rates", "ratios"}


def main(
    only: Annotated[
        list[Part] | None, typer.Option(help="The parts to time. By default all of them.")
    ] = None,
    preset: Annotated[str, typer.Option(help="Replaces the standard board game.")] = "standard",
    settings: Annotated[list[str] | None, typer.Option("--set", metavar="OPTION=VALUE")] = None,
    rounds: Annotated[int, typer.Option(min=1)] = 9,
    seconds: Annotated[
        float, typer.Option(min=0.01, help="Seconds for each workload in each round.")
    ] = 0.4,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    json: Annotated[Path | None, typer.Option(help="Also save the results here.")] = None,
) -> None:
    """Time each workload in turn, for several rounds, and print the medians and ranges."""
    try:
        plan = Plan({"preset": preset} | parse_settings(settings), seed)
        pandemic_env.env(**plan.options)
    except pandemic_env.PandemicError as error:
        raise typer.BadParameter(str(error)) from None
    if json:
        check_output(json, "--json", "a result of this benchmark", is_result)
    for part in dict.fromkeys(only or Part):
        getattr(plan, part)()
    timed = measure(plan.timed, rounds, seconds)
    rates = {name: Spread.of(values) for name, values in timed.items()}
    ratios = {
        each: ratio(timed[each.numerator], timed[each.denominator]) for each in plan.comparisons
    }
    engine = "compiled" if pandemic_env.COMPILED else "interpreted"
    show(rates, ratios, " ".join([preset, *(settings or []), f"({engine}, {rounds} rounds)"]))
    if json:
        results = {
            "rates": {name: spread._asdict() for name, spread in rates.items()},
            "ratios": {each.label: spread._asdict() for each, spread in ratios.items()},
        }
        write_json(json, {"options": plan.options, "engine": engine} | results)


if __name__ == "__main__":
    typer.run(main)
