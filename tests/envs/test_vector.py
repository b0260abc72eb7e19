import copy
import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics, RescaleObservation

from pandemic_env import IllegalMoveError, OptionError
from pandemic_env.envs.vector import SideVectorEnv
from pandemic_env.policies import RandomPolicy, random_actions


def play(envs, steps=150, seed=0):
    generator = np.random.default_rng(0)
    envs.reset(seed=seed)
    for _ in range(steps):
        yield envs.step(random_actions(envs.unwrapped.action_masks(), generator))


@pytest.mark.filterwarnings("error")
def test_it_is_registered_and_declares_its_autoreset_mode(kit):
    envs = kit.vector(4, players=2)
    assert isinstance(envs, SideVectorEnv)
    assert envs.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    assert envs.single_observation_space == kit.gym().observation_space


def test_a_finished_game_is_described_beside_the_new_one(kit):
    envs = kit.vector(4)
    ends = 0
    for observations, rewards, terminations, truncations, infos in play(envs):
        assert observations in envs.observation_space
        assert infos["action_mask"].any(axis=1).all()
        assert not truncations.any()
        assert rewards.tolist() == [-1 if ended else 0 for ended in terminations]
        assert infos.get("_final_obs", terminations).tolist() == terminations.tolist()
        for record in envs.batch.finished:
            ends += 1
            final = infos["final_info"]
            seen = record.game.observe(final["agent"][record.row])["observation"]
            assert np.array_equal(infos["final_obs"][record.row], seen)
            assert infos["final_obs"][record.row].dtype == observations.dtype == np.float32
            assert final["result"]["reason"][record.row] == record.game.result.reason
            assert envs.batch.turns[record.row] == 1
    assert ends >= 4


def test_a_seed_decides_the_games_and_the_frozen_seats(kit):
    envs = kit.vector(4, policies={"player_1": RandomPolicy()})
    first, again, other = ([step[:4] for step in play(envs, 40, seed)] for seed in (1, 1, 2))
    assert data_equivalence(tuple(first), tuple(again))
    assert not data_equivalence(tuple(first), tuple(other))


def test_gymnasium_wrappers_read_its_infos(kit):
    envs = DictInfoToList(
        RecordEpisodeStatistics(kit.vector(4, policies={"player_1": RandomPolicy()}))
    )
    infos = [info for step in play(envs) for info in step[4]]
    assert {info["agent"] for info in infos} == {"player_0", "player_2", "player_3"}
    assert {info["episode"]["r"] for info in infos if "episode" in info} == {-1}


def test_episode_statistics_count_every_step_and_reward(kit):
    """`make test-slow` also runs this on Gymnasium 1.2.2, whose wrapper ignores `SAME_STEP`."""
    envs = RecordEpisodeStatistics(kit.vector(4, position=kit.losing, reward="shaped"))
    lengths, returns, expected_lengths = np.zeros(4, int), np.zeros(4), []
    for _, rewards, ended, _, infos in play(envs, 40):
        lengths += 1
        returns += rewards
        if ended.any():
            assert infos["_episode"].tolist() == ended.tolist()
            assert infos["episode"]["l"][ended].tolist() == lengths[ended].tolist()
            assert infos["episode"]["r"][ended] == pytest.approx(returns[ended])
            expected_lengths += lengths[ended].tolist()
            lengths[ended] = returns[ended] = 0
    assert len(expected_lengths) > 4
    assert list(envs.length_queue) == expected_lengths[-100:]


def test_rescaled_observations_keep_their_fractions(kit):
    envs = kit.vector(2, vectorization_mode="sync")
    plain = envs.reset(seed=0)[0]
    rescaled = RescaleObservation(envs, np.float32(-1), np.float32(1)).reset(seed=0)[0]
    assert np.allclose(rescaled, 2 * (plain / kit.layout.high) - 1, atol=1e-6)


def test_substitutes_are_reported(kit):
    envs = kit.vector(4, illegal_action="substitute")
    masks = envs.reset(seed=0)[1]["action_mask"]
    actions = masks.argmax(axis=1)
    actions[2] = masks[2].argmin()
    infos = envs.step(actions)[4]
    assert infos["_illegal_action"].tolist() == [False, False, True, False]
    assert infos["illegal_action"][2] == actions[2]


@pytest.mark.parametrize(
    "options", [{"position": {"players": [{}, {}]}}, {"players": 2}, {"reset_mask": 1}]
)
def test_reset_refuses_options_that_it_cannot_honour(kit, options):
    with pytest.raises(OptionError, match=next(iter(options))):
        kit.vector(4).reset(options=options)


def test_it_renders_each_game(kit):
    envs = kit.vector(4, render_mode="ansi")
    envs.reset(seed=0)
    assert len(set(envs.render())) == 4


def test_a_step_before_the_reset_is_refused(kit):
    with pytest.raises(ResetNeeded):
        kit.vector(4).step(np.zeros(4, int))


def test_no_row_may_wait(kit):
    envs = kit.vector(2)
    envs.reset(seed=0)
    with pytest.raises(IllegalMoveError, match="-1 is not an action"):
        envs.step(np.full(2, -1))


def test_editing_the_masks_in_the_infos_changes_nothing(kit):
    envs = kit.vector(2)
    envs.reset(seed=0)[1]["action_mask"][:] = 0
    assert envs.unwrapped.action_masks().any(axis=1).all()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("seed", [None, 3])
def test_copies_deal_the_same_games_only_if_seeded(kit, duplicate, seed):
    envs = kit.vector(4, seed=seed)
    assert np.array_equal(duplicate(envs).reset()[0], envs.reset()[0]) == (seed is not None)


def test_a_seed_may_be_given_when_it_is_made(kit):
    assert np.array_equal(kit.vector(3, seed=5).reset()[0], kit.vector(3).reset(seed=5)[0])
