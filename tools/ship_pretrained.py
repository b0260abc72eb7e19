"""Make a finished run the shipped network of its side.

python train.py --config pretrained_players
python tools/ship_pretrained.py runs/pretrained_players
"""

from pathlib import Path

import typer

from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.checkpoints.tensors import read_tensors, save_checkpoint
from pandemic_agents.pretrained import FOLDERS
from pandemic_env.formats.files import read_json, write_json


def main(run: Path) -> None:
    """Keep the run's config, cost, validations and evaluation, and only its best network."""
    record, evaluation = read_record(run), read_json(run / "evaluation.json")
    side = record.config.side
    FOLDERS[side].mkdir(exist_ok=True)
    save_checkpoint(FOLDERS[side], record, {"best": read_tensors(run, record)["best"]})
    evaluation["agents"][side] = "pretrained"
    write_json(FOLDERS[side] / "evaluation.json", evaluation)


if __name__ == "__main__":
    typer.run(main)
