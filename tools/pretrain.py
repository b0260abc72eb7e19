"""Trains one of the networks of `pretrained`, and ships it with its card.

python tools/pretrain.py players

Each stage is an ordinary run in `runs/CONFIG`. After a stop, the same command goes on.
"""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.checkpoints.tensors import read_tensors, save_checkpoint
from pandemic_agents.pretrained import FOLDERS
from pandemic_agents.training.folders import RUNS, has_run
from pandemic_env import PandemicError
from pandemic_env.formats.files import read_json, write_json
from pretraining.card import write_card
from pretraining.stages import Stage, configs_of, read_stages, train_stage, write_stages


def ship(stages: list[Stage], folder: Path) -> None:
    """Keep the last stage's record and evaluation, and of its tensors only the kept network."""
    run = RUNS / stages[-1].config
    record, evaluation = read_record(run), read_json(run / "evaluation.json")
    folder.mkdir(exist_ok=True)
    save_checkpoint(folder, record, {"best": read_tensors(run, record)["best"]})
    agents = evaluation["agents"]
    agents |= {side: "pretrained" for side, agent in agents.items() if agent == str(run)}
    write_json(folder / "evaluation.json", evaluation)
    write_stages(folder, stages)
    write_card(folder)


def reuse_shipped(folder: Path) -> list[Stage]:
    """The shipped network's stages. It is copied to where the next stage looks for its parent."""
    stages = read_stages(folder)
    run = RUNS / stages[-1].config
    if not has_run(run):
        shutil.copytree(folder, run, dirs_exist_ok=True)
    elif read_record(run).curve != stages[-1].curve:
        raise typer.BadParameter(f"{run} does not hold the shipped network: move it away")
    return stages


def main(
    network: Annotated[str, typer.Argument(help=f"One of {', '.join(FOLDERS)}.")],
    workers: Annotated[int, typer.Option(min=1, help="The cores to use.")] = 1,
    new_stages: Annotated[
        bool,
        typer.Option(
            "--new-stages", help="Go on from the shipped network, with the stages that it lacks."
        ),
    ] = False,
) -> None:
    """Train the network's stages in turn, and replace the shipped network with the result."""
    if network not in FOLDERS:
        raise typer.BadParameter(f"the networks are {', '.join(FOLDERS)}, not {network!r}")
    try:
        stages = reuse_shipped(FOLDERS[network]) if new_stages else []
        if not (configs := configs_of(network)[len(stages) :]):
            raise typer.BadParameter("the shipped network has had every stage that has a config")
        ship([*stages, *(train_stage(config, workers) for config in configs)], FOLDERS[network])
    except PandemicError as error:
        raise SystemExit(f"Error: {error}") from None


if __name__ == "__main__":
    typer.run(main)
