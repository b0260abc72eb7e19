import errno
import json
import pickle
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from subprocess import PIPE

import numpy as np
import pytest
import torch
from agent_examples import CURE_OR_LOSE, INFECT_OR_LOSE, TINY_RUN
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from pandemic_agents import evaluate, load
from pandemic_agents.checkpoints import tensors
from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.checkpoints.record import Spent, read_record
from pandemic_agents.output.folders import locked
from pandemic_agents.training.cpu_time import CpuClock
from pandemic_agents.training.demonstrations import lambda_returns
from pandemic_agents.training.games import validation_seeds
from pandemic_agents.training.imitation import Imitation
from pandemic_agents.training.trainer import Run
from pandemic_env import Game
from support.flags import set_flags


@pytest.fixture
def run_copy(finished_run, tmp_path):
    return shutil.copytree(finished_run, tmp_path / "copy")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def unlucky_run(folder, settings, is_right):
    """A new run from the first seed whose random weights don't happen on the winning move."""
    configs = (load_config(settings=[*TINY_RUN, *settings, f"seed={seed}"]) for seed in range(20))
    runs = (Run.start(config, folder / str(config.seed)) for config in configs)
    return next(run for run in runs if not is_right(run))


def test_a_run_leaves_its_curve_logs_and_evaluation(finished_run):
    assert (finished_run / "curve.png").read_bytes().startswith(b"\x89PNG")
    scalars = EventAccumulator(str(finished_run / "tensorboard")).Reload().Tags()["scalars"]
    assert {"imitation/agreement", "ppo/kl", "validation/win_rate"} <= set(scalars)
    result = json.loads((finished_run / "evaluation.json").read_text())
    assert (result["games"], result["failed"]) == (4, 0)
    curve = [(point.phase, point.samples) for point in read_record(finished_run).curve]
    assert curve == [("imitation", 0), ("imitation", 192), ("ppo", 192 + 128)]


def test_cpu_seconds_count_a_process_while_it_lives_and_after_it_ends():
    busy = "import time\nwhile time.process_time() < 0.2: pass\nprint(flush=True); input()"
    during, after = CpuClock(100.0), CpuClock(100.0)
    with subprocess.Popen([sys.executable, "-c", busy], stdin=PIPE, stdout=PIPE) as child:
        child.stdout.readline()
        assert during.read() > 100.15
        child.communicate(b"\n")
    assert after.read() > 100.15


def test_the_curve_has_cpu_seconds_which_go_on_when_the_run_resumes(run_copy, no_charts):
    before = read_record(run_copy)
    first, second, third = (point.cpu_seconds for point in before.curve)
    assert 0 <= first < second < third <= before.cpu_seconds
    Run.resume(run_copy, load_config(settings=[*TINY_RUN, "ppo.samples=192"])).train()
    assert read_record(run_copy).curve[-1].cpu_seconds > before.cpu_seconds


def test_evaluating_a_run_folder_repeats_its_final_evaluation(finished_run, command):
    command("evaluate", "--agent", finished_run, "--games", 4, "--json", "again.json")
    assert Path("again.json").read_text() == (finished_run / "evaluation.json").read_text()


def test_a_network_plays_other_set_ups(finished_run):
    rows = evaluate(finished_run, "heroic", games=2, hands="private")
    assert [row.failure for row in rows] == [None, None]


@pytest.mark.slow
def test_a_seed_repeats_its_run_in_a_new_folder(finished_run, command, tiny_flags):
    command("train", *tiny_flags, "--seed", 1)
    command("train", *tiny_flags)
    digest = read_record(finished_run).digest
    assert read_record(Path("runs/default")).digest != digest
    assert read_record(Path("runs/default-2")).digest == digest


@pytest.mark.slow
def test_a_run_does_not_depend_on_its_workers(command):
    two_jobs = "imitation={samples: 50000, round_samples: 25000, passes: 0.01}"
    for workers in (1, 2):
        command("train", *set_flags(*TINY_RUN, two_jobs, f"workers={workers}"))
    assert read_record(Path("runs/default")).digest == read_record(Path("runs/default-2")).digest


@pytest.mark.slow
def test_ppo_against_the_heuristic_does_not_depend_on_its_workers(command):
    settings = [*TINY_RUN, "ppo={games: 64, samples: 1024}"]
    for workers in (1, 2):
        command("train", "--config", "team", *set_flags(*settings, f"workers={workers}"))
    assert read_record(Path("runs/team")).digest == read_record(Path("runs/team-2")).digest


def test_validation_meets_no_deal_of_the_evaluation():
    config = load_config(settings=TINY_RUN)
    assert not set(validation_seeds(config)) & {row.seed for row in evaluate("random", games=4)}


def test_a_phase_ends_with_its_samples_or_its_minutes():
    budget = load_config(settings=["ppo={samples: 100, minutes: 2}"]).ppo
    assert Spent(samples=50, seconds=30).fraction_of(budget) == 0.5
    assert Spent(samples=50, seconds=121).fraction_of(budget) == 1


