"""Several learner processes on one machine. Each takes seconds to import torch."""

import os
import signal
import subprocess
import sys
import threading
import time
import zlib
from contextlib import closing
from datetime import timedelta
from functools import partial
from pathlib import Path

import psutil
import pytest
import torch
from hosts import wait_until
from own_networks import Awkward, tiny
from torch import distributed
from toy_phases import (
    Scalar,
    Toy,
    Troubled,
    check_two_ranks_learn_as_one,
    die,
    gathered,
    open_toy,
    toy_learner,
)

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.distributed.workers import spread, using_cluster
from pandemic_agents.errors import ConfigError, DivergenceError, RunError
from pandemic_agents.networks.policy import new_network
from pandemic_agents.settings.own_code import CodeName
from pandemic_agents.training import group, processes
from pandemic_agents.training.group import LOOPBACK, BrokenGroupError, Group
from pandemic_agents.training.imitation import Imitation
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.network_choice import with_network_chosen
from pandemic_agents.training.ppo import Ppo
from pandemic_agents.training.processes import count_learners, open_phase
from pandemic_agents.training.ranks import Plan, sendable, unpack
from support.flags import set_flags

PLENTY = ["ppo={games: 1024, batch_size: 4096}", "imitation={games: 64, batch_size: 256}"]


class Cluster:
    def __init__(self, cores, gpus=0):
        self.cores, self.gpus = cores, gpus

    def room_for(self, cores, gpus):
        return self.gpus if gpus else self.cores // cores


@pytest.fixture
def count(monkeypatch):
    """The number of learners on a machine with 8 cores and 3 GPUs."""
    monkeypatch.setattr(processes, "cpu_count", lambda: 8)
    monkeypatch.setattr(processes, "find_device", torch.device)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 3)

    def run(*settings, kind=Toy, cluster=None):
        defaults = [*PLENTY, "learners=null", "workers=null", "threads=1"]
        with using_cluster(cluster):
            return count_learners(kind, load_config("default", [*defaults, *settings]))

    return run


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ([], 8),
        (["workers=5"], 5),
        (["workers=20"], 8),
        (["workers=5", "threads=2"], 2),
        (["threads=16"], 1),
        (["ppo.games=127"], 3),
        (["ppo.batch_size=255"], 1),
        (["learners=12", "ppo.games=12"], 12),
        (["device=cuda", "workers=1"], 3),
        (["device=cuda:1"], 1),
    ],
)
def test_there_is_a_learner_for_each_core_or_gpu_that_has_enough_to_do(count, settings, expected):
    assert count(*settings) == expected


def test_imitation_counts_by_its_own_settings_and_leaves_a_cluster_to_its_teacher(count):
    assert count(kind=Imitation) == 2
    assert count("learners=4", kind=Imitation, cluster=Cluster(100)) == 1


def test_on_ray_the_cluster_s_cores_or_gpus_count(count):
    assert count("workers=2", "threads=2", cluster=Cluster(20)) == 10
    assert count("device=cuda", cluster=Cluster(20, gpus=5)) == 5
    assert count("device=cuda", cluster=Cluster(20)) == 3
    assert count("learners=1", cluster=Cluster(0)) == 1
    with pytest.raises(ConfigError, match="the Ray cluster has room for 20"):
        count("learners=21", cluster=Cluster(20))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["ppo.games=3"], "4 learners cannot share a ppo.games of 3"),
        (["ppo.batch_size=3"], "ppo.batch_size of 3"),
        (["device=cuda"], "torch finds 3"),
        (["device=cuda:0"], "is one GPU"),
    ],
)
def test_more_learners_than_there_is_work_or_room_for_are_refused(count, settings, cause):
    with pytest.raises(ConfigError, match=cause):
        count("learners=4", *settings)


def test_one_learner_is_this_process_and_its_seed_repeats():
    first, second = (open_toy(Toy, "learners=1").step(0.0)[1] for _ in range(2))
    assert first["pid/0"] == os.getpid()
    assert all(first[f"{name}/0"] == second[f"{name}/0"] for name in ("torch", "numpy", "random"))


def test_a_network_that_cannot_be_pickled_is_named():
    config, learner = toy_learner()
    learner.network.lock = threading.Lock()
    with pytest.raises(RunError, match=r"cannot be sent.*lock.*learners=1"):
        open_phase(Toy, config, [learner], 0)


