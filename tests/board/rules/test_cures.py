"""Discover a Cure, and eradication."""

import pytest

from support.board import BLUE, CITIES_OF, RED, YELLOW
from support.games import (
    actions_left,
    assert_refused,
    cubes,
    cubes_of,
    diseases,
    game_at,
    hand,
    outbreaks,
    pile,
    play,
    player,
)


@pytest.mark.parametrize("colour", CITIES_OF)
def test_five_cards_of_a_colour_cure_it_at_a_station_of_any_colour(colour):
    five = CITIES_OF[colour][-5:]
    game = game_at(player(hand=five), cubes={"lima": {colour: 2}})
    play(game, f"cure {colour}")
    assert (diseases(game), cubes(game, colour)) == ({colour: "cured"}, {"lima": 2})
    assert (hand(game), pile(game, "player_discard"), actions_left(game)) == (set(), set(five), 3)


def test_a_cure_needs_a_station():
    assert_refused(game_at(player(city="paris", hand=BLUE[:5])), "cure blue", "research station")


def test_four_cards_are_too_few_whatever_else_is_held():
    game = game_at(player(hand=[*BLUE[:4], "lima", "airlift"]), player(hand=BLUE[4:9]))
    assert_refused(game, "cure blue")


@pytest.mark.parametrize("status", ["cured", "eradicated"])
def test_a_disease_is_cured_once(status):
    assert_refused(game_at(player(hand=RED[:5]), diseases={"red": status}), "cure red")


def test_the_player_picks_which_five_cards_to_spend_and_keeps_the_rest():
    game = game_at(player(hand=BLUE[:7]))
    assert_refused(game, "cure blue", "unfinished")
    assert_refused(game, f"cure blue {' '.join(BLUE[:6])}", "to spare")
    play(game, "cure blue montreal essen atlanta milan london")
    assert hand(game) == {"chicago", "madrid"}


def test_a_cure_takes_no_card_twice_and_none_of_another_colour():
    game = game_at(player(hand=[*BLUE[:6], "lima"]))
    assert_refused(game, "cure blue atlanta chicago essen london london")
    assert_refused(game, "cure blue atlanta chicago essen london lima")


def test_a_cured_disease_still_spreads_and_breaks_out():
    board = cubes_of("yellow", santiago=3)
    game = game_at(cubes=board, diseases={"yellow": "cured"}, infection_deck=["santiago", "lagos"])
    play(game, "pass")
    assert (cubes(game, "yellow"), outbreaks(game)) == ({"santiago": 3, "lima": 1, "lagos": 1}, 1)


def test_curing_a_disease_with_no_cubes_eradicates_it_at_once():
    assert diseases(play(game_at(player(hand=RED[:5])), "cure red")) == {"red": "eradicated"}


def test_treating_the_last_cube_of_a_cured_disease_eradicates_it():
    game = game_at(cubes=cubes_of("blue", atlanta=2, chicago=1), diseases={"blue": "cured"})
    assert diseases(play(game, "treat blue")) == {"blue": "cured"}
    assert diseases(play(game, "drive chicago", "treat blue")) == {"blue": "eradicated"}


def test_an_eradicated_disease_places_nothing_but_its_cards_still_count():
    game = game_at(diseases={"blue": "eradicated"}, infection_deck=["paris", "lagos", "cairo"])
    play(game, "pass")
    assert game.position()["cubes"] == {"lagos": {"yellow": 1}}
    assert pile(game, "infection_discard") == {"paris", "lagos"}


@pytest.mark.parametrize(("board", "status"), [({}, "eradicated"), ({"lima": 1}, "cured")])
def test_a_second_cure_leaves_an_earlier_eradication_alone(board, status):
    game = game_at(
        player(hand=RED[:5]),
        player(hand=YELLOW[:5]),
        cubes=cubes_of("yellow", **board),
        infection_deck=["paris", "essen", "tokyo", "osaka"],
    )
    play(game, "cure red", "pass", "cure yellow", "pass")
    assert (diseases(game), cubes(game, "red")) == ({"red": "eradicated", "yellow": status}, {})