def test_value_targets_stop_at_the_end_of_a_game():
    rewards, values, dones = np.array([[0, 1, 0, 0], [9, 0.5, 7, 2], [0, 1, 0, 0]], np.float32)
    assert lambda_returns(rewards, values, dones, 1.0, 0.5).tolist() == [0.75, 1, 2]


def test_resuming_restores_the_weights_and_the_optimiser(run_copy):
    before = read_record(run_copy)
    run = Run.resume(run_copy)
    run.save()
    assert len(run.learner.optimiser.state) == len(list(run.network.parameters()))
    assert read_record(run_copy) == before


def test_ctrl_c_saves_and_resume_finishes(command, tiny_flags, monkeypatch):
    step = Imitation.step

    def interrupted(self, fraction):
        signal.raise_signal(signal.SIGINT)
        return step(self, fraction)

    with monkeypatch.context() as patch:
        patch.setattr(Imitation, "step", interrupted)
        code, _, errors = command("train", *tiny_flags)
    assert (code, read_record(Path("runs/default")).samples) == (130, 128)
    assert "pandemic-env train --resume --out runs/default" in errors
    assert command("train", "--resume")[0] == 0
    assert read_record(Path("runs/default")).samples == 128 + 128 + 128


def test_a_full_disk_leaves_the_last_checkpoint_whole(run_copy, monkeypatch):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = read_record(run_copy)
    run = Run.resume(run_copy, load_config(settings=[*TINY_RUN, "ppo.samples=192"]))
    monkeypatch.setattr(tensors, "write_json", no_space)
    with pytest.raises(OSError, match="No space"):
        run.train()
    assert Run.resume(run_copy).record == before


def test_a_run_that_is_training_cannot_be_resumed_beside_itself(run_copy, refused):
    with locked(run_copy):
        assert "another command" in refused("train", "--resume", "--out", run_copy)


def test_a_run_keeps_the_values_of_its_components_file(tmp_path):
    (box := tmp_path / "box.yaml").write_text("awards:\n  first_cure: {prestige: 9}\n")
    config = load_config("team", [*TINY_RUN, f"components={box}"])
    box.unlink()
    Run.start(config, tmp_path / "run")
    (row,) = evaluate(tmp_path / "run", games=1)
    assert row.options.components.awards["first_cure"].prestige == 9


@pytest.mark.slow
def test_training_that_is_killed_again_and_again_finishes(tmp_path):
    """It saves after every update, so that most kills land in a save or close to one."""
    program = (
        "from pandemic_agents.training import trainer; trainer.SECONDS_BETWEEN_SAVES = 0;"
        "from pandemic_agents.cli import main; main()"
    )
    start = [sys.executable, "-c", program, "train", "--out", tmp_path]
    record = tmp_path / "checkpoint.json"
    flags, samples, random = set_flags(*TINY_RUN, "ppo.samples=20000"), [], Random(0)
    for _ in range(5):
        before = record.read_bytes() if samples else b""
        with subprocess.Popen([*start, *flags]) as process:
            while process.poll() is None and (not record.exists() or record.read_bytes() == before):
                time.sleep(0.01)
            time.sleep(random.random() / 3)
            process.kill()
        samples.append(Run.resume(tmp_path).record.samples)
        flags = ["--resume"]
    subprocess.run([*start, *flags], check=True)
    assert samples == sorted(samples)
    assert samples[0] < read_record(tmp_path).ppo.samples >= 20_000


def test_loading_a_run_unpickles_nothing(finished_run, monkeypatch):
    for module, name in [(pickle, "load"), (pickle, "loads"), (torch, "load")]:
        monkeypatch.delattr(module, name)
    assert callable(load(finished_run))
    assert {path.suffix for path in finished_run.glob("?*.*")} == {".json", ".safetensors", ".png"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "--resume"),
        (["--resume", "--set", "network.city=9"], "`network` cannot change"),
        (["--resume", "--set", "players=3"], "`options` cannot change"),
        (["--resume", "--preset", "heroic"], "`preset` cannot change"),
        (["--resume", "--set", "start_from=pretrained"], "`start_from` cannot change"),
    ],
)
def test_an_existing_run_is_never_spoilt(run_copy, refused, flags, cause):
    before = contents(run_copy)
    assert cause in refused("train", "--out", run_copy, *flags)
    assert contents(run_copy) == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "version 99"),
        ({"layout": 0}, "layout version 0"),
        ({"config": {"network": {"architecture": 99}}}, "network.architecture is 1"),
        ({"format": "other"}, "not a checkpoint"),
        ({"digest": "../../secret"}, "digest"),
        ({"digest": "abc"}, "missing"),
        ({"config": {"network": {"city": 9}}}, "do not fit"),
    ],
)
def test_a_checkpoint_that_cannot_be_used_says_why(run_copy, refused, change, cause):
    path = run_copy / "checkpoint.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert cause in refused("evaluate", "--agent", run_copy)