def test_the_copy_for_another_process_holds_its_agents(finished_run):
    keys = ("opponent", "imitation.teacher")
    config, learner = toy_learner("preset=team", *(f"{key}={finished_run}" for key in keys))
    copy = unpack(Plan(Toy, config, [learner], 0).packed())
    assert callable(copy.config.opponent)
    assert callable(copy.config.imitation.teacher)
    (twin,) = copy.learners
    assert twin.optimiser.param_groups[0]["params"][0] is twin.network.weight


def test_an_error_that_cannot_be_pickled_keeps_its_text():
    class OddError(Exception):
        def __init__(self, first, second):
            super().__init__(f"{first} {second}")

    assert "rank 1 failed: OddError: too odd" in str(sendable(OddError("too", "odd"), "rank 1"))


def test_a_group_waits_for_a_slow_member_but_not_for_one_that_has_left(monkeypatch):
    monkeypatch.setattr(group, "TIME_TO_JOIN", timedelta(seconds=1))
    store = distributed.HashStore()

    def slow_member():
        with closing(Group(store, 1, 2, LOOPBACK, uses_gpus=False)) as theirs:
            time.sleep(1.2)
            theirs.sum_(torch.tensor([[10.0, 20.0], [30.0, 40.0]]))

    threading.Thread(target=slow_member).start()
    with closing(Group(store, 0, 2, LOOPBACK, uses_gpus=False)) as ours, ours.current():
        assert (group.rank(), group.size()) == (0, 2)
        transposed = torch.tensor([[2.0, 6.0], [4.0, 8.0]]).T
        group.average_(transposed)
        assert transposed.tolist() == [[6, 12], [18, 24]]
        with pytest.raises(BrokenGroupError):
            ours.barrier()
    assert group.size() == 1


