"""The speed benchmark runs, and counts work as its docs say. No time is asserted."""

import json

import pytest

import speed
from pandemic_env import Game
from timing import workloads
from timing.rounds import Timed, rate, ratio


def test_a_ratio_is_taken_within_each_round():
    assert ratio([10, 40, 90], [1, 20, 30]) == (3, 2, 10)


def test_a_workload_that_times_itself_is_rated_by_its_own_seconds():
    assert rate(iter([Timed(10, 1.0), Timed(50, 2.0), Timed(999, 1.0)]), 2.5) == 20


def test_playouts_count_the_decisions_of_whole_games():
    games = (Game.new(seed=seed).play_out(seed) for seed in range(workloads.GAMES_AT_ONCE))
    assert next(workloads.playouts({}, 0)) == sum(games)


@pytest.mark.parametrize(
    ("parts", "ratios"),
    [
        (["board", "heaviest", "search", "dice"], 12),
        pytest.param(["workers"], 1, marks=pytest.mark.slow),
        pytest.param(["ppo"], 2, marks=pytest.mark.slow),
    ],
)
def test_every_part_gives_its_ratios(tmp_path, parts, ratios):
    speed.main(parts, rounds=1, seconds=0.01, json=tmp_path / "speed.json")
    found = json.loads((tmp_path / "speed.json").read_text())["ratios"]
    assert len(found) >= ratios
    assert all(spread["median"] > 0 for spread in found.values())
