"""What must hold of named variants, in seeded games. `test_sweep.py` covers every combination."""

import copy
import json
import os
from random import Random

import pytest

import pandemic_env
from pandemic_env import Game, PositionError
from pandemic_env.board.audit.playout import Playout
from support.board import EMERGENCY_BOX_EVENTS, LAB_ROLES
from support.fingerprints import fingerprint, needs_build, run_interpreted
from support.games import ACTION_PROMPTS, prompt, snapshot
from support.playouts import late_game, lively_action, prompts_of
from sweeping.round_trips import ROUND_TRIPS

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
    "state_of_emergency": {
        "players": 4,
        "roles": ["first_responder", "gene_splicer", "pharmacist", "contingency_planner"],
        "events": EMERGENCY_BOX_EVENTS,
        "challenges": ["quarantines"],
    },
    "quarantines_and_hinterlands": {
        "players": 3,
        "challenges": ["quarantines", "hinterlands"],
        "roles": ["colonel", "veterinarian", "dispatcher"],
    },
    "hinterlands_and_bioterrorist": {"players": 3, "challenges": ["hinterlands", "bioterrorist"]},
    "emergency_events": {"players": 2, "challenges": ["emergency_events", "mutation"]},
    "superbug": {
        "players": 2,
        "challenges": ["superbug"],
        "roles": ["medic", "pharmacist"],
        "reward": "shaped",
    },
    "solo_superbug": {"mode": "solo", "challenges": ["superbug", "lab", "emergency_events"]},
    "team_superbug": {"mode": "team", "challenges": ["superbug", "virulent_strain", "hinterlands"]},
}
# Raise it for a longer hunt: PANDEMIC_TEST_GAMES=200 pytest tests/board/test_properties.py
GAMES = int(os.environ.get("PANDEMIC_TEST_GAMES", 8))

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


def prompts(variant, purpose, share):
    """A share of the prompts of those games, and their ends, played under the invariants."""
    for game, random in starts(variant, purpose):
        playout = Playout(game)
        while game.agent is not None:
            # The rarer prompts, in the middle of a move, are kept more often.
            rare = prompt(game)[1] not in {*ACTION_PROMPTS, "window"}
            if random.random() < share * (3 if rare else 1):
                yield game, random
            playout.step(lively_action(game, random))
        yield game, random


@pytest.mark.parametrize("check", ROUND_TRIPS, ids=lambda check: check.__name__)
def test_the_round_trips_hold_at_any_prompt(variant, check):
    for game, random in prompts(variant, check.__name__, 0.1):
        check(game, random)


@pytest.mark.parametrize("pick", [min, max])
def test_a_game_ends_under_a_stubborn_policy(variant, pick):
    for game, _ in starts(variant, "stubborn"):
        playout = Playout(game)
        while game.legal_actions():
            playout.step(pick(game.legal_actions()))
        assert game.result is not None


def test_a_deep_copy_and_a_replay_go_on_as_the_game_does(variant):
    for game, random in prompts(variant, "copies", 0.01):
        twins, seed = [copy.deepcopy(game), game.replay().final_game()], random.random()
        ends = [[*prompts_of(twin, Random(seed))][-1] for twin in twins]
        assert len({repr((snapshot(end), end.result, end.log())) for end in ends}) == 1


def test_a_position_of_any_but_an_action_prompt_is_refused(variant):
    for game, _ in prompts(variant, "positions", 0.05):
        if game.result or prompt(game)[1] not in ACTION_PROMPTS:
            with pytest.raises(PositionError, match="phase"):
                Game.start(game.options, 0, game.position())


def fingerprints(variant):
    games = starts(variant, "fingerprint", 2)
    return [fingerprint(prompts_of(game, random), random) for game, random in games]


@pytest.fixture(scope="module")
def interpreted_fingerprints():
    return run_interpreted(__file__)


@needs_build
def test_compiled_and_interpreted_play_the_same_games(variant, interpreted_fingerprints):
    assert fingerprints(variant) == interpreted_fingerprints[variant]


if __name__ == "__main__":
    assert not pandemic_env.COMPILED
    print(json.dumps({name: fingerprints(name) for name in VARIANTS}))
