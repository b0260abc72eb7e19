"""What must hold at every prompt of every variant, in seeded games. Add a variant to VARIANTS."""

import copy
import hashlib
import json
import os
import pickle
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest

import pandemic_env
from pandemic_env import Game, PositionError, Replay, layout
from support.board import CITIES, COLOURS
from support.games import OPENING_PROMPTS, prompt, seen, snapshot
from support.playouts import late_game, lively_action, prompts_of

VARIANTS = {
    "two_players": {"players": 2, "epidemics": 4},
    "three_players_shaped": {"players": 3, "reward": "shaped"},
    "heroic": {"players": 4, "epidemics": 6},
    "key_windows": {"players": 3, "event_windows": "key"},
    "private_hands": {"players": 4, "hands": "private", "reward": "shaped"},
    "private_researcher": {
        "players": 3,
        "hands": "private",
        "event_windows": "key",
        "roles": ["researcher", "contingency_planner", "scientist"],
    },
    "no_events": {"players": 2, "events": []},
}
# Raise it for a longer hunt: PANDEMIC_TEST_GAMES=200 pytest tests/engine/test_properties.py
GAMES = int(os.environ.get("PANDEMIC_TEST_GAMES", 8))

pytestmark = pytest.mark.parametrize("variant", VARIANTS)


def starts(variant, purpose, games=GAMES):
    """Fresh games with their sources of choices: one in four from the deal, the others late."""
    for number in range(games):
        random = Random(f"{variant} {purpose} {number}")
        if number % 4:
            yield late_game(random, **VARIANTS[variant]), random
        else:
            yield Game.new(seed=random.randrange(1 << 32), **VARIANTS[variant]), random


def prompts(variant, purpose, share=1.0):
    """A share of the prompts of those games, and their ends. Copy a game to play on it."""
    for start, random in starts(variant, purpose):
        for game in prompts_of(start, random):
            # The rarer prompts, in the middle of a move, are kept more often.
            rare = game.result is not None or prompt(game)[1] not in ("action", "window")
            if random.random() < share * (3 if rare else 1):
                yield game, random


def player_cards(position):
    held = [[*seat["hand"], seat.get("stored_event")] for seat in position["players"]]
    piles = [position.get(f"player_{pile}", []) for pile in ("deck", "discard", "removed")]
    return Counter(card for pile in [*held, *piles] for card in pile if card)


def assert_lawful(game):
    """Check what the components and the limits allow in any one state."""
    position = game.position()
    cards = player_cards(position)
    assert all(cards[city] == 1 for city in CITIES)
    assert all(times == 1 for card, times in cards.items() if card != "epidemic")
    piles = [position.get(f"infection_{pile}", []) for pile in ("deck", "discard", "removed")]
    assert sorted(card for pile in piles for card in pile) == sorted(CITIES)
    supply = seen(game, game.agents[0])["supply"]
    for index, colour in enumerate(COLOURS):
        counts = [cubes.get(colour, 0) for cubes in position["cubes"].values()]
        assert sum(counts) + supply[index] == 24
        assert not any(counts) or position["diseases"].get(colour) != "eradicated"
    assert len(position["stations"]) <= 6
    assert bool(game.legal_actions()) == (game.result is None)
    if game.agent and prompt(game)[1] == "action":
        assert position["actions_left"] > 0


def play_alike(games, random, decisions=10_000):
    """Make the same choices in several games, which must stay the same."""
    first, *others = games
    for _ in range(decisions):
        if first.result is not None:
            break
        action = lively_action(first, random)
        for game in games:
            game.apply(action)
        assert all(game.legal_actions() == first.legal_actions() for game in others)
        assert all(game.rewards == first.rewards for game in others)
    for game in others:
        assert (snapshot(game), game.result) == (snapshot(first), first.result)


def test_cubes_and_cards_are_conserved_and_every_game_ends(variant):
    for start, random in starts(variant, "conserved", 2 * GAMES):
        dealt, removed = set(player_cards(start.position())) - {"epidemic"}, 0
        for game in prompts_of(start, random):
            assert_lawful(game)
            position = game.position()
            assert set(player_cards(position)) - {"epidemic"} == dealt
            removed = len(position.get("infection_removed", []))
        assert removed == sum("event resilient_population" in line for line in game.log())


def test_observations_stay_within_their_bounds_and_views_agree_with_the_game(variant):
    for game, _ in prompts(variant, "bounds"):
        assert (game.state() <= layout().state_high).all()
        for agent in game.agents:
            observed, view = game.observe(agent), game.view(agent)
            legal = game.legal_actions() if agent == game.agent else []
            assert (observed["observation"] <= layout().high).all()
            assert np.array_equal(observed["observation"], view.observe()["observation"])
            assert np.flatnonzero(observed["action_mask"]).tolist() == legal == view.legal_actions()


def test_every_offered_action_applies_and_leaves_someone_a_real_choice(variant):
    for game, _ in prompts(variant, "offers"):
        for action in game.legal_actions():
            after = game.copy()
            after.apply(action)
            assert after.result is not None or len(after.legal_actions()) > 1


