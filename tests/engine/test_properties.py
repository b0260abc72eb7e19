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
from support.board import (
    BONUS_CARDS,
    CITIES,
    COLOURS,
    LAB_ROLES,
    LAB_STRAIN_CARDS,
    MUTATION_CARDS,
    MUTATION_EVENTS,
    SEQUENCES,
    STRAIN_CARDS,
)
from support.games import ACTION_PROMPTS, OPENING_PROMPTS, TERRORIST, prompt, seen, snapshot, supply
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
    "on_the_brink": {"players": 5, "epidemics": 7},
    "on_the_brink_free_powers": {
        "players": 3,
        "expansions": ["on_the_brink"],
        "roles": ["epidemiologist", "troubleshooter", "field_operative"],
    },
    "virulent_strain": {"players": 2, "challenges": ["virulent_strain"], "event_windows": "key"},
    "mutation": {"players": 3, "challenges": ["mutation"], "reward": "shaped"},
    "bioterrorist": {"players": 3, "challenges": ["bioterrorist"], "reward": "shaped"},
    "strain_and_mutation": {
        "players": 2,
        "challenges": ["virulent_strain", "mutation"],
    },
    "strain_and_bioterrorist": {
        "players": 4,
        "challenges": ["virulent_strain", "bioterrorist"],
        "roles": ["troubleshooter", "containment_specialist", "archivist"],
    },
    "in_the_lab": {"players": 4, "roles": LAB_ROLES, "expansions": ["in_the_lab"]},
    "lab": {"players": 2, "challenges": ["lab"], "reward": "shaped"},
    "lab_and_bioterrorist": {
        "players": 4,
        "challenges": ["lab", "bioterrorist"],
        "roles": ["epidemiologist", "researcher", "local_liaison"],
    },
    "strain_and_panic": {"players": 3, "challenges": ["virulent_strain", "worldwide_panic"]},
    "solo": {"mode": "solo", "expansions": ["on_the_brink", "in_the_lab"]},
    "solo_with_everything": {
        "mode": "solo",
        "challenges": ["lab", "virulent_strain", "worldwide_panic"],
        "event_windows": "key",
    },
    "team": {"mode": "team", "goal_draft": True, "reward": "shaped"},
    "three_teams": {"mode": "team", "players": 6, "challenges": ["virulent_strain", "mutation"]},
}
# Raise it for a longer hunt: PANDEMIC_TEST_GAMES=200 pytest tests/engine/test_properties.py
GAMES = int(os.environ.get("PANDEMIC_TEST_GAMES", 8))
PURPLE_CUBES = {"mutation": 12, "bioterrorist": 12, "worldwide_panic": 24}

pytestmark = pytest.mark.parametrize("variant", VARIANTS)


