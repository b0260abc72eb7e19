"""Copies of an unseeded environment deal games of their own, and seeded ones stay alike."""

import copy
import multiprocessing
import pickle

import numpy as np
import pytest
from playing import action_for

from pandemic_env import RandomPolicy, SideBatch, random_actions

COPIERS = {"deepcopy": copy.deepcopy, "pickle": lambda env: pickle.loads(pickle.dumps(env))}
each_copier = pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)
each_interface = pytest.mark.parametrize("interface", ["env", "parallel_env", "gym", "batch"])


def make(kit, interface):
    return kit.batch(size=2) if interface == "batch" else getattr(kit, interface)()


def next_deals(env):
    """The seeds of the games that two resets deal."""
    seeds = []
    for _ in range(2):
        env.reset()
        inner = getattr(env, "unwrapped", env)
        games = [inner.game(0), inner.game(1)] if callable(inner.game) else [inner.game]
        seeds += [game.seed for game in games]
    return seeds


@each_copier
@each_interface
@pytest.mark.parametrize("used", [False, True])
def test_copies_of_an_unseeded_environment_share_no_game(kit, interface, copier, used):
    env = make(kit, interface)
    if used:
        env.reset()
    seeds = [seed for each in (copier(env), copier(env), env) for seed in next_deals(each)]
    assert len(set(seeds)) == len(seeds)


@each_copier
@each_interface
def test_copies_of_a_seeded_environment_deal_the_same_series(kit, interface, copier):
    env = make(kit, interface)
    env.reset(seed=5)
    env.reset()
    assert next_deals(copier(env)) == next_deals(env)


@each_interface
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_worker_deals_its_own_games(kit, interface):
    env, context = make(kit, interface), multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    worker = context.Process(target=lambda: theirs.send(next_deals(env)))
    worker.start()
    worker.join()
    assert worker.exitcode == 0
    assert set(ours.recv()).isdisjoint(next_deals(env))


@each_copier
@pytest.mark.parametrize("seed", [None, 3])
def test_a_copied_batch_ends_its_games_alike_and_only_a_seeded_one_restarts_alike(
    kit, copier, seed
):
    batch = kit.batch(size=2, seed=seed, position=kit.losing)
    batch.reset()
    twin, passes = copier(batch), [action_for(batch.game(0), "pass")] * 2
    for each in (batch, twin):
        each.step(passes)
    ended = [[(end.seed, end.game.log()) for end in each.finished] for each in (batch, twin)]
    assert len(ended[0]) == 2
    assert ended[0] == ended[1]
    assert (batch.game(0).seed == twin.game(0).seed) == (seed is not None)


@each_copier
def test_an_unseeded_game_in_progress_continues_alike_with_its_frozen_policies(kit, copier):
    env = kit.gym(players=2, policies={"player_1": RandomPolicy()})
    _, info = env.reset()
    twin, terminated = copier(env), False
    while not terminated:
        action = np.flatnonzero(info["action_mask"])[0]
        observation, _, terminated, _, info = env.step(action)
        assert (twin.step(action)[0] == observation).all()


@each_copier
def test_copies_of_an_unseeded_side_batch_share_no_game(kit, copier):
    games = SideBatch(kit.batch(size=2), seed=None)
    seeds = []
    for each in (copier(games), games):
        _, masks = each.reset()
        each.step(random_actions(masks, np.random.default_rng(0)))
        seeds.append(each.batch.game(0).seed)
    assert seeds[0] != seeds[1]
