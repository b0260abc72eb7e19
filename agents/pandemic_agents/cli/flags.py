"""What several commands take."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Final

from typer import Option

from pandemic_agents.distributed.workers import use_ray
from pandemic_agents.output.console import OUT
from pandemic_env.formats.spelling import counted

INTERRUPTED: Final = 130

PositionFlag = Annotated[
    Path | None,
    Option(metavar="FILE", help="Start from the position in this JSON or YAML file."),
]
RayFlag = Annotated[
    str | None,
    Option(
        metavar="local|ADDRESS",
        help="Play on Ray: a private one for this command, or the cluster at HOST:PORT.",
    ),
]


@contextmanager
def announced_ray(address: str | None, workers: int | None) -> Iterator[None]:
    with use_ray(address, workers) as cluster:
        if address and cluster:
            cores, nodes = counted(cluster.cores, "core"), counted(cluster.nodes, "node")
            waiting = "" if cluster.cores else ", so waiting for more to join"
            OUT.print(f"On Ray: {cores}, {nodes}{waiting}")
        yield
