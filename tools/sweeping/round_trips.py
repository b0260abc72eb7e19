"""The checks that are too dear for every prompt. Each leaves its game as it found it."""

import json
import pickle
from random import Random
from typing import Any

import numpy as np

from pandemic_env import Game, Replay, layout
from pandemic_env.board.audit.cards import require
from pandemic_env.board.audit.playout import Playout
from pandemic_env.core.chance import stream

# The prompts that a position restores, in the board game and then in the dice game.
ACTION_PROMPTS = ["action", "bioterrorist_action"]
ACTION_PROMPTS += ["turn_start", "give_samples", "find_cure", "before_infection"]


def check_views(game: Game, random: Random) -> None:
    require(
        bool((game.state() <= layout(game.options.game).state_high).all()),
        "the state is within its bounds",
    )
    for agent in game.agents:
        observed, view = game.observe(agent), game.view(agent)
        seen, masked = observed["observation"], np.flatnonzero(observed["action_mask"]).tolist()
        legal = game.legal_actions() if agent == game.agent else []
        require(
            bool((seen <= layout(game.options.game).high).all()),
            "an observation is within its bounds",
        )
        require(np.array_equal(seen, view.observe()["observation"]), "a view observes as the game")
        require(masked == legal == view.legal_actions(), "a view's legal actions are the game's")
        words = {view.describe(action) for action in legal} - {""}
        require(len(words) == len(legal), "the legal actions have different words")


def check_position(game: Game, random: Random) -> None:
    position = json.loads(json.dumps(game.position()))
    if game.agent is None or game.view(game.agent).prompt not in ACTION_PROMPTS:
        return
    restored = Game.start(game.options, 0, position)
    require(restored.position() == position, "a position is written as it was read")
    require(_shown(restored) == _shown(game), "a position restores an action prompt")


def check_replay(game: Game, random: Random) -> None:
    replay = Replay.model_validate_json(game.replay().model_dump_json())
    restored = replay.model_copy(update={"seed": random.getrandbits(32)}).final_game()
    same = _shown(restored) == _shown(game) and restored.log() == game.log()
    require(same, "a replay restores any prompt, whatever its seed")


def check_copies(game: Game, random: Random) -> None:
    before, seed = _shown(game), random.getrandbits(32)
    twins = [game.copy(), pickle.loads(pickle.dumps(game))]
    for twin in twins:
        require(_shown(twin) == before, "a copy or a pickle restores any prompt")
        Playout(twin).run(stream(seed))
    require(_shown(twins[0]) == _shown(twins[1]), "a copy and a pickle go on alike")
    require(_shown(game) == before, "playing a copy leaves its original alone")


def check_worlds(game: Game, random: Random) -> None:
    """For the seat that decides and for any one seat. Each world is then played out."""
    for agent in dict.fromkeys(filter(None, [game.agent, random.choice(game.agents)])):
        view = game.view(agent)
        world = view.sample_world(random.getrandbits(64))
        again = world.view(agent)
        same = (again.key(), again.legal_actions()) == (view.key(), view.legal_actions())
        same &= np.array_equal(again.observe()["observation"], view.observe()["observation"])
        require(same, "a sampled world gives the view that it was sampled from")
        Playout(world).run(stream(random.getrandbits(32)))


def check_every_offer(game: Game, random: Random) -> None:
    for action in game.legal_actions():
        Playout(game.copy()).step(action)


def _shown(game: Game) -> tuple[Any, ...]:
    views = [game.view(agent).key() for agent in game.agents]
    return game.agent, game.legal_actions(), game.state().tobytes(), views


ROUND_TRIPS = [
    check_views,
    check_position,
    check_replay,
    check_copies,
    check_worlds,
    check_every_offer,
]