def starts(variant, purpose, games=GAMES):
    """Fresh games with their sources of choices: one in four from the deal, the others late.

    Unless the variant says which, half have open hands and half private.
    """
    for number in range(games):
        random = Random(f"{variant} {purpose} {number}")
        options = {"hands": ["open", "private"][(number + number // 4) % 2]} | VARIANTS[variant]
        if number % 4:
            yield late_game(random, **options), random
        else:
            yield Game.new(seed=random.randrange(1 << 32), **options), random


def prompts(variant, purpose, share=1.0):
    """A share of the prompts of those games, and their ends. Copy a game to play on it."""
    for start, random in starts(variant, purpose):
        for game in prompts_of(start, random):
            # The rarer prompts, in the middle of a move, are kept more often.
            rare = game.result is not None or prompt(game)[1] not in {*ACTION_PROMPTS, "window"}
            if random.random() < share * (3 if rare else 1):
                yield game, random


def hands(position):
    return [*position["players"], *filter(None, [position.get("cdc")])]


def lines(position):
    return [line for line in position.get("lab", {}).get("lines", []) if line]


def player_cards(position):
    """Every Player card but the Epidemics, which leave the game when drawn."""
    seats, removed = hands(position), position.get("player_removed", [])
    held = [[*seat["hand"], seat.get("stored_event")] for seat in seats]
    # An Event played from the Contingency Planner's card is both a reminder and removed.
    face_up = [card for seat in seats for card in seat.get("reminders", [])]
    face_up += {"sequencing_breakthrough"} & set(position.get("effects", []))
    face_up = [card for card in face_up if card not in removed]
    face_up += [
        line.get(space) for line in lines(position) for space in ("characterized", "tested")
    ]
    piles = [*held, face_up, removed, position["player_deck"], position["player_discard"]]
    epidemics = {"epidemic", *STRAIN_CARDS, *LAB_STRAIN_CARDS}
    return Counter(card for pile in piles for card in pile if card and card not in epidemics)


def infection_cards(position):
    piles = [position.get(f"infection_{pile}", []) for pile in ("deck", "discard", "removed")]
    piles.append(position.get("bioterrorist", {}).get("hand", []))
    return sorted(card for pile in piles for card in pile)


def lost_cubes(position):
    return position.get("virulent_strain", {}).get("lost_cubes", 0)


def assert_cards_lawful(game, position):
    cards = player_cards(position)
    assert set(cards) >= set(CITIES)
    assert all(copies <= (2 if card in BONUS_CARDS else 1) for card, copies in cards.items())
    mutation_cards = MUTATION_CARDS * len(
        {"mutation", "worldwide_panic"} & {*game.options.challenges}
    )
    assert infection_cards(position) == sorted([*CITIES, *mutation_cards])
    effects = position.get("virulent_strain", {}).get("effects", [])
    assert all([*effects, *position["player_deck"]].count(card) <= 1 for card in STRAIN_CARDS)
    assert lost_cubes(position) <= 4 * ("unacceptable_loss" in effects)


def assert_cubes_lawful(game, position):
    purple = sum(PURPLE_CUBES.get(challenge, 0) for challenge in game.options.challenges)
    lab = position.get("lab", {"dishes": {}})
    heaps = [*lab["dishes"].values(), lab.get("loose_cubes", {})]
    heaps += [line.get("cubes", {}) for line in lines(position)]
    heaps += [seat.get("samples", {}) for seat in position["players"]]
    strain = position.get("virulent_strain", {}).get("colour")
    boxes = dict.fromkeys(COLOURS, 24) | {"purple": purple}
    supplies = seen(game, game.agents[0])["supply"]
    for (colour, box), left in zip(boxes.items(), supplies, strict=True):
        on_board = sum(cubes.get(colour, 0) for cubes in position["cubes"].values())
        samples = sum(heap.get(colour, 0) for heap in heaps)
        assert on_board + samples + left + lost_cubes(position) * (colour == strain) == box
        assert not on_board or position["diseases"].get(colour) != "eradicated"


def assert_terrorist_lawful(game, position):
    him = position["bioterrorist"]
    out = position["diseases"].get("purple") == "eradicated"
    assert (him["city"] is None) == (him["captured"] or out)
    assert him["city"] in (him["suspects"] or [None])
    assert not (out and game.agent == TERRORIST)
    assert len(him["hand"]) <= 7 + (prompt(game) == (TERRORIST, "bioterrorist_hand_limit"))
    met = him["city"] in [seat["city"] for seat in position["players"]]
    assert seen(game, game.agents[0])["spotted"][0] == met


def assert_lab_lawful(position):
    lab = position["lab"]
    cards = [*lab["sequence_deck"], *lab["sequence_discard"], lab.get("drawn")]
    cards += [line["sequence"] for line in lines(position)]
    assert sorted(filter(None, cards)) == sorted(SEQUENCES)
    characterized = [line for line in lines(position) if "colour" in line]
    assert len({line["colour"] for line in characterized}) == len(characterized)
    for line in characterized:
        vials, spots = SEQUENCES[line["sequence"]]
        assert line["colour"] in set(vials) - set(position["diseases"])
        assert sum([*line["cubes"].values(), *line["open_spots"].values()]) == sum(spots.values())


def assert_teams_lawful(game, position):
    markers = Counter(award for team in position["teams"] for award in team["awards"])
    assert set(markers.values()) <= {1}
    assert markers["purple_eradication"] + markers["last_purple_cube"] <= 1
    goals = [team["goal"] for team in position["teams"] if team["goal"]]
    assert len(set(goals)) == len(goals)
    if game.result and game.result.sides:
        scores = game.result.scores
        assert set(game.result.sides) == {t for t in scores if scores[t] == max(scores.values())}


def assert_won_just_when_the_rules_say(game, position):
    cured = set(position["diseases"])
    purple = any("purple" in cubes for cubes in position["cubes"].values())
    if game.result and game.result.reason in ("cards", "contained") and "lab" in position:
        cured |= set(position["lab"].get("never_appeared", []))
    won = cured >= set(COLOURS) and ("purple" in cured or not purple)
    if "teams" in position:
        gone = {colour for colour, state in position["diseases"].items() if state == "eradicated"}
        won |= len(gone) >= 4 or (len(gone - {"purple"}) == 3 and not purple)
    sides = game.result.sides if game.result else ()
    assert bool(set(sides) - {"bioterrorist"}) == won
    if game.result and "bioterrorist" in position:
        ran_out = game.result.reason == "cubes" and supply(game, "purple") == 0
        assert ("bioterrorist" in sides) == (purple and not won) or ran_out


def assert_lawful(game):
    """Check what the components and the limits allow in any one state."""
    position = game.position()
    assert_cards_lawful(game, position)
    assert_cubes_lawful(game, position)
    assert_won_just_when_the_rules_say(game, position)
    if "bioterrorist" in position and position["phase"] != "set_up":
        assert_terrorist_lawful(game, position)
    if "lab" in position:
        assert_lab_lawful(position)
    if "teams" in position:
        assert_teams_lawful(game, position)
    assert len(position["stations"]) <= 6
    assert bool(game.legal_actions()) == (game.result is None)
    if game.agent and prompt(game)[1] == "action":
        assert position["actions_left"] > 0
        assert len(lines(position)) <= len(position["stations"])
        for seat in hands(position):
            assert len(seat["hand"]) <= (8 if seat.get("role") == "archivist" else 7)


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
        dealt, removed, losses = player_cards(start.position()), 0, [0]
        for game in prompts_of(start, random):
            assert_lawful(game)
            position = game.position()
            # A Mutation Event is in no pile between its draw and its effect.
            pending = game.result or prompt(game)[1] == "mutation_events"
            cards = player_cards(position)
            assert {*(cards - dealt), *(dealt - cards)} <= set(MUTATION_EVENTS if pending else [])
            removed = len(position.get("infection_removed", []))
            losses.append(lost_cubes(position))
        assert losses == sorted(losses)
        assert len(set(losses)) <= 2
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
        if game.result is None and prompt(game)[1] in ACTION_PROMPTS:
            restored = Game.from_position(position, **game.options.as_dict())
            assert restored.position() == position
            assert restored.legal_actions() == game.legal_actions()
            assert np.array_equal(restored.state(), game.state())
            for agent in game.agents:
                assert restored.view(agent).key() == game.view(agent).key()
        else:
            with pytest.raises(PositionError, match="phase"):
                Game.from_position(position, **game.options.as_dict())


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
