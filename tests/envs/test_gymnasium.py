import copy
import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.wrappers import NormalizeObservation, RescaleObservation
from playing import Recorder, action_for, illegal, legal, play_episode

from pandemic_env import IllegalMoveError, OptionError
from pandemic_env.policies import RandomPolicy


def passes(view):
    return next(action for action in view.legal_actions() if view.describe(action) == "pass")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("policies", [None, {"player_1": RandomPolicy()}])
def test_gymnasium_check_passes(kit, policies):
    check_env(kit.gym(illegal_action="substitute", policies=policies))


@pytest.mark.filterwarnings("error::UserWarning")
def test_stable_baselines_check_passes_and_finds_the_masks(kit):
    checker = pytest.importorskip("stable_baselines3.common.env_checker")
    maskable = pytest.importorskip("sb3_contrib.common.maskable.utils")
    env = kit.gym(illegal_action="substitute")
    checker.check_env(env)
    _, info = env.reset(seed=0)
    assert np.array_equal(maskable.get_action_masks(env), info["action_mask"])


def test_rescaled_observations_keep_their_fractions(kit):
    env = RescaleObservation(kit.gym(), np.float32(-1), np.float32(1))
    observation, info = env.reset(seed=0)
    plain = env.unwrapped.game.observe(info["agent"])["observation"]
    assert np.allclose(observation, 2 * (plain / kit.layout.high) - 1, atol=1e-6)


def test_normalised_observations_are_standard_scores(kit):
    """Two samples lie one standard deviation on either side of their mean."""
    env = NormalizeObservation(kit.gym())
    observations = [env.reset(seed=seed)[0] for seed in (0, 1)]
    first, second = (kit.gym().reset(seed=seed)[0].astype(float) for seed in (0, 1))
    assert np.allclose(observations[1], np.sign(second - first), atol=0.1)


def test_one_controller_plays_every_seat_from_that_seat(kit):
    env = kit.gym(players=3, **kit.variant)
    observation, info = env.reset(seed=1)
    seats = set()
    while "result" not in info:
        seen = env.game.observe(env.game.agent)
        assert set(info) == {"agent", "action_mask"}
        assert info["agent"] == env.game.agent
        assert np.array_equal(observation, seen["observation"])
        assert legal(info["action_mask"]) == legal(env.action_masks()) == legal(seen["action_mask"])
        seats.add(info["agent"])
        observation, *_, info = env.step(legal(info["action_mask"])[0])
    assert seats == {"player_0", "player_1", "player_2"}


@pytest.mark.parametrize("move", ["cure", "pass"])
def test_the_end_is_a_termination_with_the_sides_reward(kit, move):
    position, _, reward = kit.ending(move)
    env = kit.gym(players=2)
    env.reset(options={"position": position})
    _, paid, terminated, truncated, info = env.step(action_for(env.game, move))
    assert paid == reward
    assert terminated is True
    assert truncated is False
    assert info["result"]["returns"] == {"players": reward}
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_frozen_seat_is_started_for_each_game_and_never_shown_to_the_controller(kit):
    partner = Recorder()
    env = kit.gym(players=2, policies={"player_1": partner})
    for seed in (1, 2):
        env.reset(seed=seed)
        assert {step[4]["agent"] for step in play_episode(env)} == {"player_0"}
    agents, seeds, views = zip(*partner.starts, strict=True)
    assert agents == ("player_1", "player_1")
    assert len({*seeds, 1, 2}) == 4
    assert all({view.agent for view in game} == {"player_1"} for game in views)


@pytest.mark.parametrize("seed", range(4))
def test_rewards_earned_while_others_play_reach_the_controller(kit, seed):
    env = kit.gym(players=3, reward="shaped", policies={"player_0": RandomPolicy()})
    env.reset(seed=seed)
    total = sum(step[1] for step in play_episode(env))
    assert total == pytest.approx(env.game.result.returns["players"])


def test_a_game_that_never_reaches_the_controller_is_refused(kit):
    env = kit.gym(players=2, policies={"player_0": passes})
    with pytest.raises(OptionError, match="ended before"):
        env.reset(options={"position": kit.losing})


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_game_continues_identically(kit, duplicate):
    env = kit.gym(policies={"player_2": RandomPolicy()})
    _, info = env.reset(seed=3)
    env.step(legal(info["action_mask"])[0])
    assert data_equivalence(tuple(play_episode(duplicate(env))), tuple(play_episode(env)))


def test_an_illegal_action_raises_or_is_substituted(kit):
    strict, lenient = kit.gym(), kit.gym(illegal_action="substitute")
    action = illegal(strict.reset(seed=0)[1]["action_mask"])
    with pytest.raises(IllegalMoveError):
        strict.step(action)
    lenient.reset(seed=0)
    observation, *_, info = lenient.step(action)
    assert info["illegal_action"] == action
    assert np.array_equal(observation, strict.step(info["substitute"])[0])


def test_a_frozen_policy_gets_no_substitute(kit):
    env = kit.gym(players=2, illegal_action="substitute", policies={"player_0": lambda view: -1})
    with pytest.raises(IllegalMoveError):
        env.reset(options={"position": kit.losing})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"side": "player"}, "players"),
        ({"side": "bioterrorist"}, "bioterrorist"),
        ({"players": 2, "policies": {"player_3": RandomPolicy()}}, "player_3"),
        ({"policies": {"players": RandomPolicy()}}, "every seat"),
        ({"policies": {"player_1": "heuristic"}}, "callable"),
        ({"policies": RandomPolicy()}, "seats or sides"),
    ],
)
def test_bad_seating_is_refused(kit, options, cause):
    with pytest.raises(OptionError, match=cause):
        kit.gym(**options)


def test_a_step_before_the_reset_is_refused(kit):
    with pytest.raises(ResetNeeded):
        kit.gym().step(0)


@pytest.mark.parametrize("move", ["cure", "pass"])
def test_every_game_starts_at_the_position_and_ends_with_its_success(kit, move):
    position, _, reward = kit.ending(move)
    env = kit.gym(position=position)
    for seed in (0, None):
        env.reset(seed=seed)
        *_, info = env.step(action_for(env.game, move))
        assert info["is_success"] is (reward == 1)


def test_stable_baselines_makes_it_by_its_id(kit):
    vectors = pytest.importorskip("stable_baselines3.common.env_util")
    maskable = pytest.importorskip("sb3_contrib.common.maskable.utils")
    env = vectors.make_vec_env(kit.gym.args[0], 2, env_kwargs={"position": kit.losing})
    env.reset()
    passing = action_for(env.get_attr("game")[0], "pass")
    assert maskable.get_action_masks(env)[:, passing].all()
    assert env.step(np.array([passing] * 2))[1].tolist() == [-1, -1]


def test_a_vector_of_them_leaves_the_metadata_of_others_alone(kit):
    kit.vector(2, vectorization_mode="sync")
    assert "autoreset_mode" not in kit.gym().metadata
