"""The shipped networks, and that no baseline peeks."""

import json
import tracemalloc
import warnings
from random import Random

import numpy as np
import pytest

from pandemic_agents import evaluate, load, paired_difference, summarise
from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.checkpoints.tensors import read_tensors
from pandemic_agents.errors import AgentError
from pandemic_agents.pretrained import FOLDERS
from pandemic_agents.training.trainer import Run
from pandemic_env import Game
from pandemic_env.policies import start_policy
from support.playouts import lively_action

WITH_SECRETS = [
    {"players": 2, "hands": "private"},
    {"players": 3, "challenges": ["bioterrorist"], "hands": "private"},
    {"mode": "team"},
]


@pytest.fixture(scope="module")
def pretrained():
    return load("pretrained")


@pytest.mark.filterwarnings("ignore:pretrained was not trained")
@pytest.mark.parametrize("options", WITH_SECRETS, ids=str)
@pytest.mark.parametrize("name", ["random", "heuristic", "planner@100", "pretrained"])
def test_each_baseline_answers_the_same_in_twin_games(name, options):
    policy, random, game = load(name), Random(0), Game.new(seed=3, **options)
    twins_differed = False
    for seed in range(25):
        agent = game.agent
        twin = game.view(agent).sample_world(seed)
        twins_differed |= twin.position() != game.position()
        ours, theirs = (start_policy(policy, agent, 0)(each.view(agent)) for each in (game, twin))
        assert ours == theirs
        game.apply(lively_action(game, random))
    assert twins_differed


def test_it_wins_the_cooperative_game_with_no_warning(pretrained):
    with warnings.catch_warnings(action="error"):
        rows = evaluate(pretrained, "introductory", players=2, games=30, seed=1)
    assert summarise(rows).interval[0] > 0.3


def test_its_bioterrorist_beats_a_random_one(pretrained):
    ours, weak = (
        evaluate("heuristic", "bioterrorist", players=3, opponent=each, games=30, seed=1)
        for each in (pretrained, "random")
    )
    assert paired_difference(ours, weak, "bioterrorist").beats


@pytest.mark.filterwarnings("ignore:pretrained was not trained")
def test_a_batch_goes_to_each_rows_own_network(pretrained):
    random, game, views = Random(0), Game.new("bioterrorist", seed=0), []
    while len(views) < 30:
        views.append(game.view(game.agent))
        game.apply(lively_action(game, random))
    assert {view.side for view in views} == {"players", "bioterrorist"}
    seen = [view.observe() for view in views]
    arrays = (np.stack([each[key] for each in seen]) for key in ("observation", "action_mask"))
    assert pretrained.act_batch(*arrays).tolist() == [pretrained(view) for view in views]


def test_it_says_what_it_was_not_trained_for(pretrained, command, tmp_path):
    with pytest.warns(UserWarning, match="not trained to play players with epidemics=6"):
        pretrained(Game.new("heroic", seed=0).view("player_0"))
    flags = ["--preset", "mutation", "--games", 1, "--json", "out.json"]
    _, _, errors = command("evaluate", "--agent", "pretrained", *flags)
    (caveat,) = json.loads((tmp_path / "out.json").read_text())["caveats"]
    assert "mutation" in caveat
    assert errors == f"Warning: {caveat}.\n"


def test_it_is_refused_the_dice_game():
    with pytest.raises(AgentError, match="plays only the board game"):
        evaluate("pretrained", game="dice")


@pytest.mark.parametrize("side", FOLDERS)
def test_each_network_is_small_and_comes_with_its_config_cost_and_results(side):
    record = read_record(FOLDERS[side])
    assert record.config == load_config(f"pretrained_{side}", ["workers=1"])
    assert record.imitation.samples >= record.config.imitation.samples
    assert record.ppo.samples >= record.config.ppo.samples
    assert json.loads((FOLDERS[side] / "evaluation.json").read_text())["games"] >= 400
    assert sum(path.stat().st_size for path in FOLDERS[side].iterdir()) < 10_000_000


def test_a_run_can_start_from_it(tmp_path):
    run = Run.start(load_config("default", ["start_from=pretrained"]), tmp_path / "run")
    shipped = read_tensors(FOLDERS["players"], read_record(FOLDERS["players"]))["best"]
    assert all(weights.equal(shipped[name]) for name, weights in run.network.state_dict().items())


def test_loading_a_network_asks_for_memory_in_proportion_to_its_file():
    """The limit on a file's size is 4 GB, and none of that is reserved."""
    record = read_record(FOLDERS["players"])
    size = (FOLDERS["players"] / record.tensors_file).stat().st_size
    tracemalloc.start()
    try:
        read_tensors(FOLDERS["players"], record)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10 * size
