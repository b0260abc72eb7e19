"""`train --seeds`: one ordinary run for each seed."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from agent_examples import TINY_RUN
from own_networks import Plain, tiny

from pandemic_agents import load, train
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.errors import ConfigError, RunError
from pandemic_agents.training.trainer import Run
from support.flags import set_flags

pytestmark = pytest.mark.usefixtures("one_thread", "no_charts")

BRIEF = [*TINY_RUN, "imitation.samples=0", "ppo.samples=64"]
BRIEF += ["evaluation={validation_games: 1, games: 2}"]


@pytest.fixture
def trained(monkeypatch):
    """Lists the seeds that have begun to train. One that is put in `stop_at` gets a Ctrl-C."""

    class Seeds(list):
        stop_at = None

    seeds, train_run = Seeds(), Run.train

    def noting(run):
        seeds.append(run.config.seed)
        if run.config.seed == seeds.stop_at:
            seeds.stop_at = None
            raise KeyboardInterrupt
        train_run(run)

    monkeypatch.setattr(Run, "train", noting)
    return seeds


@pytest.fixture(scope="module")
def two_seeds(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pandemic_agents.training.monitor.draw_curve", lambda _: b"")
        return train(out=tmp_path_factory.mktemp("runs") / "two", settings=brief(5), seeds=2)


def brief(seed):
    network = {"architecture": 1, "city": 8, "trunk": 16, "action": 8}
    return tiny({"imitation.samples": 0, "network": network, "seed": seed})


def suite_flags(printed):
    return shlex.split(printed.splitlines()[-1])


def last_table(printed):
    lines = printed.rpartition("Samples")[2].splitlines()
    return [line.replace("│", " ").split()[:4] for line in lines if "│" in line]


def test_each_seed_is_the_run_that_it_would_be_alone(two_seeds, tmp_path):
    alone = read_record(train(out=tmp_path / "alone", settings=brief(6)))
    first, second = (read_record(two_seeds / f"seed-{seed}") for seed in (5, 6))
    assert (second.config, second.digest) == (alone.config, alone.digest)
    assert (first.config.seed, first.digest == second.digest) == (5, False)


def test_it_ends_with_each_result_and_flags_that_survive_a_shell(two_seeds, command, trained):
    folder = shutil.copytree(two_seeds, Path("Ann's runs/lr=$1"))
    evaluation = folder / "seed-6/evaluation.json"
    evaluation.write_text(json.dumps(json.loads(evaluation.read_text()) | {"wins": 1}))
    code, printed, _ = command("train", "--resume", "--out", folder, "--workers", 2)
    assert (code, trained) == (0, [])
    assert [[seed, *rest] for seed, _, *rest in last_table(printed)] == [
        ["5", "2", "0.0%"],
        ["6", "2", "50.0%"],
    ]
    assert suite_flags(printed) == [
        *("--agent", f"lr-$1={folder / 'seed-5'}", "--agent", f"lr-$1={folder / 'seed-6'}")
    ]


@pytest.mark.slow
def test_a_stopped_command_goes_on_with_the_seeds_that_are_left(command, trained):
    trained.stop_at = 1
    code, _, errors = command("train", "--seeds", 3, *set_flags(*BRIEF))
    assert (code, errors.split("run: ")[1].split()[1:]) == (
        130,
        ["train", "--resume", "--out", str(Path("runs/default"))],
    )
    assert command("train", "--resume")[0] == 0
    assert trained == [0, 1, 1, 2]
    samples = [read_record(Path(f"runs/default/seed-{seed}")).ppo.samples for seed in range(3)]
    assert samples == [64] * 3


@pytest.mark.slow
def test_a_changed_budget_reaches_every_seed_despite_a_stop(two_seeds, command, trained):
    folder, trained.stop_at = shutil.copytree(two_seeds, Path("run")), 5
    assert command("train", "--resume", "--out", folder, "--set", "ppo.samples=128")[0] == 130
    assert command("train", "--resume", "--out", folder)[0] == 0
    assert [read_record(folder / f"seed-{seed}").ppo.samples for seed in (5, 6)] == [128, 128]


@pytest.mark.slow
def test_the_table_shows_that_one_seed_was_trained_further_alone(two_seeds, command):
    folder = shutil.copytree(two_seeds, Path("run"))
    alone = ["--out", folder / "seed-6", "--set", "ppo.samples=256"]
    assert command("train", "--resume", *alone)[0] == 0
    printed = command("train", "--resume", "--out", folder)[1]
    budget = read_record(two_seeds / "seed-5").config.ppo.samples
    assert [row[:2] for row in last_table(printed)] == [["5", str(budget)], ["6", "256"]]


@pytest.mark.slow
def test_seeds_can_be_added_and_a_removed_one_is_trained_again(two_seeds, command, trained):
    folder = shutil.copytree(two_seeds, Path("run"))
    shutil.rmtree(folder / "seed-5")
    assert command("train", "--resume", "--out", folder, "--seeds", 3)[0] == 0
    assert trained == [5, 7]
    assert read_record(folder / "seed-5").digest == read_record(two_seeds / "seed-5").digest


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--seeds", 2], "--resume"),
        ([], "--resume"),
        (["--resume", "--seeds", 1], "would leave out"),
        (["--resume", "--seed", 6], "`seed` cannot change"),
        (["--resume", "--opponent", "heuristic"], "needs a rival side"),
    ],
)
def test_a_mistake_leaves_the_folder_as_it_was(two_seeds, refused, flags, cause):
    folder = shutil.copytree(two_seeds, Path("run"))
    assert cause in refused("train", "--out", folder, *flags)
    assert (folder / "seeds.json").read_bytes() == (two_seeds / "seeds.json").read_bytes()


def test_a_single_run_and_a_folder_of_seeds_are_not_taken_for_each_other(two_seeds, refused):
    assert "single run" in refused("train", "--resume", "--out", two_seeds / "seed-5", "--seeds", 2)
    with pytest.raises(RunError, match="name one of them, seed-K"):
        load(two_seeds)


def test_the_users_own_list_of_seeds_is_left_alone(refused):
    Path("seeds.json").write_text("[1, 2]")
    assert "is not a seeds file of pandemic-env" in refused("train", "--resume", "--out", ".")
    assert Path("seeds.json").read_text() == "[1, 2]"


def test_a_mistake_in_the_config_makes_no_folder(refused):
    assert "needs a rival side" in refused("train", "--seeds", 2, "--set", "league.generations=1")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("seeds", [0, True, 2.5, [1, 2], 1001])
def test_seeds_is_a_number_of_runs(seeds, tmp_path):
    with pytest.raises(ConfigError, match="number of runs"):
        train(out=tmp_path / "run", seeds=seeds)


@pytest.mark.slow
def test_the_flags_name_the_users_network(tmp_path, capsys):
    train(out=tmp_path / "run", network=Plain, settings=tiny({"imitation.samples": 0}), seeds=1)
    assert suite_flags(capsys.readouterr().out)[2:] == ["--network", "own_networks:Plain"]


@pytest.mark.slow
def test_a_league_is_entered_by_its_last_generation(command):
    league = ["league={generations: 1, rival_ppo: {}}", "opponent=random", "start_from=null"]
    flags = ["--config", "league", "--seeds", 2, "--out", "run", *set_flags(*TINY_RUN, *league)]
    code, printed, _ = command("train", *flags)
    agents = [flag.removeprefix("run=") for flag in suite_flags(printed)[1::2]]
    assert (code, [read_record(Path(agent)).config.seed for agent in agents]) == (0, [0, 1])
    assert Path(agents[1]) == Path("run/seed-1/generation-1/players")
    assert command("train", "--resume", "--out", "run")[1].count("is finished") == 2
