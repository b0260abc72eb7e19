"""The workloads that the benchmarks time: random legal play through each interface.

A workload is an endless iterator. Each `next` does a little work, and yields how many decisions or
calls that was. One that leaves out the choice of actions also yields the seconds that count.
"""

import itertools
import random
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pettingzoo
import pyspiel

import pandemic_env
from pandemic_env import Game
from pandemic_env.policies import random_actions
from timing.rounds import Timed, Workload

BATCH_STEPS = 20
GAMES_AT_ONCE = 100


def aec_loop(env: Any, seed: int) -> Workload:
    """Whole games through `agent_iter`, `last` and `step`, resets and final steps included."""
    choose = random.Random(seed).choice
    env.reset(seed=seed)
    while True:
        decisions = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(choose(observation["action_mask"].nonzero()[0].tolist()))
                decisions += 1
        yield decisions
        env.reset()


def connect_four(seed: int) -> Workload:
    return aec_loop(pettingzoo.make("aec", "classic/connect_four-v3"), seed)


def connect_four_without_choosing(seed: int) -> Iterator[Timed]:
    """Each game is played once to choose its moves, and is timed as they are played again."""
    env, choose = pettingzoo.make("aec", "classic/connect_four-v3"), random.Random(seed).choice
    while True:
        env.reset()
        moves = []
        for _ in env.agent_iter():
            observation, _, terminated, _, _ = env.last()
            legal = observation["action_mask"].nonzero()[0].tolist()
            moves.append(None if terminated else choose(legal))
            env.step(moves[-1])
        start = time.process_time()
        env.reset()
        for _, move in zip(env.agent_iter(), moves, strict=True):
            env.last()
            env.step(move)
        yield Timed(len(moves) - moves.count(None), time.process_time() - start)


def hanabi(seed: int) -> Workload:
    """OpenSpiel's default two-player game. Dealing is timed, but not counted as a decision."""
    game, chance = pyspiel.load_game("hanabi"), random.Random(seed)
    while True:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(
                    pyspiel.sample_action(state.chance_outcomes(), chance.random())[0]
                )
            else:
                state.observation_tensor()
                state.legal_actions_mask()
                state.apply_action(chance.choice(state.legal_actions()))
                decisions += 1
        yield decisions


def batch_steps(options: dict[str, Any], size: int, seed: int) -> Workload:
    """Steps with fresh observations and masks, choosing the actions and restarts included."""
    batch = pandemic_env.Batch(size=size, seed=seed, **options)
    generator = np.random.default_rng(seed)
    _, masks = batch.reset()
    while True:
        for _ in range(BATCH_STEPS):
            _, masks, _, _ = batch.step(random_actions(masks, generator))
        yield BATCH_STEPS * size


def batch_without_choosing(
    options: dict[str, Any], size: int, seed: int, clock: Callable[[], float] = time.process_time
) -> Iterator[Timed]:
    """Only the time inside `step`, with its fresh observations and masks and its restarts."""
    generator = np.random.default_rng(seed)
    with pandemic_env.Batch(size=size, seed=seed, **options) as batch:
        arrays = batch.reset()
        while True:
            seconds = 0.0
            for _ in range(BATCH_STEPS):
                actions = random_actions(arrays[1], generator)
                start = clock()
                arrays = batch.step(actions)
                seconds += clock() - start
            yield Timed(BATCH_STEPS * size, seconds)


def playouts(options: dict[str, Any], seed: int) -> Workload:
    """Whole games inside the engine, setting up included."""
    resolved, seeds = Game.new(**options).options, itertools.count(seed)
    while True:
        some = itertools.islice(seeds, GAMES_AT_ONCE)
        yield sum(Game.start(resolved, number).play_out(number) for number in some)


def engine_workloads(options: dict[str, Any], size: int, seed: int) -> dict[str, Workload]:
    return {
        "AEC loop": aec_loop(pandemic_env.env(**options), seed),
        f"Batch of {size}": batch_steps(options, size, seed),
        "playouts": playouts(options, seed),
    }


def copies(options: dict[str, Any], seed: int) -> Workload:
    games = _games_in_progress(options, seed)
    while True:
        for game in games:
            game.copy()
        yield len(games)


def sampled_worlds(options: dict[str, Any], seed: int) -> Workload:
    views = [game.view(game.agent) for game in _games_in_progress(options, seed)]
    for number in itertools.count(seed):
        for view in views:
            view.sample_world(number)
        yield len(views)


def _games_in_progress(options: dict[str, Any], seed: int) -> list[Game]:
    """A copy of the game at every decision of a few random games."""
    choose, games = random.Random(seed).choice, []
    for number in range(seed, seed + 8):
        game = Game.new(seed=number, **options)
        while game.agent is not None:
            games.append(game.copy())
            game.apply(choose(game.legal_actions()))
    return games
