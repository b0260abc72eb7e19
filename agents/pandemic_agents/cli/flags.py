"""What several commands take."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any, Final

from typer import Option

from pandemic_agents.evaluation.match import Setup
from pandemic_agents.evaluation.report import OUT
from pandemic_agents.workers import use_ray
from pandemic_env.engine.rulebook import choose_game
from pandemic_env.names import lookup

INTERRUPTED: Final = 130

RayFlag = Annotated[
    str | None,
    Option(
        metavar="local|ADDRESS",
        help="Play on Ray: a private one for this command, or the cluster at HOST:PORT.",
    ),
]


def choose_setup(trained: Setup, preset: str | None, settings: dict[str, Any]) -> Setup:
    """Another preset keeps only the game of `trained`, and another game keeps nothing."""
    rules, others = choose_game({"game": trained.rules.name} | settings)
    afresh = preset or rules is not trained.rules
    setup = Setup(preset, {"game": rules.name}) if afresh else trained
    names = ("game", *rules.vocabulary.names)
    changes = {names[lookup(key, names, "option")]: value for key, value in others.items()}
    return replace(setup, options=rules.vocabulary.changed(setup.options, changes))


@contextmanager
def announced_ray(address: str | None, workers: int | None) -> Iterator[None]:
    with use_ray(address, workers) as cluster:
        if address and cluster:
            cores, nodes = _counted(cluster.cores, "core"), _counted(cluster.nodes, "node")
            waiting = "" if cluster.cores else ", so waiting for more to join"
            OUT.print(f"On Ray: {cores}, {nodes}{waiting}")
        yield


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
