import numpy as np
import pytest
from playing import Recorder
from scipy.stats import chisquare

from pandemic_env import OptionError
from pandemic_env.envs.seating import assign_policies
from pandemic_env.policies import RandomPolicy, random_actions, start_policy


def test_a_plain_callable_is_played_as_it_is():
    assert start_policy(min, "player_0", 1) is min


def test_a_policy_with_start_is_told_its_seat_and_seed():
    policy = Recorder()
    assert start_policy(policy, "player_1", 5) is not policy
    assert policy.starts == [("player_1", 5, [])]


def test_a_seats_own_policy_comes_before_its_sides(kit):
    assigned = assign_policies(kit.resolve(players=3), {"Player 1": max, "players": min})
    assert assigned == {"player_0": min, "player_1": max, "player_2": min}


def test_a_seat_named_twice_is_refused(kit):
    with pytest.raises(OptionError, match="player_1"):
        assign_policies(kit.resolve(), {"player_1": min, "Player 1": max})


def test_the_random_policy_follows_its_seed_and_reaches_every_legal_action(kit):
    game = kit.new(seed=0)
    view = game.view(game.agent)

    def choices(seed):
        play = start_policy(RandomPolicy(), game.agent, seed)
        return [play(view) for _ in range(300)]

    assert choices(1) == choices(1) != choices(2)
    assert set(choices(1)) == set(view.legal_actions())


@pytest.mark.parametrize("dtype", [np.int8, np.bool_, np.float32])
def test_random_actions_are_legal_and_equally_likely(dtype):
    masks = np.tile(np.array([[1, 0, 0, 1, 1], [0, 0, 1, 0, 0]], dtype), (3000, 1))
    actions = random_actions(masks, np.random.default_rng(0))
    assert set(actions[1::2]) == {2}
    ids, counts = np.unique(actions[::2], return_counts=True)
    assert ids.tolist() == [0, 3, 4]
    assert chisquare(counts).pvalue > 0.001


def test_a_row_without_a_legal_action_is_refused():
    with pytest.raises(ValueError, match="row 1"):
        random_actions(np.array([[1, 0], [0, 0]], np.int8), np.random.default_rng(0))


@pytest.mark.parametrize("width", [1, 55, 56, 57, 112, 464])
def test_random_actions_reach_every_id_of_a_wide_mask(width):
    generator = np.random.default_rng(0)
    assert random_actions(np.eye(width, dtype=np.int8), generator).tolist() == list(range(width))
    all_legal = np.ones((40 * width, width), np.int8)
    assert set(random_actions(all_legal, generator)) == set(range(width))


def test_a_playout_ends_the_game_as_its_seed_says(kit):
    games = [kit.new(seed=0) for _ in range(3)]
    decisions = [game.play_out(seed) for game, seed in zip(games, (1, 1, 2), strict=True)]
    assert all(game.result for game in games)
    assert min(decisions) > 0
    assert games[0].log() == games[1].log() != games[2].log()
    assert games[0].play_out(1) == 0
