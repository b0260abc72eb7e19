import copy

import pettingzoo
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.utils.conversions import turn_based_aec_to_parallel
from playing import LAST_OUTBREAK, action_for, legal

import pandemic_env
from support.board import BLUE, YELLOW


@pytest.mark.filterwarnings("ignore:reset.. ignores")
def test_pettingzoo_checks_pass(kit):
    parallel_api_test(pettingzoo.make("parallel", kit.zoo_id, players=3))
    parallel_seed_test(lambda: kit.parallel_env(illegal_action="substitute"))


@pytest.mark.parametrize("converted", [False, True])
def test_the_active_agent_is_named_from_the_reset_on(kit, converted):
    env = turn_based_aec_to_parallel(kit.env()) if converted else kit.parallel_env()
    observations, infos = env.reset(seed=0)
    while env.agents:
        (agent,) = {info["active_agent"] for info in infos.values()}
        action = legal(observations[agent]["action_mask"])[-1]
        observations, rewards, terminations, _, infos = env.step({agent: action})
    assert terminations == dict.fromkeys(env.possible_agents, True)
    assert rewards == dict.fromkeys(env.possible_agents, -1)
    assert all("result" in info for info in infos.values())


def test_what_a_step_returns_is_not_changed_later(kit):
    env = kit.parallel_env()
    observations, infos = env.reset(seed=0)
    kept = []
    while env.agents:
        kept.append(((infos, env.agents), copy.deepcopy((infos, env.agents))))
        agent = infos["player_0"]["active_agent"]
        observations, *_, infos = env.step({agent: legal(observations[agent]["action_mask"])[0]})
    assert all(returned == copied for returned, copied in kept)


def test_only_the_active_agents_action_counts(kit):
    env = kit.parallel_env(players=2)
    env.reset(options={"position": kit.losing})
    with pytest.raises(pandemic_env.IllegalMoveError, match="player_0"):
        env.step({"player_1": 0})
    *_, infos = env.step({"player_0": action_for(env.unwrapped.game, "pass"), "player_1": -5})
    assert infos["player_1"]["result"]["reason"] == kit.loss


def test_a_game_that_ends_before_anyone_decides_is_dealt_again():
    # No action is left, and the Infect step may strike a full city.
    full = {city: {"blue": 3} for city in BLUE[:7]} | {city: {"yellow": 3} for city in YELLOW[:7]}
    risky = {"players": LAST_OUTBREAK["players"], "cubes": full, "outbreaks": 7, "actions_left": 0}
    assert any(pandemic_env.Game.from_position(risky, seed=seed).result for seed in range(10))
    env = pandemic_env.parallel_env(position=risky)
    for seed in range(10):
        observations, infos = env.reset(seed=seed)
        assert observations[infos["player_0"]["active_agent"]]["action_mask"].any()
    with pytest.raises(pandemic_env.OptionError, match="ended before anyone decided"):
        env.reset(options={"position": LAST_OUTBREAK | {"actions_left": 0}})
