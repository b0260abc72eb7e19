"""`--ray local`. Each test has a machine of its own, and `host.call` runs a function there."""

import json
import os
import signal
import sys
import threading
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil
import pytest
from agent_examples import TINY_RUN, HangsOnce, first, spin_in_native_code
from hosts import EVALUATE, ROOT, TRAIN, calling, contacts, traced, wait_until

from pandemic_agents import evaluate, use_ray
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.errors import AgentError, ClusterError
from pandemic_env.options.seeds import game_seed, policy_seed
from support.flags import set_flags

pytestmark = pytest.mark.slow

ENDLESS = """
import pathlib, time
def policy(view):
    pathlib.Path("playing").touch()
    time.sleep(600)
"""


def assert_left_nothing(host):
    wait_until(lambda: not host.processes(), 20)
    assert not list((host.scratch / "tmp").iterdir())


def test_the_command_gives_one_process_s_result_and_contacts_nothing_else(host):
    flags = ["--agent", "heuristic", "--games", 50, "--set", "mix=[bioterrorist, introductory]"]
    host.run(*EVALUATE, *flags, "--workers", 1, "--json", "one.json")
    log = host.scratch / "calls"
    out, _ = host.run(*traced(log), *EVALUATE, *flags, "--ray", "local", "--json", "ray.json")
    assert "On Ray" in out
    assert (host.folder / "ray.json").read_text() == (host.folder / "one.json").read_text()
    assert_left_nothing(host)
    assert {address for _, _, address in contacts(log)} - {"::1"} == {"127.0.0.1"}


def test_a_run_on_ray_is_the_run_of_one_process(host):
    two_jobs = [*TINY_RUN, "imitation={samples: 50000, round_samples: 25000, passes: 0.01}"]
    host.run(*TRAIN, *set_flags(*two_jobs), "--out", "one")
    host.run(*TRAIN, *set_flags(*two_jobs, "workers=2"), "--out", "ray", "--ray", "local")
    one, ray = (read_record(host.folder / name) for name in ("one", "ray"))
    assert ray.digest == one.digest
    assert [point.mean_return for point in ray.curve] == [point.mean_return for point in one.curve]
    one, ray = (
        json.loads((host.folder / n / "evaluation.json").read_text()) for n in ("one", "ray")
    )
    assert ray | {"agents": None} == one | {"agents": None}
    assert_left_nothing(host)


def learn_on_ray():
    from toy_phases import Troubled, check_two_ranks_learn_as_one

    with use_ray("local", 2):
        phase, seen = check_two_ranks_learn_as_one(partial(Troubled, lambda: 1 / 0, 1, True))
        with closing(phase):
            assert os.getpid() not in (seen["pid/0"], seen["pid/1"])
            for rank in (0, 1):
                sockets = psutil.Process(int(seen[f"pid/{rank}"])).net_connections()
                assert {each.laddr.ip.removeprefix("::ffff:") for each in sockets} == {"127.0.0.1"}
            on_held_cores = evaluate(first, games=70)
            with pytest.raises(ZeroDivisionError, match="In learner process 1, on the node"):
                phase.step(0.5)
        assert evaluate(first, games=70) == on_held_cores  # The cores are free again.


def test_ray_train_learns_lends_its_cores_names_failures_and_contacts_nothing_else(host):
    log = host.scratch / "calls"
    host.run(*traced(log), *calling(learn_on_ray))
    assert_left_nothing(host)
    assert not (host.scratch / "home/ray_results").exists()
    assert {address for _, _, address in contacts(log)} - {"::1"} == {"127.0.0.1"}


class DiesOnce:
    """Kills its own process in the middle of the second job, and notes every game that starts."""

    def start(self, agent, seed):
        with Path("starts").open("a") as starts:
            starts.write(f"{seed}\n" if agent == "player_0" else "")
        doomed = seed == policy_seed(game_seed("evaluation", 0, 24), "player_0")
        if doomed and not Path("died").exists():
            Path("died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return first


def survive_a_dead_worker():
    assert evaluate(DiesOnce(), games=70, ray="local", workers=2) == evaluate(first, games=70)


def test_a_dead_worker_costs_only_its_job_s_retry(host):
    host.call(survive_a_dead_worker)
    starts = (host.folder / "starts").read_text().split()
    assert (len(set(starts)), len(starts)) == (70, 70 + 5)


def survive_a_hang():
    policy = HangsOnce(spin_in_native_code, game=1, moves=1)
    rows = evaluate(policy, games=30, ray="local", workers=2, timeout=1)
    clean = evaluate(first, games=30)
    assert rows.pop(1).failure.error.startswith("timed out")
    assert rows == [clean[0], *clean[2:]]


def test_a_hang_in_native_code_fails_one_game(host):
    host.call(survive_a_hang)
    assert_left_nothing(host)


def fail_and_go_on():
    import ray

    lock = threading.Lock()
    handler = signal.getsignal(signal.SIGTERM)
    with use_ray("local", 1):
        with pytest.raises(ClusterError, match="died each of the 4 times"):
            evaluate(lambda view: os._exit(1), games=1)
        with pytest.raises(AgentError, match="cannot be sent"):
            evaluate(lambda view: lock, games=1)
        with pytest.raises(ClusterError, match="already connected"):
            evaluate(first, games=1, ray="local")
        (row,) = evaluate(lambda view: 1 / 0, games=1, ray="auto")
        assert "ZeroDivisionError" in row.failure.error
    with pytest.raises(KeyError), use_ray("local", 1):
        raise KeyError
    assert not ray.is_initialized()
    assert signal.getsignal(signal.SIGTERM) == handler


def test_each_failure_is_named_and_ray_stops_after_an_error(host):
    host.call(fail_and_go_on)
    assert_left_nothing(host)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_ray_stops_with_the_command(host, number):
    (host.folder / "endless.py").write_text(ENDLESS)
    flags = ["--agent", "endless:policy", "--ray", "local"]
    command = host.start("--default-signal=INT", *EVALUATE, *flags, start_new_session=True)
    wait_until((host.folder / "playing").exists)
    # As a terminal does, Ctrl-C goes to every process of the command.
    (os.killpg if number == signal.SIGINT else os.kill)(command.pid, number)
    _, errors = command.communicate(timeout=60)
    assert command.returncode != 0
    assert "Traceback" not in errors
    assert_left_nothing(host)


def test_an_address_with_no_cluster_is_one_message_and_makes_no_folder(host):
    assert "127.0.0.1:6379" in host.refused(*TRAIN, "--ray", "127.0.0.1:6379")
    assert not (host.folder / "runs").exists()


def test_the_interfaces_work_on_the_gymnasium_that_ray_pins(host):
    out, _ = host.run(sys.executable, "-c", "import gymnasium; print(gymnasium.__version__)")
    assert f"gymnasium=={out}" in (ROOT / "constraints-ray.txt").read_text()
    tests = [ROOT / "tests/envs", ROOT / "tests/agents/test_vec_env.py"]
    host.run(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *tests)
