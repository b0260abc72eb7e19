"""A policy that hangs fails only its own game, and a stop loses no game that has finished.

A hang here lasts an hour or for ever, and every other decision takes microseconds.
"""

import json
import math
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from agent_examples import (
    FirstInBatches,
    HangsOnce,
    first,
    last,
    retry_for_ever,
    sleep,
    spin_in_native_code,
)
from hosts import wait_until

from pandemic_agents import evaluate, run_suite
from pandemic_agents.errors import AgentError
from pandemic_agents.evaluation import clock
from pandemic_agents.registry.loading import _load_once
from pandemic_env import Game, OptionError
from pandemic_env.options.seeds import game_seed

LIMIT = 0.5
GAME = {"players": 2}
DOOMED = 1  # The game in which the policy hangs.


def game_at_hang(moves):
    """The doomed game when player_0 is asked again after `moves` decisions, and who has moved."""
    game, movers = Game.new(seed=game_seed("evaluation", 0, DOOMED), **GAME), []
    while (game.agent, movers.count("player_0")) != ("player_0", moves):
        movers.append(game.agent)
        game.apply(game.legal_actions()[0])
    return game, movers


def assert_only_one_timed_out(rows, moves):
    clean, failed = evaluate(first, games=len(rows), **GAME), rows[DOOMED]
    game, movers = game_at_hang(moves)
    assert (failed.failure.seat, failed.failure.move) == ("player_0", len(movers) + 1)
    assert failed.failure.error.startswith("timed out")
    assert failed.moves == {agent: movers.count(agent) for agent in game.agents}
    assert (failed.seed, failed.options, failed.turns) == (game.seed, game.options, game.turns)
    del clean[DOOMED]
    assert [replace(row, replay=None) for row in rows if row is not failed] == clean


@pytest.fixture
def short_default(monkeypatch):
    monkeypatch.setattr(clock, "DEFAULT_TIMEOUT", LIMIT)


def answer_late():
    try:
        sleep()
    except BaseException:
        return 0


@pytest.mark.parametrize(("hang", "moves"), [(sleep, 0), (retry_for_ever, 2), (answer_late, 2)])
def test_a_hang_in_this_process_fails_one_game(short_default, hang, moves):
    """With no moves made, the policy hangs in `start`."""
    tracer, handler = sys.gettrace(), signal.getsignal(signal.SIGURG)
    rows = evaluate(HangsOnce(hang, DOOMED, moves), games=3, **GAME)
    assert_only_one_timed_out(rows, moves)
    assert (sys.gettrace(), signal.getsignal(signal.SIGURG)) == (tracer, handler)


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_hang_in_native_code_fails_one_game_and_keeps_its_replay(workers):
    policy = HangsOnce(spin_in_native_code, DOOMED)
    rows = evaluate(policy, games=23, workers=workers, timeout=LIMIT, replays=True, **GAME)
    assert_only_one_timed_out(rows, 2)
    assert rows[DOOMED].replay == game_at_hang(2)[0].replay()


class HangsInBatches(FirstInBatches):
    def __init__(self, hang):
        self.hang, self.poison = hang, game_at_hang(2)[0].observe("player_0")["observation"]

    def act_batch(self, observations, masks):
        if (observations == self.poison).all(axis=1).any():
            self.hang()
        return super().act_batch(observations, masks)


@pytest.mark.parametrize(
    ("hang", "timeout"),
    [(sleep, None), pytest.param(spin_in_native_code, LIMIT, marks=pytest.mark.slow)],
)
def test_a_hang_in_a_batch_fails_only_the_game_that_caused_it(short_default, hang, timeout):
    rows = evaluate(HangsInBatches(hang), games=3, timeout=timeout, **GAME)
    assert_only_one_timed_out(rows, 2)


@pytest.mark.parametrize("given", [{}, {"workers": 1}, {"timeout": math.inf}])
def test_one_worker_is_this_thread_of_this_process(given):
    places = set()

    def policy(view):
        places.add((os.getpid(), threading.get_ident()))
        return first(view)

    evaluate(policy, games=2, **given)
    assert places == {(os.getpid(), threading.get_ident())}


def test_a_policy_that_cannot_be_sent_plays_here_with_one_worker_and_is_refused_with_two():
    cache = sqlite3.connect(":memory:")

    def policy(view):
        cache.execute("select 1")
        return first(view)

    assert evaluate(policy, games=2, timeout=60) == evaluate(first, games=2)
    with pytest.raises(AgentError, match=r"cannot be sent .* one worker"):
        evaluate(policy, games=40, workers=2)
    cache.close()


@pytest.mark.parametrize("timeout", [0, -1, math.nan, "60", True])
def test_a_timeout_is_a_positive_number(timeout, tmp_path):
    with pytest.raises(OptionError, match="above 0"):
        evaluate("random", games=1, timeout=timeout)
    with pytest.raises(OptionError, match="above 0"):
        run_suite("quick", ["random"], tmp_path / "out", timeout=timeout)
    assert not (tmp_path / "out").exists()


def test_an_interrupted_evaluation_hands_over_its_finished_games():
    def press_ctrl_c():
        signal.default_int_handler(signal.SIGINT, None)

    with pytest.raises(KeyboardInterrupt) as stopped:
        evaluate(HangsOnce(press_ctrl_c, 3), games=10)
    assert stopped.value.rows == evaluate(first, games=3)


def deals_in(folder):
    file = folder / "played.jsonl"
    lines = file.read_text().split("\n")[1:-1] if file.exists() else []
    return sorted(game["deal"] for line in lines for game in json.loads(line)["games"])


