"""PPO's games on several cores."""

import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.errors import RunError
from pandemic_agents.training import tables
from pandemic_agents.training.tables import LocalTables, WorkerTables, open_tables
from pandemic_env import IllegalMoveError
from pandemic_env.policies import random_actions

ABANDON = """
import os, signal
from pandemic_agents.training import tables
from pandemic_agents.checkpoints.config import load_config
games = tables.WorkerTables(load_config(), [tables.Table(2, 0)], 1)
games.reset()
print("playing", flush=True)
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(tables, "cpu_count", lambda: 2)
    monkeypatch.setattr(tables, "GAMES_PER_TABLE", 2)


def against(opponent, workers):
    settings = [f"opponent={opponent}", f"workers={workers}", "ppo.games=5"]
    return closing(open_tables(load_config("bioterrorist", settings), 0))


def played(games, steps):
    chance, history = np.random.default_rng(0), [games.reset()]
    for _ in range(steps):
        history.append(games.step(random_actions(history[-1].masks, chance)))
    return tables.Step.join(history)


@pytest.fixture
def workers():
    """Gives the processes that the test has started so far."""
    before = set(multiprocessing.active_children())
    return lambda: list(set(multiprocessing.active_children()) - before)


def test_workers_play_the_same_games_as_one_process_and_then_end(workers):
    with against("heuristic", 1) as alone, against("heuristic", 2) as shared:
        expected, found = played(alone, 250), played(shared, 250)
        assert len(workers()) == 2
    assert expected.dones.any()
    assert len(np.unique(expected.observations[:5], axis=0)) == 5
    assert all(map(np.array_equal, expected, found))
    assert not workers()


def test_cheap_games_stay_in_this_process():
    with against("random", 2) as games:
        assert isinstance(games, LocalTables)


@pytest.mark.slow
def test_workers_outlast_signals_pass_on_errors_and_are_missed_when_they_die(workers):
    with against("heuristic", 2) as games:
        assert isinstance(games, WorkerTables)
        masks = games.reset().masks
        for number in (signal.SIGINT, signal.SIGTERM):
            os.kill(workers()[0].pid, number)
        masks = games.step(np.full(5, -1)).masks
        with pytest.raises(IllegalMoveError):
            games.step(masks.argmin(axis=1))
        os.kill(workers()[0].pid, signal.SIGKILL)
        with pytest.raises(RunError, match="a worker died"):
            games.step(masks.argmax(axis=1))
    assert not workers()


@pytest.mark.slow
def test_workers_end_when_their_parent_is_killed():
    """The output stays open, and the call times out, while any of them lives."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", ABANDON]
    ended = subprocess.run(command, capture_output=True, env=environment, timeout=60)
    assert (ended.returncode, ended.stdout) == (-signal.SIGKILL, b"playing\n")
