"""Positions with known endings, and random play through each face."""

import random

import numpy as np

import pandemic_env

BLUE = ["atlanta", "chicago", "essen", "london", "madrid"]

# The Medic stands at a station with five blue cards, and only blue is left to cure.
ONE_CURE_LEFT = {
    "players": [
        {"role": "medic", "city": "atlanta", "hand": BLUE},
        {"role": "scientist", "city": "lima"},
    ],
    "diseases": {"yellow": "cured", "black": "cured", "red": "cured"},
}

# The first card of the Infect step causes the eighth outbreak.
LAST_OUTBREAK = {
    "players": [{"role": "medic", "city": "atlanta"}, {"role": "scientist", "city": "lima"}],
    "cubes": {"tokyo": {"red": 3}},
    "outbreaks": 7,
    "infection_deck": ["tokyo"],
}


def action_for(game, word):
    """The one legal action whose description starts with this word."""
    view = game.view(game.agent)
    (action,) = (a for a in view.legal_actions() if view.describe(a).split()[0] == word)
    return action


def legal(mask):
    return np.flatnonzero(mask).tolist()


def illegal(mask):
    return int(np.flatnonzero(mask == 0)[0])


def started(seed=0, position=None, **options):
    if position:
        options["players"] = len(position["players"])
    env = pandemic_env.env(**options)
    env.reset(seed=seed, options={"position": position} if position else None)
    return env


def play_out(env, seed=0, steps=2**31):
    """Play an AEC environment at random, and list what each selected agent was told."""
    choose = random.Random(seed).choice
    told = []
    for agent in env.agent_iter(steps):
        seen, reward, terminated, truncated, info = env.last()
        arrays = seen["observation"].tobytes(), seen["action_mask"].tobytes()
        told.append((agent, arrays, reward, terminated, truncated, info))
        env.step(None if terminated else choose(legal(seen["action_mask"])))
    return told


def play_episode(env, seed=0):
    """Play a Gymnasium environment at random from where it stands, and list its steps."""
    choose = random.Random(seed).choice
    steps = []
    while not steps or not steps[-1][2]:
        steps.append(env.step(choose(legal(env.action_masks()))))
    return steps


class Recorder:
    """A policy that notes each start, and the views that each started player is shown."""

    def __init__(self):
        self.starts = []

    def start(self, agent, seed):
        views = []
        self.starts.append((agent, seed, views))

        def play(view):
            views.append(view)
            return random.Random(seed + len(views)).choice(view.legal_actions())

        return play

    def __call__(self, view):
        raise AssertionError("a policy with start() is played only through what start() returns")
