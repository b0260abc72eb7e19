"""Stable-Baselines3 must store the normalised observations that its policy acted on."""

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import RescaleObservation
from sb3_contrib import MaskablePPO
from stable_baselines3.common import env_util
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize

from pandemic_agents import load
from pandemic_agents.vec_env import make_vec_env
from pandemic_env import Batch, layout

pytestmark = pytest.mark.usefixtures("one_thread")

STEPS, SIZE = 8, 2
ENVIRONMENTS = {
    "make_vec_env": lambda: VecNormalize(make_vec_env(size=SIZE, seed=0)),
    "dice": lambda: VecNormalize(make_vec_env(game="dice", size=SIZE, seed=0)),
    "stacked": lambda: VecNormalize(VecFrameStack(make_vec_env(size=SIZE, seed=0), 2)),
    "gymnasium.make": lambda: VecNormalize(env_util.make_vec_env("pandemic/Board-v0", SIZE)),
    "RescaleObservation": lambda: DummyVecEnv(
        [lambda: RescaleObservation(gymnasium.make("pandemic/Board-v0"), *np.float32([-1, 1]))]
        * SIZE
    ),
}


class Witness(BaseCallback):
    """Keeps the observations that the policy was given, and those that the buffer stored."""

    def __init__(self):
        super().__init__()
        self.acted_on = []

    def _on_step(self):
        self.acted_on.append(self.locals["obs_tensor"].numpy().copy())
        return True

    def _on_rollout_end(self):
        self.stored = self.model.rollout_buffer.observations.copy()


def small_ppo(env):
    settings = {"n_steps": STEPS, "batch_size": STEPS * SIZE, "n_epochs": 1, "device": "cpu"}
    return MaskablePPO("MlpPolicy", env, policy_kwargs={"net_arch": [4]}, **settings)


def assert_stores_what_it_acts_on(model):
    model.set_logger(Logger(None, []))
    model.learn(STEPS * SIZE, witness := Witness())
    assert np.array_equal(witness.stored, witness.acted_on)
    assert witness.stored.min() < 0
    assert (witness.stored % 1).any()


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_the_rollout_holds_the_normalised_observations(name):
    assert_stores_what_it_acts_on(small_ppo(ENVIRONMENTS[name]()))


def test_a_model_and_statistics_saved_with_the_uint8_space_can_be_upgraded(tmp_path):
    """These are the steps that the changelog gives."""
    games = make_vec_env(size=SIZE, seed=0)
    games.observation_space = gymnasium.spaces.Box(0, layout().high, dtype=np.uint8)
    old = small_ppo(VecNormalize(games))
    old.save(tmp_path / "model.zip")
    old.get_env().save(tmp_path / "statistics.pkl")

    env = VecNormalize.load(tmp_path / "statistics.pkl", make_vec_env(size=SIZE, seed=0))
    env.observation_space = env.venv.observation_space
    spaces = {"observation_space": env.observation_space}
    model = MaskablePPO.load(tmp_path / "model.zip", env, custom_objects=spaces)

    assert np.array_equal(model.policy.parameters_to_vector(), old.policy.parameters_to_vector())
    assert_stores_what_it_acts_on(model)


@pytest.mark.parametrize("game", ["board", "dice"])
def test_our_networks_take_these_observations_and_leave_them_unchanged(game):
    policy = load("pretrained")
    observations, masks = Batch(game=game, size=8, seed=0).reset()
    floats = make_vec_env(game=game, size=8, seed=0).reset()
    assert np.array_equal(policy.act_batch(floats, masks), policy.act_batch(observations, masks))
    assert np.array_equal(floats, observations)
    assert (observations.dtype, floats.dtype) == (np.uint8, np.float32)
