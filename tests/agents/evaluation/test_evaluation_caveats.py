"""Evaluations that are stopped, that have a secret seed or a time limit, or that use a fallback."""

import json
import os
import signal
import threading
from pathlib import Path

import pytest
from agent_examples import CURE_OR_LOSE, INFECT_OR_LOSE, curer, first

from pandemic_agents import evaluate, load_results, run_suite, summarise
from pandemic_agents.evaluation import report
from pandemic_env import TextPolicy

RANDOM = ("evaluate", "--agent", "random", "--workers", 1)

mute = TextPolicy(lambda prompt: "no idea", retries=0, rules=False, fallback=curer)


def hang(view):
    threading.Event().wait()


def read(path):
    return json.loads(Path(path).read_text())


@pytest.fixture
def stop_after(monkeypatch):
    """Sends this process a signal once so many games have finished."""
    finished_games = report.finished_games

    def arrange(games, number):
        def stopping(*arguments):
            for done, game in enumerate(finished_games(*arguments)):
                if done == games:
                    os.kill(os.getpid(), number)
                yield game

        monkeypatch.setattr(report, "finished_games", stopping)

    return arrange


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_evaluation_writes_its_finished_games_as_partial(command, stop_after, number):
    command(*RANDOM, "--games", 3, "--json", "whole.json")
    stop_after(3, number)
    code, printed, _ = command(*RANDOM, "--games", 10, "--json", "part.json")
    whole, part = read("whole.json"), read("part.json")
    assert (code, whole["partial"], part["partial"]) == (130, False, True)
    assert (part["games"], part["games_planned"], part["mean_turns"]) == (
        3,
        10,
        whole["mean_turns"],
    )
    assert "stopped after 3 of 10 games" in part["caveats"][0]
    assert part["caveats"][0] in printed


def test_a_stop_before_any_game_leaves_the_earlier_result(command, stop_after):
    command(*RANDOM, "--games", 2, "--json", "result.json")
    earlier = read("result.json")
    stop_after(0, signal.SIGINT)
    code, _, errors = command(*RANDOM, "--json", "result.json")
    assert (code, read("result.json"), "nothing is written" in errors) == (130, earlier, True)


def test_a_secret_seed_is_long_and_fresh_and_repeats_its_evaluation(command):
    for name in ("one.json", "two.json"):
        command(*RANDOM, "--games", 3, "--seed", "secret", "--json", name)
    one, two = read("one.json"), read("two.json")
    assert 2**64 <= one["seed"] != two["seed"]
    command(*RANDOM, "--games", 3, "--seed", one["seed"], "--json", "again.json")
    assert read("again.json") == one


def test_a_decision_that_outlasts_the_timeout_fails_its_game(command):
    flags = ["--games", 1, "--workers", 1, "--timeout", 0.1, "--json", "result.json"]
    code, _, _ = command("evaluate", "--agent", f"{__name__}:hang", *flags)
    (failure,) = read("result.json")["failures"]
    assert (code, failure["error"].startswith("timed out")) == (1, True)


@pytest.mark.parametrize(
    "flags", [["--seed", "secert"], ["--seed", -1], ["--seed", 2**128], ["--timeout", 0]]
)
def test_a_bad_seed_or_timeout_is_refused_and_makes_no_folder(refused, flags):
    assert flags[0].lstrip("-") in refused(*RANDOM, *flags, "--json", "new/result.json")
    assert not Path("new").exists()


def test_a_fallbacks_wins_come_with_a_caveat(command):
    Path("puzzle.json").write_text(json.dumps(CURE_OR_LOSE))
    flags = ["--position", "puzzle.json", "--games", 3, "--workers", 1, "--timeout", "inf"]
    _, printed, _ = command("evaluate", "--agent", f"{__name__}:mute", *flags, "--json", "r.json")
    result = read("r.json")
    assert (result["wins"], result["fallback_share"]) == (3, 1)
    assert "a fallback made 100.0% of the moves" in result["caveats"][0]
    assert result["caveats"][0] in printed


def test_a_fallbacks_moves_count_only_for_its_own_side():
    with pytest.warns(UserWarning, match="100.0% of the moves of bioterrorist"):
        rows = evaluate(curer, "bioterrorist", games=2, opponent=mute, position=INFECT_OR_LOSE)
    assert [summarise(rows, side).fallback_share for side in ("players", "bioterrorist")] == [0, 1]


def test_a_suite_gives_the_fallbacks_share_beside_each_rate(tmp_path):
    scenario = {"name": "duel", "preset": "bioterrorist", "position": INFECT_OR_LOSE}
    suite = {"games": 2, "scenarios": [scenario | {"opponents": []}]}
    (tmp_path / "suite.yaml").write_text(json.dumps(suite))
    results = run_suite(tmp_path / "suite.yaml", {"mute": mute, "own": first}, tmp_path / "out")
    (duel,) = results.scenarios
    shares = {
        (each.agent, each.other): (each.score.fallback_share, each.other_score.fallback_share)
        for each in duel.pairings
    }
    assert shares == {
        ("mute", "mute"): (1, 1),
        ("mute", "own"): (1, None),
        ("own", "mute"): (None, 1),
        ("own", "own"): (None, None),
    }
    (caveat,) = duel.caveats
    assert "100.0% of the moves of mute" in caveat
    assert f"In duel, {caveat}." in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert load_results(tmp_path / "out") == results


def test_a_suite_takes_a_secret_seed_and_prints_its_notes(command):
    scenario = {"name": "puzzle", "position": CURE_OR_LOSE}
    Path("suite.yaml").write_text(json.dumps({"games": 2, "scenarios": [scenario]}))
    code, printed, errors = command(*RANDOM, "--suite", "suite.yaml", "--seed=secret", "--out=o")
    assert code == 0, errors
    assert load_results("o").suite["seed"] >= 2**64
    assert "puzzle does not play whole games" in printed + errors
