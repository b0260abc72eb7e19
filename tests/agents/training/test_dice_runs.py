import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from agent_examples import TINY_RUN, first

from pandemic_agents import evaluate, load, paired_difference
from pandemic_agents.checkpoints.config import load_config, make_config
from pandemic_agents.errors import AgentError, ConfigError
from pandemic_agents.networks.architectures import WIDTHS
from pandemic_agents.networks.dice import DiceNetwork
from pandemic_agents.networks.dice_features import FeatureExtractor
from pandemic_agents.networks.policy import new_network, torch_threads
from pandemic_agents.training.trainer import Run
from pandemic_agents.vec_env import make_vec_env
from pandemic_env import Batch, Game, layout
from pandemic_env.dice.options import PRESETS
from pandemic_env.policies import random_actions

PAWNS = [{"role": "medic", "region": 1}, {"role": "dispatcher", "region": 4}]
POSITION = {"players": PAWNS, "dice": ["sail", "treat"]}


@pytest.fixture(scope="module")
def dice_run(tmp_path_factory):
    run = Run.start(load_config("dice", TINY_RUN), tmp_path_factory.mktemp("runs") / "dice")
    run.train()
    run.evaluate()
    return run.folder


def arrays(game):
    seen = game.observe(game.agent)
    return torch.tensor(seen["observation"])[None], torch.tensor(seen["action_mask"])[None]


def test_a_rows_seed_deals_its_dice_game_again():
    (row,) = evaluate(first, "hot_zones", game="dice", games=1, players=3)
    game = Game.new("hot_zones", game="dice", seed=row.seed, players=3)
    for _ in range(row.decisions):
        game.apply(game.legal_actions()[0])
    assert (game.result.reason, game.turns) == (row.reason, row.turns)


def test_a_dice_position_is_evaluated_under_each_entry():
    mix = ["introductory", "heroic"]
    rows = evaluate("random", game="dice", games=12, position=POSITION, mix=mix)
    assert {(row.entry, row.options.players, row.failure) for row in rows} == {
        (name, 2, None) for name in mix
    }


@pytest.mark.parametrize("flags", [["--game", "dice"], ["--set", "Game=Dice"]])
def test_the_command_evaluates_the_dice_game(command, flags):
    rest = ["--set", "difficulty=heroic", "--agent", "random", "--games", 2, "--json", "out.json"]
    code, printed, _ = command("evaluate", *flags, *rest)
    assert (code, json.loads(Path("out.json").read_text())["options"]["game"]) == (0, "dice")
    assert "the dice game, 4 players, heroic" in printed


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--set", "game=dise"], "'dice'"),
        (["--set", "game=dice", "--set", "epidemics=5"], "epidemics"),
        (["--set", "difficulty=heroic"], "difficulty"),
    ],
)
@pytest.mark.parametrize("words", [["evaluate", "--agent", "random"], ["train"]], ids=" ".join)
def test_an_option_of_neither_or_the_other_game_is_named(refused, words, flags, cause):
    assert cause in refused(*words, *flags)


def test_a_config_names_its_game_in_any_of_three_ways():
    assert load_config().game == "board"
    assert load_config(settings=["difficulty=heroic", "game=dice"]).game == "dice"
    assert make_config({"game": "dice"}) == make_config({"options": {"game": "dice"}})
    with pytest.raises(ConfigError, match="twice"):
        make_config({"game": "dice", "options": {"game": "board"}})


def test_a_setting_replaces_an_option_in_every_entry_of_a_dice_mix():
    given = {"game": "dice", "options": {"mix": ["hot_zones", {"difficulty": "standard"}]}}
    entries = make_config(given, ["difficulty=heroic"]).setup.resolve().entries
    assert [entry.options.difficulty for entry in entries] == ["heroic", "heroic"]


def test_a_checkpoint_records_its_game_and_layout(dice_run):
    record = json.loads((dice_run / "checkpoint.json").read_text())
    assert (record["game"], record["layout"]) == ("dice", layout("dice").version)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"layout": 0}, "version 0 of the dice"), ({"game": "go"}, "'go'"), ({"config": {}}, "dice")],
)
def test_a_checkpoint_of_another_game_or_layout_is_refused(dice_run, refused, change, cause):
    path = Path(shutil.copytree(dice_run, "copy")) / "checkpoint.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert cause in refused("evaluate", "--agent", "copy")


def test_a_run_folder_defaults_to_its_game(dice_run, command):
    flags = ["evaluate", "--agent", dice_run, "--games", 4, "--json", "out.json"]
    command(*flags)
    assert Path("out.json").read_text() == (dice_run / "evaluation.json").read_text()
    code, printed, _ = command(*flags, "--preset", "hot_zones")
    assert (code, "the dice game, 4 players" in printed) == (0, True)
    assert evaluate(load(dice_run), games=1)[0].options.game == "dice"


