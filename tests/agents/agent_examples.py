"""Policies and positions shared by the tests of training and evaluation."""

import itertools
import os
import time

import numpy as np

from pandemic_env.options.seeds import game_seed, policy_seed

# One action is left, and the Infect step then brings the eighth outbreak: only curing wins.
CURE_OR_LOSE = {
    "players": [
        {
            "role": "medic",
            "city": "atlanta",
            "hand": ["paris", "essen", "milan", "madrid", "london"],
        },
        {"role": "researcher", "city": "lima"},
    ],
    "actions_left": 1,
    "cubes": {"tokyo": {"red": 3}},
    "diseases": {"red": "cured", "black": "eradicated", "yellow": "eradicated"},
    "outbreaks": 7,
    "infection_deck": ["tokyo"],
}

# His last action, on the same board. Only a purple cube stops the cure from winning the game.
INFECT_OR_LOSE = {key: value for key, value in CURE_OR_LOSE.items() if key != "actions_left"} | {
    "turn": 1,
    "phase": "bioterrorist",
    "bioterrorist": {"city": "johannesburg", "actions": 1, "drives": 1},
}

TINY_RUN = [
    "workers=1",
    "network={architecture: 1, city: 8, trunk: 16, action: 8}",  # It is quicker for a few games.
    "imitation={teacher: random, samples: 192, round_samples: 64, memory: 256, batch_size: 32}",
    "imitation={minutes: null, validations: 1}",
    "ppo={samples: 128, minutes: null, validations: 1, games: 8, steps: 8, batch_size: 32}",
    "evaluation={validation_games: 3, games: 4}",
]


def first(view):
    return view.legal_actions()[0]


def last(view):
    return view.legal_actions()[-1]


def preferring(word, view):
    legal = view.legal_actions()
    return next((action for action in legal if view.describe(action) == word), legal[0])


def curer(view):
    return preferring("cure", view)


def infecter(view):
    return preferring("infect_locally", view)


def die(view):
    os._exit(1)


def illegal(view):
    return int(np.flatnonzero(view.mask() == 0)[0])


class FirstInBatches:
    """`first`, by the batched call alone."""

    def __call__(self, view):
        raise AssertionError("a policy with a batched call should get batches")

    def act_batch(self, observations, masks):
        return masks.argmax(axis=1)


class CrashOnMove:
    """Each seat raises at its own third decision."""

    def start(self, agent, seed):
        moves = iter([last, last])

        def play(view):
            if (move := next(moves, None)) is None:
                raise RuntimeError("out of [bold]ideas")
            return move(view)

        return play


def spin_in_native_code():
    """Holds the interpreter's lock, and never looks for signals."""
    sum(itertools.repeat(0))


def sleep():
    time.sleep(3600)


def retry_for_ever():
    while True:
        try:  # noqa: SIM105
            sleep()
        except BaseException:
            pass


class HangsOnce:
    """Plays as `first`, but calls `hang` when one seat of one game has made `moves` decisions."""

    def __init__(self, hang, game, moves=2):
        self.hang, self.moves = hang, moves
        self.doomed = policy_seed(game_seed("evaluation", 0, game), "player_0")

    def start(self, agent, seed):
        if seed != self.doomed:
            return first
        if self.moves == 0:
            self.hang()
            return first
        made = itertools.count()
        return lambda view: self.hang() if next(made) == self.moves else first(view)
