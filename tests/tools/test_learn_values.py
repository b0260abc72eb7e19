"""The targets that the planner's values are fitted to, and the network that is fitted."""

import math

import numpy as np
import pytest
import torch
import typer

import learn_values
from pandemic_agents.planner.values import Values, shipped_values
from value_learning.games import HORIZON, PLANS, Player, play
from value_learning.network import ValueNetwork
from value_learning.positions import (
    CONTROL_VARIATE_WEIGHT,
    LAMBDA,
    Positions,
    joined,
    rollout,
    targets,
)

CUT_SHORT = [math.nan]


def of_turns(turns, wins):
    return rollout(np.zeros((turns, 1)), wins)


def targets_of(positions, estimates):
    tensors = Positions(*map(torch.from_numpy, positions))
    return targets(tensors, torch.tensor(estimates)[:, None])[:, 0].tolist()


def test_a_return_mixes_the_next_estimate_with_the_next_return():
    games = joined([of_turns(2, [1]), of_turns(2, [0])])
    expected = [(1 - LAMBDA) * 0.5 + LAMBDA, 1, (1 - LAMBDA) * 0.25, 0]
    assert targets_of(games, [0.1, 0.5, 0.9, 0.25]) == pytest.approx(expected)


def test_a_rollout_that_was_cut_short_ends_in_its_estimate():
    found = targets_of(joined([of_turns(2, CUT_SHORT)]), [0.1, 0.7])
    assert found == pytest.approx([0.7, math.nan], nan_ok=True)


def test_the_control_variate_comes_only_from_rollouts_in_the_same_world():
    """A pair's estimates rise by 0.3 and 0.1, and that of a rollout in another world by 0.4."""
    pair = joined([of_turns(2, CUT_SHORT)] * 2, same_cards=True)
    found = targets_of(joined([pair, of_turns(2, CUT_SHORT)]), [0.5, 0.8, 0.5, 0.6, 0.5, 0.9])
    assert found[::2] == pytest.approx(
        [0.8 - CONTROL_VARIATE_WEIGHT * 0.1, 0.6 - CONTROL_VARIATE_WEIGHT * 0.3, 0.9]
    )


@pytest.mark.parametrize("game", ["board", "private_hands", "dice"])
def test_the_torch_network_computes_what_the_planner_does(game):
    values, rows = shipped_values(game), play(game, Player(), 0, range(1)).features
    network = ValueNetwork(game, torch.from_numpy(rows))
    network.load(values)
    expected = values.logits(np.float32(rows))
    assert network(torch.from_numpy(rows)).detach().numpy() == pytest.approx(expected, abs=1e-3)
    assert network.values().logits(np.float32(rows)) == pytest.approx(expected, abs=1e-3)


def test_a_searched_game_plays_several_plans_out_in_each_world():
    positions = play("board", Player(shipped_values("board"), searched=1), 0, range(1))
    assert np.bincount(positions.groups).max() == PLANS
    assert positions.rows_left.max() == HORIZON


def test_values_of_another_game_are_no_start(tmp_path):
    (start := tmp_path / "dice.npz").write_bytes(shipped_values("dice").to_bytes())
    with pytest.raises(typer.BadParameter, match="has layers of other sizes"):
        learn_values.main(tmp_path / "new.npz", start=start)


@pytest.mark.slow
def test_values_learnt_from_random_weights_tell_won_games_from_lost_ones(tmp_path):
    learn_values.main(out := tmp_path / "new.npz", games=1000, games_per_round=250, workers=1)
    unseen = joined(play("board", Player(), 1, range(at, at + 5)) for at in range(0, 100, 5))
    last = unseen.rows_left == 0
    chances = Values.from_bytes(out.read_bytes()).chances(np.float32(unseen.features[last]))
    assert np.corrcoef(chances[:, 0], unseen.wins[last, 0])[0, 1] > 0.5
