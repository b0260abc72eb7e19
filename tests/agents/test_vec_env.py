"""The VecEnv, and the traps that MaskablePPO sets for one."""

import copy
import pickle

import numpy as np
import pygame
import pytest
from agent_examples import INFECT_OR_LOSE, curer, first
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

from pandemic_agents.vec_env import make_vec_env
from pandemic_env import Batch, Game, IllegalMoveError, OptionError, picture
from pandemic_env.policies import random_actions

SIZE = 4


def random_steps(env, count):
    chance = np.random.default_rng(0)
    env.reset()
    for _ in range(count):
        yield env.step(random_actions(env.action_masks(), chance))


def stock_ppo(env, steps):
    model = MaskablePPO(
        "MlpPolicy", env, n_steps=steps, n_epochs=1, policy_kwargs={"net_arch": [8]}, device="cpu"
    )
    model.set_logger(Logger(None, []))
    return model


def test_masks_arrive_by_the_call_that_maskable_ppo_makes():
    env = make_vec_env(size=SIZE, seed=3)
    env.reset()
    _, masks = Batch(size=SIZE, seed=3).reset()
    assert is_masking_supported(env)
    assert np.array_equal(get_action_masks(env), masks)
    assert np.array_equal(env.env_method("action_masks", indices=2), masks[2:3])


def test_the_rollout_buffer_holds_what_the_games_showed():
    """A VecEnv that writes in place shifts the stored observations and starts by one step."""
    steps = 128
    model = stock_ppo(make_vec_env(size=SIZE, seed=1), steps)

    class Replay(BaseCallback):
        def _on_step(self):
            return True

        def _on_rollout_end(self):
            stored, batch = model.rollout_buffer, Batch(size=SIZE, seed=1)
            (observations, masks), starts = batch.reset(), np.ones(SIZE)
            for step in range(steps):
                assert np.array_equal(stored.observations[step], observations)
                assert np.array_equal(stored.action_masks[step], masks)
                assert np.array_equal(stored.episode_starts[step], starts)
                observations, masks, _, starts = batch.step(stored.actions[step, :, 0].astype(int))
            self.restarts = stored.episode_starts[1:].sum()

    replay = Replay()
    model.learn(steps * SIZE, replay)
    assert replay.restarts >= SIZE


def test_no_mask_is_empty_even_as_a_game_ends():
    env = make_vec_env(size=SIZE)
    assert all(env.action_masks().any(axis=1).all() for _ in random_steps(env, 200))


def test_an_unmasked_action_is_refused():
    """SB3's own `predict` and `evaluate_policy` drop masks, which must not pass in silence."""
    env = make_vec_env(size=SIZE)
    env.reset()
    with pytest.raises(IllegalMoveError):
        env.step(env.action_masks().argmin(axis=1))


@pytest.mark.slow
def test_the_maskable_evaluation_plays_whole_games():
    """It reports the games' own returns, whatever a wrapper makes of the rewards."""
    env = VecNormalize(make_vec_env(size=SIZE, seed=0), norm_obs=False)
    assert evaluate_policy(stock_ppo(env, 16), env, n_eval_episodes=SIZE) == (-1, 0)


def test_environments_with_no_seed_deal_different_games():
    """Or one made for evaluation would play the training's."""
    assert not np.array_equal(*(make_vec_env(size=SIZE).reset() for _ in range(2)))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("seed", [None, 3])
def test_copies_deal_the_same_games_only_if_seeded(duplicate, seed):
    env = make_vec_env(size=SIZE, seed=seed)
    assert np.array_equal(duplicate(env).reset(), env.reset()) == (seed is not None)


def test_a_substitution_is_reported():
    env = make_vec_env(size=2, seed=0, illegal_action="substitute")
    env.reset()
    legal, illegal = env.action_masks()[0].argmax(), env.action_masks()[1].argmin()
    assert env.step(np.array([legal, illegal]))[3] == [{}, {"illegal_action": illegal}]


def test_a_game_terminates_and_is_never_truncated():
    env = make_vec_env(size=SIZE)
    endings = 0
    for observations, _, dones, infos in random_steps(env, 200):
        assert [bool(info) for info in infos] == dones.tolist()
        for row in np.flatnonzero(dones):
            endings += 1
            assert infos[row]["TimeLimit.truncated"] is False
            assert env.observation_space.contains(infos[row]["terminal_observation"])
            assert not np.array_equal(infos[row]["terminal_observation"], observations[row])
            assert infos[row]["episode"]["r"] == -1
            assert not infos[row]["is_success"]
    assert endings >= SIZE


def test_a_win_on_the_opponents_move_is_the_learners_loss():
    """One reward stream for both sides would teach him to let the players win."""
    env = make_vec_env(
        "bioterrorist", players=3, size=1, side="bioterrorist", policies={"players": curer}
    )
    env.reset()
    game = Game.from_position(INFECT_OR_LOSE, "bioterrorist")
    env.games.batch.load(0, game)
    _, rewards, dones, infos = env.step(np.array([first(game.view("bioterrorist_0"))]))
    assert (rewards.tolist(), dones.tolist()) == ([-1], [True])
    assert (infos[0]["result"]["winning_sides"], infos[0]["is_success"]) == (["players"], False)


def test_no_step_is_charged_for():
    for _, rewards, dones, _ in random_steps(make_vec_env(size=SIZE), 200):
        assert not rewards[~dones].any()


def test_a_seed_applies_to_the_next_reset_only():
    env = make_vec_env(size=SIZE)
    env.seed(5)
    seeded = env.reset()
    assert np.array_equal(seeded, make_vec_env(size=SIZE, seed=5).reset())
    assert not np.array_equal(seeded, env.reset())


def test_a_reset_option_is_refused_rather_than_ignored():
    env = make_vec_env(size=SIZE)
    env.set_options({"players": 2})
    with pytest.raises(OptionError, match="players"):
        env.reset()


def test_it_gives_a_picture_of_each_game_and_tiles_the_first_four():
    env = VecMonitor(make_vec_env(size=5, render_mode="rgb_array", render_view="all"))
    env.reset()
    pictures = [picture(env.unwrapped.batch.game(row)) for row in range(5)]
    assert np.array_equal(env.get_images(), pictures)
    tiles = np.vstack([np.hstack(pictures[:2]), np.hstack(pictures[2:4])])
    assert np.array_equal(env.render(), tiles)


def test_it_gives_text_or_shows_a_window():
    env = make_vec_env(size=2, render_mode="ansi")
    env.reset()
    assert env.render() == "\n\n".join(env.batch.view(row).text() for row in range(2))
    with pytest.raises(OptionError, match="rgb_array"):
        env.get_images()
    env = make_vec_env(size=1, render_mode="human")
    env.reset()
    assert pygame.display.get_surface() is not None
    env.close()
    assert pygame.display.get_surface() is None
