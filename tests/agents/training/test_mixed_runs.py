import json
from pathlib import Path

import numpy as np
import pytest
from agent_examples import CURE_OR_LOSE, TINY_RUN, curer, first

from pandemic_agents import GameRow, evaluate, summarise, summarise_entries
from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.vec_env import make_vec_env
from pandemic_env import Batch, Game
from pandemic_env.board.options import CHALLENGES, MODES
from support.flags import set_flags

MIX = [{"players": 2, "weight": 2}, "bioterrorist", "team"]


def test_a_row_has_the_options_and_the_entry_that_its_seed_draws():
    rows = evaluate(first, games=30, mix=MIX)
    assert all(row.options == Game.new(seed=row.seed, mix=MIX).options for row in rows)
    sides = {row.entry: row.options.sides for row in rows}
    assert sides == {
        "players=2": ("players",),
        "bioterrorist": ("players", "bioterrorist"),
        "team": ("team_0", "team_1"),
    }


def test_the_agent_plays_the_players_or_team_0_and_the_opponent_the_rest():
    asked = {"agent": set(), "opponent": set()}

    def spy(role):
        return lambda view: asked[role].add(view.options.side_of(view.agent)) or first(view)

    evaluate(spy("agent"), games=30, opponent=spy("opponent"), mix=MIX)
    assert asked == {"agent": {"players", "team_0"}, "opponent": {"bioterrorist", "team_1"}}


def test_team_0s_wins_count_as_the_players_in_total_and_by_entry():
    rows = [
        GameRow(0, "cured", 1, 1, ("players",), {"players": 1.0}, entry="coop"),
        GameRow(1, "cured", 1, 1, ("team_0",), {"team_0": 1.0, "team_1": -1.0}, entry="team"),
        GameRow(2, "cured", 1, 1, ("team_1",), {"team_0": -1.0, "team_1": 1.0}, entry="team"),
    ]
    assert (summarise(rows).wins, summarise(rows).mean_return) == (2, pytest.approx(1 / 3))
    by_entry = {name: (s.games, s.wins) for name, s in summarise_entries(rows).items()}
    assert by_entry == {"coop": (1, 1), "team": (2, 1)}


def test_a_position_is_evaluated_under_each_entry():
    rows = evaluate(curer, games=12, position=CURE_OR_LOSE, mix=["standard", {"hands": "private"}])
    assert {(row.options.hands, row.reason) for row in rows} == {
        ("open", "cured"),
        ("private", "cured"),
    }


def test_the_command_breaks_a_mix_down_by_entry(command):
    flags = [
        "--set",
        "mix={lab: 1, '[b]hard': {epidemics: 6}}",
        "--set",
        "players=2",
        "--games",
        12,
    ]
    code, out, _ = command("evaluate", "--agent", "random", *flags, "--json", "result.json")
    result = json.loads(Path("result.json").read_text())
    played = [(e["name"], e["players"], e["epidemics"]) for e in result["options"]["mix"]]
    assert (code, played) == (0, [("lab", 2, 4), ("[b]hard", 2, 6)])
    assert list(result["entries"]) == ["lab", "[b]hard"]
    assert sum(entry["games"] for entry in result["entries"].values()) == 12
    assert "[b]hard" in out


@pytest.mark.parametrize("name", ["evaluate", "train"])
def test_a_bad_entry_is_one_message(refused, name):
    agent = ["--agent", "random"] * (name == "evaluate")
    assert "entry 2 (herioc)" in refused(name, *agent, "--set", "mix=[lab, herioc]")


def test_training_refuses_an_entry_without_its_side(refused):
    flags = ["--config", "bioterrorist", "--set", "mix=[bioterrorist, standard]"]
    assert "entry 2 (standard)" in refused("train", *flags)


def test_the_vec_env_draws_the_batchs_games_and_follows_a_curriculum():
    env = make_vec_env(size=8, seed=3, mix=["lab", "heroic"])
    assert np.array_equal(env.reset(), Batch(size=8, seed=3, mix=["lab", "heroic"]).reset()[0])
    env.batch.set_mix(["team"])
    env.reset()
    assert {Batch.SIDES[side] for side in env.batch.sides} == {"team_0"}


def test_a_setting_replaces_the_entries_own_values_but_not_those_of_a_new_mix():
    def players(*settings):
        mix = load_config("mixed", settings).setup.resolve()
        return {entry.options.players for entry in mix.entries}

    assert players("mix=[lab, {players: 3}]", "players=4") == {3, 4}
    assert players("preset=heroic", "players=5") == {5}


def test_the_mixed_config_has_every_challenge_and_mode():
    entries = load_config("mixed").setup.resolve().entries
    assert {rules for entry in entries for rules in entry.options.rules_on} == {*CHALLENGES, *MODES}


@pytest.mark.slow
def test_a_mixed_run_trains_and_its_folder_is_evaluated_on_its_mix(command):
    flags = set_flags(*TINY_RUN, "opponent=random", "evaluation.games=12")
    assert command("train", "--config", "mixed", *flags, "--out", "run")[0] == 0
    own = json.loads(Path("run/evaluation.json").read_text())
    assert len(own["entries"]) > 4
    _, _, errors = command("evaluate", "--agent", "run", "--games", 12, "--json", "again.json")
    assert (json.loads(Path("again.json").read_text()), errors) == (own, "")
    command("evaluate", "--agent", "run", "--games", 1, "--set", "epidemics=6", "--json", "6.json")
    assert {e["epidemics"] for e in json.loads(Path("6.json").read_text())["options"]["mix"]} == {6}
