"""The keys that On the Brink adds to a position."""

import pytest

from pandemic_env import Game, PositionError
from support.board import BLUE, COLOURS, RED, cities_except
from support.games import (
    assert_refused,
    choices,
    cubes_of,
    game_at,
    hand,
    play,
    player,
    prompt,
    samples,
    supply,
    terrorist,
)

STRAIN = {"challenges": ["virulent_strain"]}
MUTATION = {"challenges": ["mutation"]}
HIM = {"challenges": ["bioterrorist"]}
HIS_TURN = HIM | {"phase": "bioterrorist"}


def test_the_strains_keys_come_back_as_given():
    given = {
        "colour": "blue",
        "effects": ["government_interference", "unacceptable_loss"],
        "lost_cubes": 3,
        "treated": {"blue": ["atlanta"]},
    }
    game = game_at(virulent_strain=given, cubes=cubes_of("blue", atlanta=1), **STRAIN)
    assert (game.position()["virulent_strain"], supply(game, "blue")) == (given, 20)
    assert choices(game, "drive")


def test_names_may_be_typed_as_printed():
    game = game_at(
        player("Field Operative", hand=["Re-Examined Research"], samples={"Purple": 1}),
        virulent_strain={"colour": "Blue", "effects": ["Slippery Slope"]},
        player_deck=["The Mutation Threatens!"],
        challenges=["Virulent Strain", "Mutation"],
    )
    assert (hand(game), samples(game)) == ({"re_examined_research"}, {"purple": 1})
    assert game.position()["player_deck"][0] == "the_mutation_threatens"


def test_mutation_cards_and_events_named_nowhere_are_out_of_play():
    assert "mutation" not in str(game_at(**MUTATION).position())


def test_the_pawns_and_the_bioterrorist_set_the_number_of_players():
    game = game_at(bioterrorist={"city": "cairo", "hand": ["seoul"]}, **HIM)
    assert (game.options.players, game.agent) == (3, "player_0")
    assert (terrorist(game)["city"], terrorist(game)["hand"]) == ("cairo", ["seoul"])
    assert "seoul" not in game.position()["infection_deck"]
    assert terrorist(game)["suspects"] == cities_except("atlanta", "santiago")


def test_left_out_he_hides_at_random_among_the_suspects_with_no_cards():
    keys = HIM | {"bioterrorist": {"suspects": ["atlanta", "lima", "cairo"]}}
    found = [terrorist(game_at(seed=seed, **keys)) for seed in range(20)]
    assert {(him["city"], *him["hand"]) for him in found} == {("lima",), ("cairo",)}


def test_his_turn_resumes_with_what_he_has_spent():
    him = {"city": "cairo", "actions": 1, "drives": 1}
    game = game_at(bioterrorist=him, used=["infect_locally"], **HIS_TURN)
    assert_refused(game, "infect_locally")
    assert prompt(play(game, "draw")) == ("player_1", "action")


def test_spent_powers_stay_spent():
    game = game_at(player("archivist"), player_discard=["atlanta"], used=["archive"])
    assert_refused(game, "archive")


def test_a_position_after_new_assignment_is_restored_under_the_roles_first_dealt():
    roles = ["medic", "scientist"]
    game = game_at(player("medic", hand=["new_assignment"]), player("scientist"), roles=roles)
    position = play(game, "event new_assignment player_0 researcher").position()
    assert Game.from_position(position, roles=roles).position() == position


