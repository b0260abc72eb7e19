import json
from itertools import combinations

import pytest

from pandemic_env import Game, OptionError, PositionError
from support.board import (
    BASE_EVENTS,
    BASE_ROLES,
    CITIES,
    COLOURS,
    LAB_EVENTS,
    LAB_ROLES,
    RED,
    WILD_CARD,
)
from support.games import (
    cdcs_turn,
    cubes_of,
    game_at,
    lab,
    lab_at,
    line,
    player,
    snapshot,
    supply,
    teams_at,
)

PURPLE = {"mutation", "worldwide_panic", "bioterrorist"}
CHALLENGES = ["virulent_strain", "lab", *sorted(PURPLE)]
BARRED = {"coop": set(), "solo": {"bioterrorist"}, "team": {"bioterrorist", "lab"}}


@pytest.mark.parametrize("mode", BARRED)
def test_every_legal_mix_starts_and_every_other_is_refused_with_a_reason(mode):
    for mix in (set(c) for size in range(6) for c in combinations(CHALLENGES, size)):
        if len(mix & PURPLE) > 1 or mix & BARRED[mode]:
            with pytest.raises(OptionError, match=r"\w+ can't be combined with \w+: \w+"):
                Game.new(seed=0, mode=mode, challenges=sorted(mix))
        else:
            assert Game.new(seed=0, mode=mode, challenges=sorted(mix)).legal_actions()


@pytest.mark.parametrize(
    ("preset", "options", "cause"),
    [
        ("team", {"players": 5}, "4 or 6"),
        ("team", {"players": 2}, "4 or 6"),
        ("solo", {"players": 2}, "solo game takes 1"),
        ("standard", {"players": 1}, "2 to 5"),
        ("standard", {"goal_draft": True}, "only the team game"),
        ("team", {"players": 6, "expansions": []}, "9 roles"),
        ("lab", {"players": 2, "roles": ["medic", "field_operative"]}, "field_operative"),
        ("solo", {"roles": ["local_liaison"]}, "local_liaison"),
        ("solo", {"roles": ["cdc"]}, "cdc"),
        ("solo", {"events": ["special_orders"]}, "special_orders"),
    ],
)
def test_an_option_that_the_mode_forbids_is_refused(preset, options, cause):
    with pytest.raises(OptionError, match=cause):
        Game.new(preset, **options)


def test_the_box_adds_its_roles_and_events_with_two_events_a_player():
    roles, events = set(), set()
    for seed in range(25):
        position = Game.new(seed=seed, players=3, expansions=["in_the_lab"]).position()
        held = [card for seat in position["players"] for card in seat["hand"]]
        dealt = {*held, *position["player_deck"]} - {*CITIES, "epidemic"}
        assert len(dealt) == 6
        roles, events = roles | {seat["role"] for seat in position["players"]}, events | dealt
    assert (roles, events) == ({*BASE_ROLES, *LAB_ROLES}, {*BASE_EVENTS, *LAB_EVENTS})


def test_the_lab_key_places_cubes_and_cards():
    board = {"sequence_deck": ["sequence_3"], "sequence_discard": ["sequence_2"]}
    game = lab_at(
        lines=[None, line(5, "blue", "paris", yellow=2)],
        dishes={"Sample 2": {"Yellow": 3}},
        lab=board,
    )
    assert lab(game)["lines"][1]["open_spots"] == {"blue": 3, "yellow": 1}
    assert (lab(game)["sequence_deck"][0], len(lab(game)["sequence_deck"])) == ("sequence_3", 12)
    assert (supply(game, "yellow"), "paris" in game.position()["player_deck"]) == (19, False)


def test_left_out_the_lab_is_as_set_up():
    board = lab(game_at(challenges=["lab"]))
    assert (board["dishes"], set(board["lines"][0]), board["lines"][1]) == ({}, {"sequence"}, None)


def test_left_out_the_marker_is_on_the_team_games_first_space():
    assert teams_at().position()["infection_marker"] == 2
    assert teams_at(infection_marker=0).position()["infection_marker"] == 0