def test_the_legal_actions_have_different_words(variant):
    for game, _ in prompts(variant, "words"):
        view = game.view(game.agent or game.agents[0])
        words = {view.describe(action) for action in view.legal_actions()} - {""}
        assert len(words) == len(view.legal_actions())


@pytest.mark.parametrize("pick", [min, max])
def test_a_game_ends_under_a_stubborn_policy(variant, pick):
    for game, _ in starts(variant, "stubborn"):
        for _ in range(20_000):
            if game.legal_actions():
                game.apply(pick(game.legal_actions()))
            else:
                break
        assert game.result is not None


def test_the_rewards_add_up_to_the_returns(variant):
    for start, random in starts(variant, "rewards"):
        paid = Counter()
        for game in prompts_of(start, random):
            paid.update(game.rewards)
        assert game.result.returns == pytest.approx(dict(paid))


def test_a_copy_or_a_pickle_continues_identically_and_leaves_its_original_alone(variant):
    for game, random in prompts(variant, "copies", 0.04):
        before = snapshot(game)
        twins = [game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
        assert all(snapshot(twin) == before for twin in twins)
        play_alike(twins, random)
        assert twins[2].log() == twins[0].log()
        assert snapshot(game) == before


def test_a_position_restores_any_action_prompt_and_refuses_the_others(variant):
    for game, _ in prompts(variant, "positions", 0.3):
        position = json.loads(json.dumps(game.position()))
        if game.result is None and prompt(game)[1] == "action":
            restored = Game.from_position(position, **VARIANTS[variant])
            assert restored.position() == position
            assert restored.legal_actions() == game.legal_actions()
            assert np.array_equal(restored.state(), game.state())
            for agent in game.agents:
                assert restored.view(agent).key() == game.view(agent).key()
        else:
            with pytest.raises(PositionError, match="phase"):
                Game.from_position(position, **VARIANTS[variant])


def test_a_replay_restores_any_prompt(variant):
    for game, random in prompts(variant, "replays", 0.03):
        replay = Replay.model_validate_json(game.replay().model_dump_json())
        restored = replay.final_game()
        assert (snapshot(restored), restored.log()) == (snapshot(game), game.log())
        assert snapshot(replay.model_copy(update={"seed": 1}).final_game()) == snapshot(game)
        play_alike([game.copy(), restored], random, 30)


def assert_world_fits(view, random):
    world = view.sample_world(random.randrange(1 << 32))
    again = world.view(view.agent)
    assert (again.key(), again.legal_actions()) == (view.key(), view.legal_actions())
    assert np.array_equal(again.observe()["observation"], view.observe()["observation"])
    assert_lawful(world)
    while world.result is None and prompt(world)[1] not in OPENING_PROMPTS:
        world.apply(lively_action(world, random))
        assert_lawful(world)
    return world


def test_a_sampled_world_fits_the_view_of_the_seat_that_decides(variant):
    for game, random in prompts(variant, "worlds", 0.3):
        world = assert_world_fits(game.view(game.agent or game.agents[0]), random)
        if random.random() < 0.05:
            assert_lawful([*prompts_of(world, random)][-1])


def test_a_sampled_world_fits_the_view_of_a_seat_that_waits(variant):
    for game, random in prompts(variant, "waiting", 0.3):
        waiting = [agent for agent in game.agents if agent != game.agent]
        if waiting:
            assert_world_fits(game.view(random.choice(waiting)), random)


def fingerprint(variant):
    """A hash of all that some games show, their sampled worlds included."""
    digest = hashlib.sha256()
    for start, random in starts(variant, "fingerprint", 3):
        for game in prompts_of(start, random):
            agent = game.agent or game.agents[0]
            digest.update(game.state().tobytes() + game.observe(agent)["observation"].tobytes())
            if random.random() < 0.1:
                digest.update(game.view(agent).sample_world(2**64 - 1).state().tobytes())
        digest.update(repr((game.log(), game.result)).encode())
    return digest.hexdigest()


@pytest.fixture(scope="module")
def interpreted_fingerprints():
    folders = [Path(pandemic_env.__file__).parents[1], *Path(__file__).parents[:2]]
    settings = {"PANDEMIC_INTERPRETED": "1", "PYTHONPATH": os.pathsep.join(map(str, folders))}
    run = subprocess.run(
        [sys.executable, __file__], env=os.environ | settings, stdout=subprocess.PIPE, check=True
    )
    return json.loads(run.stdout)


@pytest.mark.skipif(not pandemic_env.COMPILED, reason="there is no compiled build to compare with")
def test_compiled_and_interpreted_play_the_same_games(variant, interpreted_fingerprints):
    assert fingerprint(variant) == interpreted_fingerprints[variant]


if __name__ == "__main__":
    assert not pandemic_env.COMPILED
    print(json.dumps({name: fingerprint(name) for name in VARIANTS}))
