import json
from itertools import combinations

import pytest

from pandemic_env import Game, OptionError
from pandemic_env.board.options import CHALLENGES, MODES, PRESETS, legal_combinations, resolve


def test_the_default_is_the_exact_standard_game_for_four():
    options = Game.new(seed=0).options
    assert (options.players, options.epidemics, options.mode) == (4, 5, "coop")
    assert (options.hands, options.event_windows, options.reward) == ("open", "all", "outcome")
    assert options.agents == ("player_0", "player_1", "player_2", "player_3")
    assert (options.sides, options.illegal_action) == (("players",), "raise")


def test_an_option_replaces_the_presets_value():
    assert resolve("heroic", epidemics=4) == resolve("introductory")
    assert resolve("heroic", players=2).epidemics == 6


def test_names_may_be_typed_as_people_write_them():
    typed = resolve("Heroic", Players=2, roles=["Medic", "Operations Expert"], hands="PRIVATE")
    assert typed == resolve(
        "heroic", players=2, roles=["medic", "operations_expert"], hands="private"
    )
    assert resolve(events="One Quiet Night").events == ("one_quiet_night",)


def test_the_order_of_events_is_no_part_of_the_options():
    assert resolve(events=["forecast", "airlift"]) == resolve(events=["airlift", "forecast"])


@pytest.mark.parametrize("preset", PRESETS)
def test_resolved_options_go_through_json_and_back(preset):
    options = resolve(preset)
    assert resolve(**json.loads(json.dumps(options.as_dict()))) == options


def is_legal(mode, challenges):
    """The rulebooks' bars, entered apart from the engine's table."""
    if len(challenges & {"mutation", "worldwide_panic", "bioterrorist", "superbug"}) > 1:
        return False
    if "bioterrorist" in challenges and (mode != "coop" or "quarantines" in challenges):
        return False
    return not (mode == "team" and "lab" in challenges)


@pytest.mark.parametrize("mode", MODES)
def test_just_the_combinations_that_the_rules_allow_are_accepted_and_listed(mode):
    accepted = set()
    for size in range(len(CHALLENGES) + 1):
        for challenges in combinations(CHALLENGES, size):
            if is_legal(mode, set(challenges)):
                accepted.add((mode, resolve(mode=mode, challenges=challenges).challenges))
            else:
                with pytest.raises(OptionError, match=r"can't be combined with \w+: \w"):
                    resolve(mode=mode, challenges=challenges)
    assert accepted == {listed for listed in legal_combinations() if listed[0] == mode}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"preset": "standrad"}, "did you mean 'standard'"),
        ({"preset": 4}, "preset"),
        ({"player": 2}, "did you mean 'players'"),
        ({"players": 2, "Players": 3}, "twice"),
        ({"players": 0}, "players"),
        ({"players": 9}, "players"),
        ({"players": 2.5}, "players"),
        ({"players": True}, "players"),
        ({"players": "many"}, "players"),
        ({"epidemics": 3}, "epidemics"),
        ({"epidemics": 8}, "epidemics"),
        ({"epidemics": 3, "mode": "team"}, "3 with a challenge"),
        ({"epidemics": 3, "mode": "solo", "challenges": ["mutation"]}, "except in solo"),
        ({"epidemics": 2, "challenges": ["mutation"]}, "epidemics"),
        ({"hands": "privat"}, "did you mean 'private'"),
        ({"hands": False}, "hands"),
        ({"event_windows": "some"}, "all, key"),
        ({"reward": "shaping"}, "did you mean 'shaped'"),
        ({"illegal_action": "ignore"}, "illegal_action"),
        ({"render_mode": "svg"}, "render_mode"),
        ({"mode": "versus"}, "mode"),
        ({"challenges": ["zombies"]}, "zombies"),
        ({"expansions": ["legacy"]}, "legacy"),
        ({"players": 2, "roles": ["medic"]}, "roles"),
        ({"players": 2, "roles": ["medic", "Medic"]}, "twice"),
        ({"players": 2, "roles": ["medic", "sceintist"]}, "did you mean 'scientist'"),
        ({"events": ["air_lift"]}, "did you mean 'airlift'"),
        ({"events": ["airlift", "airlift"]}, "twice"),
        ({"events": 2}, "events"),
        ({"players": 2, "roles": ["colonel", "medic"]}, "only with quarantines"),
        ({"players": 2, "roles": ["veterinarian", "medic"]}, "only with hinterlands"),
        ({"events": ["local_initiative"]}, "only with quarantines"),
        ({"mode": "solo", "events": ["emergency_conference"]}, "not used in the solo game"),
    ],
    ids=str,
)
def test_a_bad_option_is_refused_with_its_cause(options, cause):
    with pytest.raises(OptionError, match=cause) as refusal:
        Game.new(**options)
    assert isinstance(refusal.value, ValueError)
    assert "\n" not in str(refusal.value)