@pytest.mark.parametrize(
    "game",
    [
        lambda: lab_at(
            lines=[line(5, "blue", "paris", "essen", yellow=2)], lab={"never_appeared": ["red"]}
        ),
        lambda: cdcs_turn(
            ["paris"], cdc={"retired_roles": ["medic"], "reminders": ["improved_sanitation"]}
        ),
        lambda: teams_at(
            player(hand=[WILD_CARD] * 2),
            player(),
            player(refused=["move_by_team_0"]),
            goal_draft=True,
            teams=[
                {"station": "lima", "goal": "goal_3", "other_goal": "goal_1"},
                {"awards": ["first_cure"]},
            ],
        ),
    ],
    ids=["lab", "solo", "team"],
)
def test_the_new_keys_go_through_json_and_back(game):
    original = game()
    position = json.loads(json.dumps(original.position()))
    assert snapshot(Game.from_position(position, **original.options.as_dict())) == snapshot(
        original
    )


def in_lab(*lines, **keys):
    return {"challenges": ["lab"], "lab": {"lines": list(lines), **keys.pop("lab", {})}, **keys}


def in_teams(*teams):
    return {"mode": "team", "teams": list(teams)}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"lab": {"dishes": {}}}, "lab challenge, which is off"),
        ({"cdc": {"hand": []}}, "solo mode, which is off"),
        ({"teams": []}, "team mode, which is off"),
        ({"player_deck": [WILD_CARD]}, "team mode, which is off"),
        (in_lab(lab={"dishes": {"centrifuje": {}}}), "did you mean 'centrifuge'"),
        (in_lab(lab={"dishes": {"growth": {"purple": 1}}}), "purple"),
        (
            in_lab(lab={"dishes": {"growth": {"red": 23}}}, cubes=cubes_of("red", osaka=2)),
            "1 more red",
        ),
        (in_lab(line(15)), "sequence_15"),
        (in_lab(line(1), line(2), line(3)), "lines"),
        (in_lab(line(1), lab={"sequence_deck": ["sequence_1"]}), "sequence_1"),
        (in_lab(line(1, "red", "tokyo")), "no red vial"),
        (in_lab(line(1, blue=1)), "no colour"),
        (in_lab(line(1, "blue")), "characterized"),
        (in_lab(line(1, "blue", "tokyo")), "tokyo"),
        (in_lab(line(1, "blue", "paris", "tokyo", blue=1)), "tokyo"),
        (in_lab(line(1, "blue", "paris", blue=5)), "don't fit"),
        (in_lab(line(1, "blue", "paris"), line(5, "blue", "essen")), "blue"),
        (in_lab(line(1, "blue", "paris"), player_discard=["paris"]), "paris"),
        (in_lab(line(1, "blue", "paris"), diseases={"blue": "cured"}), "cured"),
        (in_lab(lab={"never_appeared": ["red"]}, cubes=cubes_of("red", osaka=1)), "has appeared"),
        ({"mode": "solo", "cdc": {"hand": RED[:8]}}, "hand limit"),
        ({"mode": "solo", "cdc": {"hand": ["special_orders"]}}, "special_orders"),
        (in_teams({}), "1 of the 2 teams"),
        (in_teams({"goal": "goal_1"}, {"goal": "goal_1"}), "goal_1"),
        (in_teams({"awards": ["red_cure"]}, {"awards": ["red_cure"]}), "red_cure"),
        (in_teams({"awards": ["frist_cure"]}, {}), "did you mean 'first_cure'"),
        (in_teams({"station": "lima"}, {"station": "lima"}), "lima"),
        ({"mode": "team", "player_deck": [WILD_CARD] * 3}, "only 2"),
        ({"mode": "team", "diseases": dict.fromkeys(COLOURS[:3], "eradicated")}, "already won"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_position_is_refused_with_its_cause(keys, cause):
    with pytest.raises(PositionError, match=cause):
        game_at(**keys)