def test_a_position_cannot_start_at_his_choice_of_city():
    with pytest.raises(PositionError, match="phase"):
        Game.from_position(Game.new("bioterrorist", seed=0).position(), "bioterrorist")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"virulent_strain": {"colour": "blue"}}, "virulent_strain challenge"),
        ({"player_deck": ["rate_effect"]}, "virulent_strain challenge"),
        ({"player_deck": ["the_mutation_spreads"]}, "mutation challenge"),
        ({"player_discard": ["the_mutation_spreads"]}, "mutation challenge"),
        (HIM | {"infection_discard": ["mutation"]}, "mutation challenge"),
        (MUTATION | {"bioterrorist": {"city": "cairo"}}, "bioterrorist challenge"),
        ({"phase": "bioterrorist"}, "bioterrorist challenge"),
        (STRAIN | {"cubes": {"paris": {"purple": 1}}}, "purple needs a challenge"),
        ({"diseases": {"purple": "cured"}}, "purple needs a challenge"),
        (STRAIN | {"virulent_strain": {"colour": "purple"}}, "purple"),
        (STRAIN | {"virulent_strain": {"effects": ["rate_effect"]}}, "needs its colour"),
        (STRAIN | {"virulent_strain": {"coluor": "blue"}}, "did you mean 'colour'"),
        (
            STRAIN | {"virulent_strain": {"colour": "red", "effects": ["rate_efect"]}},
            "'rate_effect'",
        ),
        (STRAIN | {"virulent_strain": {"colour": "red", "lost_cubes": 5}}, "lost_cubes"),
        (STRAIN | {"player_deck": ["rate_effect", "rate_effect"]}, "rate_effect"),
        (
            STRAIN
            | {
                "player_deck": ["rate_effect"],
                "virulent_strain": {"colour": "red", "effects": ["rate_effect"]},
            },
            "rate_effect",
        ),
        (
            STRAIN
            | {
                "cubes": cubes_of("red", **dict.fromkeys(RED, 2)),
                "virulent_strain": {"colour": "red", "lost_cubes": 1},
            },
            "more red cubes",
        ),
        (MUTATION | {"cubes": cubes_of("purple", **dict.fromkeys(BLUE[:5], 3))}, "more purple"),
        (MUTATION | {"infection_discard": ["mutation"] * 3}, "only 2 Mutation cards"),
        (MUTATION | {"infection_removed": ["mutation"]}, "infection_removed"),
        (MUTATION | {"player_deck": ["the_mutation_spreads"] * 2}, "the_mutation_spreads"),
        (MUTATION | {"diseases": dict.fromkeys(COLOURS, "eradicated")}, "already won"),
        (HIM | {"bioterrorist": {"city": "kairo"}}, "did you mean 'cairo'"),
        (HIM | {"bioterrorist": {"hand": BLUE[:8]}}, "hand"),
        (HIM | {"bioterrorist": {"hand": ["lima", "lima"]}}, "lima"),
        (HIM | {"bioterrorist": {"hand": ["lima"]}, "infection_discard": ["lima"]}, "lima"),
        (HIM | {"bioterrorist": {"city": "lima", "captured": True}}, "captured"),
        (HIM | {"bioterrorist": {"city": "lima", "suspects": ["cairo"]}}, "leave out his city"),
        (HIM | {"bioterrorist": {"suspects": ["atlanta"]}}, "nowhere to hide"),
        (HIM | {"bioterrorist": {"actions": 1}}, "phase"),
        (HIS_TURN | {"bioterrorist": {"actions": 3}}, "actions"),
        (HIS_TURN | {"bioterrorist": {"actions": 2, "drives": 2}}, "over 3 moves"),
        (HIS_TURN | {"bioterrorist": {"captured": True, "drives": 1}}, "captured"),
        (HIS_TURN | {"bioterrorist": {"city": "lima", "trail": [["lima"]]}}, "trail"),
        (HIS_TURN | {"bioterrorist": {"city": "lima", "trail": [["cairo"]] * 4}}, "trail"),
        (HIS_TURN | {"diseases": {"purple": "eradicated"}}, "eradicated"),
        ({"effects": ["borrowed_time"]}, "borrowed_time"),
        ({"effects": ["special_orders"]}, "special_orders"),
        ({"special_orders": [0]}, "special_orders"),
        ({"special_orders": [2]}, "special_orders"),
        (
            {"effects": ["commercial_travel_ban"], "player_discard": ["commercial_travel_ban"]},
            "commercial_travel_ban",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_key_is_refused_with_its_cause(keys, cause):
    with pytest.raises(PositionError, match=cause):
        game_at(**keys)


@pytest.mark.parametrize(
    ("seat", "cause"),
    [
        (player("medic", samples={"blue": 1}), "not the Field Operative"),
        (player("field_operative", samples={"purple": 13}), "more purple cubes"),
        (player("field_operative", samples={"blue": -1}), "samples"),
        (player("archivist", hand=BLUE[:9]), "hand limit of 8"),
        (player("generalist", hand=BLUE[:8]), "hand limit of 7"),
        (player(reminders=["airlift"]), "reminder"),
        (player(hand=["the_mutation_spreads"]), "the_mutation_spreads"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_player_is_refused_with_its_cause(seat, cause):
    with pytest.raises(PositionError, match=cause):
        game_at(seat, **MUTATION)
