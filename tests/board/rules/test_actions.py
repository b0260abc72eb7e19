"""The turn, and the actions that move pawns, build and treat."""

import pytest

from support.board import BLUE
from support.games import (
    actions_left,
    assert_refused,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    game_at,
    hand,
    pile,
    play,
    player,
    prompt,
)

SIX_STATIONS = ["atlanta", "lima", "cairo", "tokyo", "delhi", "lagos"]


def test_a_turn_is_four_actions_then_two_cards_then_infections():
    game = game_at(player_deck=["lima", "cairo", "delhi"], infection_deck=["paris", "essen"])
    play(game, "drive chicago", "drive atlanta", "drive chicago")
    assert (actions_left(game), hand(game), game.turns) == (1, set(), 1)
    play(game, "drive montreal")
    assert hand(game) == {"lima", "cairo"}
    assert game.position()["cubes"] == cubes_of("blue", paris=1, essen=1)
    assert (prompt(game), actions_left(game), game.turns) == (("player_1", "action"), 4, 2)


def test_passing_gives_up_the_actions_that_are_left():
    game = play(game_at(), "drive chicago", "pass")
    assert (game.agent, len(hand(game))) == ("player_1", 2)
    assert actions_left(play(game, "pass")) == 4


def test_turns_go_round_the_table():
    game = game_at(player(), player(), player(), turn=1)
    play(game, "player_1: pass", "player_2: pass", "player_0: pass", "player_1: pass")
    assert game.turns == 5


def test_with_no_card_and_no_cube_a_player_can_only_drive_or_pass():
    assert choices(game_at()) == {"pass", "drive chicago", "drive washington", "drive miami"}


def test_drive_goes_to_a_linked_city_and_wraps_round_the_board():
    game = play(game_at(player(city="san_francisco")), "drive tokyo")
    assert (city_of(game), actions_left(game)) == ("tokyo", 3)
    assert_refused(game, "drive beijing", "a link")
    assert_refused(game, "drive tokyo")


def test_direct_flight_spends_the_card_of_the_destination():
    game = game_at(player(hand=["atlanta", "lima", "paris"]))
    assert choices(game, "direct") == {"direct lima", "direct paris"}
    play(game, "direct lima")
    assert (city_of(game), hand(game), actions_left(game)) == ("lima", {"atlanta", "paris"}, 3)
    assert pile(game, "player_discard") == {"lima"}


def test_charter_flight_spends_the_card_of_the_city_left():
    game = game_at(player(hand=["atlanta", "lima"]))
    assert_refused(game, "charter atlanta")
    play(game, "charter cairo")
    assert (city_of(game), hand(game), actions_left(game)) == ("cairo", {"lima"}, 3)
    assert pile(game, "player_discard") == {"atlanta"}
    assert_refused(game, "charter lima")


def test_shuttle_flight_needs_a_station_at_both_ends():
    game = game_at(stations=["atlanta", "lima", "cairo"])
    assert choices(game, "shuttle") == {"shuttle lima", "shuttle cairo"}
    play(game, "shuttle lima")
    assert (city_of(game), actions_left(game)) == ("lima", 3)
    assert choices(play(game, "drive bogota"), "shuttle") == set()


def test_no_flight_is_paid_from_another_players_hand():
    game = game_at(player(city="paris"), player(city="paris", hand=["paris", "lima"]))
    for move in ["direct lima", "charter lima", "build"]:
        assert_refused(game, move)


def test_building_spends_the_card_of_the_city():
    game = play(game_at(player(city="paris", hand=["paris", "essen"])), "build")
    assert pile(game, "stations") == {"atlanta", "paris"}
    assert (hand(game), pile(game, "player_discard")) == ({"essen"}, {"paris"})
    assert actions_left(game) == 3


def test_a_city_holds_one_station():
    assert_refused(game_at(player(hand=["atlanta"])), "build", "no station there")


def test_the_sixth_station_comes_from_the_supply():
    game = game_at(player(city="paris", hand=["paris"]), stations=SIX_STATIONS[:5])
    assert_refused(game, "build lima")
    assert len(pile(play(game, "build"), "stations")) == 6


@pytest.mark.parametrize("moved", SIX_STATIONS)
def test_with_six_stations_out_building_moves_any_one(moved):
    game = game_at(player(city="paris", hand=["paris"]), stations=SIX_STATIONS)
    assert_refused(game, "build", "unfinished")
    play(game, f"build {moved}")
    assert pile(game, "stations") == {*SIX_STATIONS, "paris"} - {moved}
    assert (hand(game), actions_left(game)) == (set(), 3)


def test_treating_removes_one_cube_of_any_colour_in_the_city():
    game = game_at(cubes={"atlanta": {"blue": 3, "yellow": 1}, "chicago": {"red": 1}})
    assert choices(game, "treat") == {"treat blue", "treat yellow"}
    play(game, "treat blue", "treat yellow")
    assert (game.position()["cubes"]["atlanta"], actions_left(game)) == ({"blue": 2}, 2)
    assert_refused(game, "treat yellow")


def test_treating_a_cured_disease_clears_the_city_of_that_colour_alone():
    board = {"atlanta": {"blue": 3, "red": 2}, "paris": {"blue": 1}}
    game = play(game_at(cubes=board, diseases={"blue": "cured", "red": "cured"}), "treat blue")
    assert game.position()["cubes"] == {"atlanta": {"red": 2}, "paris": {"blue": 1}}
    assert (diseases(game)["blue"], actions_left(game)) == ("cured", 3)


def test_clearing_an_uncured_disease_does_not_stop_it_coming_back():
    game = game_at(cubes=cubes_of("blue", atlanta=1), infection_deck=["paris"])
    play(game, "treat blue", "pass")
    assert (diseases(game), cubes(game, "blue")) == ({}, {"paris": 1})


@pytest.mark.parametrize("move", ["retrieve airlift", "dispatch player_1 drive lima"])
def test_a_roles_action_is_not_open_to_others(move):
    scientist = player("scientist", hand=BLUE[1:3])
    game = game_at(scientist, player("medic", "santiago"), player_discard=["airlift"])
    assert_refused(game, move)
    assert_refused(game, "operations_flight lima chicago")
