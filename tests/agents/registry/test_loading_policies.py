"""Mistakes in naming or writing a policy, and what a game's row records."""

import asyncio
import functools
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from agent_examples import CURE_OR_LOSE, first

from pandemic_agents import evaluate
from pandemic_agents.errors import AgentError
from pandemic_agents.suites.run import SuiteRun
from pandemic_env import Game, OptionError, TextPolicy


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    yield (tmp_path / "own_policy.py").write_text
    sys.modules.pop("own_policy", None)


@pytest.mark.parametrize(
    "source", ["raise SystemExit(0)", "class policy:\n    def __init__(self): raise SystemExit(0)"]
)
def test_a_module_that_exits_while_it_is_loaded_fails_the_command(refused, module, source):
    module(source)
    assert "called sys.exit(0)" in refused("evaluate", "--agent", "own_policy:policy")


def test_a_policy_that_exits_in_its_caveat_fails_the_command(refused, module):
    module("def policy(view): ...\npolicy.caveat = lambda options, side: exit(0)")
    assert "sys.exit" in refused("evaluate", "--agent", "own_policy:policy")


@pytest.mark.parametrize("error", [SystemExit(0), asyncio.CancelledError()])
def test_a_policy_that_exits_in_play_fails_its_games(error):
    def policy(view):
        raise error

    assert [row.failure.move for row in evaluate(policy, games=2)] == [1, 1]


@pytest.mark.parametrize(
    ("name", "cure"),
    [
        ("own_policy.py:policy", "write own_policy:policy"),
        ("./own_policy.py:Best", "write own_policy:Best"),
        ("own_policy.py", "write own_policy:policy"),
        ("agents/other.py:policy", "write other:policy, and run the command in agents"),
    ],
)
def test_a_file_s_name_is_answered_with_the_module_s(refused, module, name, cure):
    module("def policy(view): ...")
    assert cure in refused("evaluate", "--agent", name)


class OnlyBatches:
    def act_batch(self, observations, masks):
        return masks.argmax(axis=1)


def test_a_policy_with_only_act_batch_is_told_what_to_add():
    for agent in (OnlyBatches(), f"{__name__}:OnlyBatches"):
        with pytest.raises(AgentError, match="has only `act_batch`") as refusal:
            evaluate(agent, games=1)
    namespace = {}
    exec(str(refusal.value).split("`")[-2], namespace)
    game = Game.new(seed=1)
    assert namespace["__call__"](OnlyBatches(), game.view(game.agent)) == game.legal_actions()[0]


@pytest.mark.parametrize(
    ("fallback", "cure"),
    [
        ("heuristic", r"pandemic_agents.load\('heuristic'\)"),
        (OnlyBatches, r"OnlyBatches\(\)"),
        (3, "map a view"),
    ],
)
def test_a_fallback_that_is_no_policy_is_refused_at_once(fallback, cure):
    with pytest.raises(OptionError, match=cure):
        TextPolicy(str, fallback=fallback)


expects_caveat = pytest.mark.filterwarnings("ignore:a fallback made")


def mute():
    return TextPolicy(lambda prompt: "no idea", retries=0, rules=False, fallback=first)


def in_a_thread(policy, view):
    with ThreadPoolExecutor(1) as pool:
        return int(pool.submit(policy, view).result())


@pytest.mark.parametrize(
    "wrap", [lambda text: text, lambda text: functools.partial(in_a_thread, text)]
)
@expects_caveat
def test_the_moves_of_a_fallback_are_counted_for_each_seat(wrap):
    (row,) = evaluate(first, games=1, players=2, seats={"player_1": wrap(mute())})
    game, moves = Game.new(seed=row.seed, players=2), {"player_0": 0, "player_1": 0}
    while game.agent:
        moves[game.agent] += 1
        game.apply(game.legal_actions()[0])
    assert (row.moves, row.fallback_moves) == (moves, {"player_1": moves["player_1"]})


@expects_caveat
def test_a_model_s_own_moves_are_not_the_fallback_s():
    """It needs its retry for the first decision, fails the second, and then always answers."""
    replies, views = iter([False, True, False, False]), []

    def ask(prompt):
        return views[-1].describe(first(views[-1])) if next(replies, True) else "no idea"

    text = TextPolicy(ask, retries=1, rules=False, fallback=first)
    (row,) = evaluate(lambda view: views.append(view) or text(view), games=1, players=2)
    assert row.fallback_moves == {views[1].agent: 1}


def test_a_suite_s_played_games_count_the_moves_of_a_fallback(tmp_path):
    (tmp_path / "suite.yaml").write_text("games: 1\nscenarios: [solo]\n")
    SuiteRun.open(tmp_path / "suite.yaml", {"ours": mute()}, tmp_path / "out").play(workers=1)
    lines = (tmp_path / "out/played.jsonl").read_text().splitlines()[1:]
    (game,) = (game for line in lines for game in json.loads(line)["games"])
    assert game["fallback_moves"] == game["moves"]
    assert sum(game["moves"].values()) == game["decisions"]


@pytest.mark.parametrize(
    "setup",
    [
        {"preset": "heroic", "players": 3, "roles": ["medic", "scientist", "researcher"]},
        {"game": "dice", "preset": "hot_zones"},
        {"mix": ["solo", "bioterrorist", "lab"], "opponent": first},
        {
            "preset": "team",
            "components": {"awards": {"first_cure": {"prestige": 9}}},
            "opponent": first,
        },
        {"position": CURE_OR_LOSE},
    ],
)
def test_a_row_s_seed_and_options_deal_its_game_again(setup):
    for row in evaluate(first, games=4, replays=True, **setup):
        deal = functools.partial(Game.from_position, row.position) if row.position else Game.new
        game = deal(seed=row.seed, **row.options)
        while game.agent:
            game.apply(game.legal_actions()[0])
        assert game.replay() == row.replay