@pytest.fixture
def leaves_nothing(tmp_path, monkeypatch):
    """No learner process, and none of their files."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before = set(psutil.Process().children(recursive=True))
    yield
    left = set(psutil.Process().children(recursive=True)) - before
    assert [each for each in left if "resource_tracker" not in " ".join(each.cmdline())] == []
    assert not list(tmp_path.glob("learners-*"))


@pytest.mark.slow
def test_two_ranks_learn_as_one_beside_the_user_s_own_group(leaves_nothing, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    distributed.init_process_group("gloo", store=distributed.HashStore(), rank=0, world_size=1)
    phase, seen = check_two_ranks_learn_as_one()
    with closing(phase):
        assert (seen["pid/0"], seen["threads/1"], seen["heavy/1"]) == (os.getpid(), 1, 0)
        assert (group.size(), distributed.get_world_size()) == (1, 1)
        other = psutil.Process(int(seen["pid/1"]))
        assert {socket.laddr.ip for socket in other.net_connections()} == {LOOPBACK}
        busy = sum(other.cpu_times()[:2])
        time.sleep(1)
        assert sum(other.cpu_times()[:2]) - busy < 0.1
    distributed.barrier()
    distributed.destroy_process_group()


def diverge():
    raise DivergenceError("not a number")


class FailsToStart(Toy):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        if group.rank() == 1:
            raise KeyError("no such teacher")


class DiesOnArrival(Scalar):
    def __setstate__(self, state):
        die()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "rank", "is_before", "size", "error", "text"),
    [
        (diverge, 2, True, 3, DivergenceError, "not a number"),
        (lambda: 1 / 0, 1, False, 2, ZeroDivisionError, "In learner process 1"),
        (diverge, 0, True, 2, DivergenceError, "not a number"),
        (die, 1, True, 3, RunError, "process 1 died with exit code -9.*--resume continues"),
    ],
)
def test_a_failed_step_raises_its_cause(
    leaves_nothing, trouble, rank, is_before, size, error, text
):
    with closing(open_toy(partial(Troubled, trouble, rank, is_before), f"learners={size}")) as toy:
        toy.step(0.0)
        with pytest.raises(error, match=text):
            toy.step(0.5)


@pytest.mark.slow
def test_a_failed_start_raises_its_cause(leaves_nothing):
    with pytest.raises(KeyError, match="no such teacher"):
        open_toy(FailsToStart).step(0.0)
    with pytest.raises(RunError, match=r"process 1 died.*--resume continues"):
        open_toy(network=DiesOnArrival)


@pytest.mark.slow
def test_a_rank_s_own_workers_end_with_it(leaves_nothing):
    with closing(open_toy(partial(Troubled, lambda: list(spread(abs, [1, 2], 2)), 1, True))) as toy:
        other = psutil.Process(int(toy.step(0.5)[1]["pid/1"]))
        workers = other.children()
    assert len(workers) == 2
    assert not psutil.wait_procs(workers, timeout=5)[1]


class BothPhases:
    """A step of imitation and one of PPO. Returns what each rank has drawn and learned."""

    def __init__(self, config, learners, seed):
        self.learner = learners[0]
        self.phases = [kind(config, learners, seed) for kind in (Imitation, Ppo)]

    def step(self, fraction):
        (labels, imitation), (samples, ppo) = (phase.step(fraction) for phase in self.phases)
        state = self.learner.optimiser.state.values()
        tensors = [*self.learner.parameters(), *(x for each in state for x in each.values())]
        digest = zlib.crc32(b"".join(x.detach().numpy().tobytes() for x in tensors))
        losses = {"imitation": imitation["policy_loss"], "ppo": ppo["value_loss"]}
        return (labels, samples), gathered(digest=digest, **losses)

    def close(self):
        for phase in self.phases:
            phase.close()


def learn_in_two_ranks(network):
    settings = tiny(
        {"learners": 2} | ({"network": {"module": CodeName.of(network)}} if network else {})
    )
    config = with_network_chosen(load_config("default", settings))
    torch.manual_seed(0)
    learner = Learner(config, new_network(config), ["players"])
    with closing(open_phase(BothPhases, config, [learner], 0)) as phase:
        return [phase.step(fraction) for fraction in (0.0, 0.5)]


@pytest.mark.slow
@pytest.mark.parametrize("network", [None, Awkward])
def test_ranks_play_other_games_and_keep_the_same_weights(one_thread, network):
    (_, first), (samples, second) = steps = learn_in_two_ranks(network)
    assert samples == (64, 8 * 8)  # A round of labels and a rollout, for both ranks together.
    assert first["digest/0"] == first["digest/1"] != second["digest/0"] == second["digest/1"]
    assert first["imitation/0"] != first["imitation/1"]
    assert first["ppo/0"] != first["ppo/1"]
    if network is None:
        assert learn_in_two_ranks(network) == steps


@pytest.mark.slow
def test_a_run_with_two_learners_resumes_with_one(command, tiny_flags, finished_run):
    game = ["--config", "team", "--opponent", finished_run, "--out", "run"]
    code, _, errors = command("train", *game, *tiny_flags, "--set", "learners=2")
    assert (code, errors) == (0, "")
    longer = set_flags("learners=1", "ppo.samples=256")
    assert command("train", "--resume", "--out", "run", *longer)[0] == 0
    assert read_record(Path("run")).ppo.samples == 256


SCRIPT = """
import functools, os, pathlib, signal
from toy_phases import *
from pandemic_agents.training.signals import postponed_stop

class Mine(Scalar):
    pass

print("ran")
with postponed_stop() as stop:
    pathlib.Path("starting").touch()
    toy = open_toy(functools.partial(Troubled, stall, 1, True), network=Mine)
    stop.wait()
    print("stepped", toy.step(0.0)[0])
    toy.step(0.5)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second"), [(signal.SIGINT, signal.SIGINT), (signal.SIGTERM, signal.SIGKILL)]
)
def test_a_script_s_first_signal_is_left_to_it_and_the_second_ends_all(tmp_path, first, second):
    (tmp_path / "script.py").write_text(SCRIPT)
    folders = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    path = os.pathsep.join(sys.path)
    script = psutil.Popen(
        [sys.executable, "-u", "script.py"],
        cwd=tmp_path,
        env=os.environ | folders | {"PYTHONPATH": path},
        start_new_session=True,
        stdout=subprocess.PIPE,
        text=True,
    )
    try:
        wait_until((tmp_path / "starting").exists)
        wait_until(lambda: any("LokyProcess" in " ".join(c.cmdline()) for c in script.children()))
        os.killpg(script.pid, first)  # To every process, while the other rank is still importing.
        wait_until(lambda: (tmp_path / "stalled").exists() or script.poll() is not None)
        script.send_signal(second)
        # The output ends only when every process that has inherited it has ended.
        assert script.communicate(timeout=30)[0] == "ran\nstepped 2\n"
    finally:
        if script.poll() is None:
            script.kill()
    assert not list(tmp_path.glob("learners-*"))