@pytest.mark.parametrize("pattern", ["*.safetensors", "checkpoint.json"])
def test_a_truncated_file_is_named(run_copy, refused, pattern):
    (path,) = run_copy.glob(pattern)
    path.write_bytes(path.read_bytes()[:-20])
    assert path.name in refused("train", "--resume", "--out", run_copy)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--config", "scrach"], "scratch"),
        (["--config", "nosuch"], "Give the path of a YAML file, or one of against_bioterrorist"),
        (["--preset", "hot_zones"], "--game dice"),
        (["--preset", "heroic", "--set", "preset=lab"], "preset is given twice"),
        (["--set", "challenges=mutation", "--set", "challenges=lab"], "challenges is given twice"),
        (["--preset", "team", "--set", "players=2"], "the team game takes 4 or 6"),
        (["--position", "nowhere.yaml"], "nowhere.yaml"),
        (["--set", "preset=[1]"], "preset"),
        (["--set", "position=3"], "position"),
        (["--config", "my/own.yaml"], "my/own.yaml"),
        (["--set", "ppo.gama=1"], "gamma"),
        (["--set", "players=9"], "players"),
        (["--set", "side=bioterrorist"], "bioterrorist"),
        (["--set", "opponent=random"], "rival side"),
        (["--set", "imitation.teacher=heurstic"], "heuristic"),
        (["--set", "position={players: [{role: medik}]}"], "medi"),
        (["--device", "cuda:63"], "GPU"),
        (["--device", "abacus"], "abacus"),
        (["--resume"], "no run to resume"),
    ],
)
def test_a_mistake_is_one_message_and_makes_no_folder(refused, flags, cause):
    assert cause in refused("train", *flags)
    assert not Path("runs").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "phases",
    [
        ["imitation={teacher: heuristic, samples: 2048}", "ppo.samples=0"],
        ["imitation.samples=0", "ppo={samples: 4096, games: 32, learning_rate: 1e-2}"],
    ],
    ids=["imitation", "ppo"],
)
def test_each_phase_finds_the_one_winning_move(tmp_path, phases):
    game = [f"position={json.dumps(CURE_OR_LOSE)}", "reward=outcome", "evaluation.games=20"]
    run = unlucky_run(tmp_path, [*game, *phases], lambda run: run.evaluate().summary.wins)
    run.train()
    assert run.evaluate().summary.wins == 20


@pytest.mark.slow
@pytest.mark.parametrize(
    ("side", "position", "move"),
    [
        ("players", CURE_OR_LOSE | {"bioterrorist": {"city": "johannesburg"}}, "cure"),
        ("bioterrorist", INFECT_OR_LOSE, "infect_locally"),
    ],
)
def test_each_side_finds_its_own_winning_move(tmp_path, side, position, move):
    game = [
        f"position={json.dumps(position)}",
        "preset=bioterrorist",
        "players=3",
        "reward=outcome",
    ]
    ppo = ["imitation.samples=0", "ppo={samples: 4096, games: 32, learning_rate: 1e-2}"]
    start = Game.from_position(position, "bioterrorist")
    view = start.view(start.agent)

    def is_right(run):
        return view.describe(load(run.folder)(view)) == move

    run = unlucky_run(tmp_path, [*game, *ppo, f"side={side}"], is_right)
    run.train()
    assert is_right(run)


@pytest.mark.slow
def test_a_run_can_be_the_frozen_opponent_and_is_named_when_on_the_wrong_side(
    finished_run, command, tiny_flags
):
    flags = ["--config", "bioterrorist", "--set", f"opponent={finished_run}", "--out", "him"]
    assert command("train", *tiny_flags, *flags)[0] == 0
    result = json.loads(Path("him/evaluation.json").read_text())
    assert result["agents"] == {"players": str(finished_run), "bioterrorist": "him"}
    assert result["wins"] == result["outcomes"]["bioterrorist"]
    _, _, errors = command("evaluate", "--agent", "random", "--seat", "player_0=him", "--games", 1)
    assert "trained as bioterrorist" in errors


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lab", "solo", "team"])
def test_a_variants_config_trains_and_evaluates(command, tiny_flags, name):
    code, _, _ = command("train", "--config", name, "--out", "run", *tiny_flags)
    evaluation = json.loads(Path("run/evaluation.json").read_text())
    assert (code, evaluation["failed"]) == (0, 0)
    assert name in [evaluation["options"]["mode"], *evaluation["options"]["challenges"]]


def test_a_run_of_the_default_architecture_trains_and_resumes(tmp_path):
    tiny = [each.replace("architecture: 1, ", "") for each in TINY_RUN]
    run = Run.start(load_config(settings=[*tiny, "imitation.samples=0"]), tmp_path / "run")
    run.train()
    resumed = Run.resume(run.folder)
    assert resumed.config.network.architecture == 2
    for name, weights in run.network.state_dict().items():
        assert weights.equal(resumed.network.state_dict()[name])
