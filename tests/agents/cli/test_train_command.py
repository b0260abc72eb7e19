"""The flags of `train`, and what it prints."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from agent_examples import CURE_OR_LOSE

from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.training.trainer import Run

SAMPLES = Path(__file__).parents[2] / "files/samples"


@pytest.fixture
def stopped(command, monkeypatch):
    """Runs `train` with a Ctrl-C as training begins, and returns its output and errors."""

    def interrupt(_):
        raise KeyboardInterrupt

    def run(*flags):
        code, printed, errors = command("train", *flags)
        assert code == 130, errors
        return printed, errors

    monkeypatch.setattr(Run, "train", interrupt)
    return run


def test_flags_replace_the_configs_preset_and_workers(stopped):
    printed, _ = stopped("--preset", "heroic", "--workers", 7, "--out", "run")
    config = read_record(Path("run")).config
    assert (config.setup.resolve().options.epidemics, config.workers) == (6, 7)
    assert "2 players, 6 Epidemics" in printed
    assert "survival reward" in printed


def test_a_preset_of_the_dice_game_takes_the_game_flag(stopped):
    stopped("--game", "dice", "--preset", "hot_zones", "--out", "run")
    assert read_record(Path("run")).config.setup.resolve().options.challenges == ("hot_zones",)


def test_a_position_comes_from_a_file_and_is_stored_in_the_run(stopped):
    position = CURE_OR_LOSE | {"players": [*CURE_OR_LOSE["players"], {"role": "scientist"}]}
    (file := Path("puzzle.json")).write_text(json.dumps(position))
    printed, _ = stopped("--position", file, "--out", "run")
    file.unlink()
    config = read_record(Path("run")).config
    assert (config.position, config.setup.resolve().options.players) == (position, 3)
    assert "position" in printed


def test_the_command_to_resume_can_be_copied_into_a_shell(stopped):
    folder = "Ann's runs/$HOME; a*"
    _, errors = stopped("--out", folder)
    words = shlex.split(errors.partition("run: ")[2])
    assert words == ["pandemic-env", "train", "--resume", "--out", folder]
    assert f"Resuming players in {folder}" in stopped(*words[2:])[0]


def test_a_run_stored_without_a_preset_keeps_its_game(stopped):
    """The release made such a run from a config that had `options` alone."""
    record = shutil.copytree(SAMPLES / "board_run", Path("run")) / "checkpoint.json"
    stored = json.loads(record.read_text())
    stored["config"] |= {"preset": None, "options": {"epidemics": 6}}
    record.write_text(json.dumps(stored))
    Path("mended.yaml").write_text(json.dumps(stored["config"] | {"preset": "standard"}))
    for flags in ([], ["--config", "mended.yaml"]):
        printed, _ = stopped("--resume", "--out", "run", *flags)
        assert "4 players, 6 Epidemics" in printed
        assert "outcome reward" in printed


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_network_loads_and_plays_with_four_gigabytes_of_address_space():
    program = "from pandemic_agents.cli import main; main()"
    words = [sys.executable, "-c", program, "evaluate", "--agent", "pretrained", "--games", "1"]
    limited = ["sh", "-c", 'ulimit -v 4000000 && exec "$@"', "sh", *words, "--workers", "1"]
    done = subprocess.run(limited, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