def test_a_network_is_refused_the_other_game_before_any_is_played(dice_run, finished_run, refused):
    only_dice, only_board = "plays only the dice game", "plays only the board game"
    assert only_dice in refused("evaluate", "--agent", dice_run, "--game", "board")
    assert only_board in refused("evaluate", "--agent", finished_run, "--game", "dice")
    assert only_dice in refused("train", "--set", f"imitation.teacher={dice_run}")
    assert not Path("runs").exists()
    with pytest.raises(AgentError, match=only_board):
        make_vec_env(game="dice", size=1, policies={"player_1": finished_run})
    game = Game.new(seed=0)
    with pytest.raises(AgentError, match=only_dice):
        load(dice_run)(game.view(game.agent))


def test_a_dice_run_resumes_only_as_a_dice_run(dice_run, command, refused):
    flags = ["train", "--resume", "--out", shutil.copytree(dice_run, "copy")]
    assert "`game` cannot change" in refused(*flags, "--set", "game=board")
    assert command(*flags, "--set", "ppo.samples=192")[0] == 0
    assert json.loads(Path("copy/checkpoint.json").read_text())["ppo"]["samples"] == 192


def test_the_vec_env_plays_dice_games_to_their_end():
    env, chance = make_vec_env("heroic", game="dice", size=4), np.random.default_rng(0)
    assert env.reset().shape == (4, layout("dice").size)
    dones = np.zeros(4, bool)
    while not dones.any():
        _, rewards, dones, infos = env.step(random_actions(env.action_masks(), chance))
    row = dones.argmax()
    assert (rewards[row], infos[row]["is_success"]) == (-1, False)


@torch_threads(1)
def test_all_odds_go_to_legal_actions_and_gradients_are_finite():
    mix = [*PRESETS, {"players": 2}, {"players": 5, "challenges": ["mutation", "hot_zones"]}]
    batch, chance = Batch(game="dice", mix=mix, size=64, seed=0), np.random.default_rng(0)
    network = DiceNetwork(WIDTHS[1])
    observations, masks = batch.reset()
    for _ in range(20):
        log_probs, values = network(torch.tensor(observations), torch.tensor(masks))
        assert np.array_equal(log_probs.exp() > 0, masks)
        (values.sum() + (log_probs.exp() * log_probs).sum()).backward()
        observations, masks, _, _ = batch.step(random_actions(masks, chance))
    assert all(weights.grad.isfinite().all() for weights in network.parameters())


def test_the_odds_of_a_cure_are_those_of_the_dice():
    def odds(samples, bonus):
        return FeatureExtractor().odds(torch.full((1, 1, 5), samples), torch.tensor([[bonus]]))[
            0, 0
        ]

    # Two dice need 11 with the Scientist: two sixes of blue or red, which have two each.
    # Purple needs a 5 and an x2, in either order.
    assert odds(2, 2).tolist() == pytest.approx([4 / 36, 0, 0, 4 / 36, 2 / 36])
    assert odds(2, 0).tolist() == [0] * 5


@pytest.mark.parametrize(
    ("block", "index", "part", "expected"),
    [
        ("fly", 2, "regions", [2]),
        ("seat", 1, "regions", [3]),
        ("clear", 3, "colours", [3]),
        ("treat", 2, "cells", [0, 2]),
    ],
)
def test_an_action_is_scored_by_what_it_names(block, index, part, expected):
    network = DiceNetwork(WIDTHS[1])
    observations, _ = arrays(Game.from_position(POSITION, game="dice"))
    with torch.no_grad():
        read = network.reader(network.reader.features(observations))
    features = getattr(read, part).requires_grad_()
    action = layout("dice").blocks[block][index]
    network.actor(read, torch.tensor([0]), torch.tensor([action])).backward()
    assert features.grad[0].any(dim=-1).nonzero().tolist() == [expected]


@torch.no_grad()
def test_the_reward_and_the_windows_option_change_nothing_in_a_new_network():
    network = new_network(load_config("dice"))
    (plain, masks), (training, _) = (
        arrays(Game.from_position(POSITION, game="dice", seed=0, **options))
        for options in ({}, {"reward": "survival", "event_windows": "key"})
    )
    assert not torch.equal(plain, training)
    assert all(map(torch.equal, network(plain, masks), network(training, masks)))


@pytest.mark.slow
def test_a_short_run_beats_random(tmp_path):
    settings = ["workers=1", "imitation={samples: 65536, round_samples: 16384, passes: 4}"]
    settings += ["imitation={minutes: null, validations: 1}", "ppo.samples=0"]
    run = Run.start(load_config("dice", [*settings, "evaluation.validation_games=20"]), tmp_path)
    run.train()
    game = {"preset": "introductory", "game": "dice", "players": 2, "games": 500}
    assert paired_difference(evaluate(tmp_path, **game), evaluate("random", **game)).beats