HANGING = """
import pathlib
from agent_examples import HangsOnce, sleep

def hang():
    if not pathlib.Path("mended").exists():
        sleep()

policy = HangsOnce(hang, game=1, moves=0)
"""


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=lambda each: each.name)
def test_a_suite_that_is_stopped_in_a_hang_keeps_every_finished_game(tmp_path, number):
    """Jobs have four games, so games 2 and 3 wait behind the hang, and the later ones don't."""
    (tmp_path / "hanging.py").write_text(HANGING)
    (tmp_path / "suite.yaml").write_text("games: 12\nscenarios: [introductory]\n")
    main = [sys.executable, "-c", "from pandemic_agents.cli import main; main()", "evaluate"]
    flags = ["--suite", "suite.yaml", "--agent", "hanging:policy", "--out", "out", "--workers", "2"]
    place = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}}
    finished = [0, *range(4, 12)]
    with subprocess.Popen([*main, *flags], **place) as command:
        try:
            wait_until(lambda: deals_in(tmp_path / "out") == finished)
            workers = psutil.Process(command.pid).children()
        finally:
            command.send_signal(number)
    assert command.returncode == (130 if number == signal.SIGTERM else -number)
    wait_until(lambda: not any(map(is_running, workers)))
    (tmp_path / "mended").touch()
    subprocess.run([*main, *flags], check=True, **place)
    assert deals_in(tmp_path / "out") == list(range(12))


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_suite_records_a_game_before_the_next_begins(tmp_path):
    recorded, out = [], tmp_path / "out"
    (tmp_path / "suite.yaml").write_text("games: 3\nscenarios: [introductory]\n")

    def look_and_stop():
        recorded.extend(deals_in(out))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_suite(tmp_path / "suite.yaml", {"ours": HangsOnce(look_and_stop, 2, moves=0)}, out)
    assert recorded == [0, 1]


@pytest.mark.slow
def test_a_script_needs_no_main_guard_and_may_use_a_lambda(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from pandemic_agents import evaluate\n"
        "policy = lambda view: view.legal_actions()[0]\n"
        "rows = evaluate(policy, games=25)\n"
        "spread = evaluate(policy, games=25, workers=2)\n"
        "print(rows == spread == evaluate(policy, games=25, timeout=60))"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "True\n"


@pytest.mark.slow
def test_a_kept_worker_does_not_play_a_policy_as_it_was_before_an_edit(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for index in (0, -1):
        Path(tmp_path, "edited.py").write_text(
            f"def play(view): return view.legal_actions()[{index}]"
        )
        monkeypatch.delitem(sys.modules, "edited", raising=False)
        policy = __import__("edited").play
        assert evaluate(policy, games=2, timeout=60) == evaluate(policy, games=2)


SETTINGS = """
import threading
INDEX, SETTINGS, GUARDED = 0, {"index": 0}, [threading.Lock(), 0]

def by_variable(view): return view.legal_actions()[INDEX]
def by_dict(view): return view.legal_actions()[SETTINGS["index"]]
def guarded(view): return view.legal_actions()[GUARDED[1] or INDEX]

class Policy:
    index = 0
    def __call__(self, view): return view.legal_actions()[self.index]

instance = Policy()
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "with_settings.py").write_text(SETTINGS)
    monkeypatch.syspath_prepend(tmp_path)
    yield __import__("with_settings")
    del sys.modules["with_settings"]
    _load_once.cache_clear()


def test_a_worker_plays_a_policy_with_the_settings_that_it_has_here(module):
    module.INDEX = module.SETTINGS["index"] = module.Policy.index = -1
    seats = {"player_1": module.by_dict, "player_2": module.Policy(), "player_3": module.guarded}
    rows = evaluate(module.by_variable, games=2, seats=seats, timeout=60)
    assert rows == evaluate(last, games=2) != evaluate(first, games=2)


@pytest.mark.slow
def test_so_it_does_for_a_named_policy_whose_setting_is_changed_and_changed_back(module):
    for index, like in [(-1, last), (0, first)]:
        module.instance.index = index
        assert evaluate("with_settings:instance", games=2, timeout=60) == evaluate(like, games=2)


@pytest.mark.slow
def test_a_changed_setting_that_cannot_be_sent_is_refused(module):
    module.GUARDED[1] = -1
    with pytest.raises(AgentError, match=r"another with_settings.GUARDED.* one worker"):
        evaluate(module.guarded, games=2, timeout=60)


@pytest.mark.slow
def test_a_timeout_ends_the_processes_that_the_policy_started(tmp_path):
    def wait_for_a_grandchild():
        subprocess.run(["sh", "-c", "sleep 3600 & echo $! > pid; wait"], cwd=tmp_path, check=True)

    rows = evaluate(HangsOnce(wait_for_a_grandchild, DOOMED), games=3, timeout=2, **GAME)
    assert_only_one_timed_out(rows, 2)
    with suppress(psutil.NoSuchProcess):
        grandchild = psutil.Process(int((tmp_path / "pid").read_text()))
        wait_until(lambda: not is_running(grandchild))


def test_time_that_passes_in_a_pause_does_not_count(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(clock, "SECONDS_BETWEEN_CHECKS", 3600)
    monkeypatch.setattr(clock, "monotonic", lambda: now[0])

    def decide(pause, thinking):
        now[0] += pause
        signal.raise_signal(signal.SIGCONT)
        now[0] += thinking
        return "answer"

    timer = clock.Clock(60)
    with timer.interrupting():
        assert timer.call(decide, 3600, 59) == "answer"
        with pytest.raises(clock.DecisionTimeout):
            timer.call(decide, 3600, 61)
