import pytest

from support.board import CITIES, CITIES_OF, COLOUR_OF, LINKS, NEIGHBOURS, cities_except
from support.games import choices, cubes, game_at, play, player


def test_the_board_has_48_cities_in_four_colours_and_93_links():
    assert len(set(CITIES)) == 48
    assert [len(cities) for cities in CITIES_OF.values()] == [12] * 4
    assert len(LINKS) == 93


@pytest.mark.parametrize("city", CITIES)
def test_a_pawn_drives_along_the_printed_links(city):
    game = game_at(player(city=city))
    assert choices(game, "drive") == {f"drive {other}" for other in NEIGHBOURS[city]}


@pytest.mark.parametrize("city", CITIES)
def test_a_city_is_infected_in_its_printed_colour(city):
    game = play(game_at(infection_deck=[city]), "pass")
    assert cubes(game, COLOUR_OF[city])[city] == 1


def test_the_game_knows_no_other_city():
    game = game_at(player(hand=["atlanta"]))
    game.play("charter", partial=True)
    assert choices(game) == set(cities_except("atlanta"))
