"""Each game's faces, its positions with known endings, and random play."""

import random
from functools import partial

import gymnasium
import numpy as np

import pandemic_env
from pandemic_env import Batch, Game
from pandemic_env.engine.rulebook import rulebook_named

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


class Kit:
    """One game's ways in, and what the shared tests need to know of it.

    From `winning`, `cure` wins. From `losing`, `pass` loses by `loss`. `lost` has no decision left.
    `variant` is some options of the game's own, and `place` a name that its text shows.
    """

    def __init__(self, name, env, *, winning, losing, lost, loss, variant, place):
        self.name, self.env, self.variant, self.place = name, env, variant, place
        self.winning, self.losing, self.lost, self.loss = winning, losing, losing | lost, loss
        self.zoo_id, gym_id = f"pandemic/{name}-v0", f"pandemic/{name.capitalize()}-v0"
        self.parallel_env = partial(pandemic_env.parallel_env, game=name)
        self.gym = partial(gymnasium.make, gym_id)
        self.vector = partial(gymnasium.make_vec, gym_id)
        self.batch = partial(Batch, game=name)
        self.new = partial(Game.new, game=name)
        self.from_position = partial(Game.from_position, game=name)
        self.layout = pandemic_env.layout(name)

    def resolve(self, preset=None, **options):
        return rulebook_named(self.name).resolve(preset, options, None)

    def started(self, seed=0, position=None, **options):
        if position:
            options["players"] = len(position["players"])
        env = self.env(**options)
        env.reset(seed=seed, options={"position": position} if position else None)
        return env

    def ending(self, move):
        """The position that a move ends, the reason and the reward."""
        return (self.winning, "cured", 1) if move == "cure" else (self.losing, self.loss, -1)


BOARD = Kit(
    "board",
    pandemic_env.env,
    winning=ONE_CURE_LEFT,
    losing=LAST_OUTBREAK,
    lost={"actions_left": 0},
    loss="outbreaks",
    variant={"hands": "private"},
    place="atlanta",
)
DICE = Kit(
    "dice",
    pandemic_env.dice_env,
    # With this bonus no roll can fail.
    winning={
        "players": [{"role": "medic", "samples": {"blue": 1}}, {"role": "scientist"}],
        "phase": "cure",
        "this_turn": {"cure_bonus": 13},
        "cured": ["yellow", "black", "red"],
    },
    losing={"players": [{"role": "medic"}, {"role": "scientist"}], "dice": ["sail"], "bag": {}},
    lost={"dice": []},
    loss="bag",
    variant={"challenges": ["hot_zones", "mutation"]},
    place="north_america",
)


def action_for(game, word):
    """The one legal action whose description starts with this word."""
    view = game.view(game.agent)
    (action,) = (a for a in view.legal_actions() if view.describe(a).split()[0] == word)
    return action


def legal(mask):
    return np.flatnonzero(mask).tolist()


def illegal(mask):
    return int(np.flatnonzero(mask == 0)[0])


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
