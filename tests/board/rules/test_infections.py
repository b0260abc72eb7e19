"""Infect Cities, outbreaks and chain reactions."""

from random import Random

import pytest

from support.board import CITIES, CITIES_OF, COLOUR_OF, COLOURS, NEIGHBOURS, YELLOW, cities_except
from support.games import (
    cubes,
    cubes_of,
    game_at,
    last_infection_cards,
    outbreaks,
    pile,
    play,
    player,
)


def broken_out(game):
    return [line.split()[-1] for line in game.log() if "breaks out" in line]


@pytest.mark.parametrize(("marker", "rate"), list(enumerate([2, 2, 2, 3, 3, 4, 4])))
def test_as_many_cards_are_turned_as_the_infection_rate(marker, rate):
    game = play(game_at(infection_marker=marker, infection_deck=YELLOW), "pass")
    assert cubes(game, "yellow") == dict.fromkeys(YELLOW[:rate], 1)
    assert pile(game, "infection_discard") == set(YELLOW[:rate])


def test_a_third_cube_is_no_outbreak():
    game = play(game_at(cubes=cubes_of("blue", paris=2), infection_deck=["paris"]), "pass")
    assert (cubes(game, "blue"), outbreaks(game)) == ({"paris": 3}, 0)


def test_a_fourth_cube_is_an_outbreak_that_reaches_neighbours_of_every_colour():
    game = play(game_at(cubes=cubes_of("blue", madrid=3), infection_deck=["madrid"]), "pass")
    reached = ["new_york", "london", "paris", "algiers", "sao_paulo"]
    assert (cubes(game, "blue"), outbreaks(game)) == ({"madrid": 3} | dict.fromkeys(reached, 1), 1)


def test_the_limit_of_three_is_for_each_colour():
    board = {"santiago": {"yellow": 3}, "lima": {"blue": 3}, "paris": {"black": 3}}
    game = play(game_at(cubes=board, infection_deck=["santiago", "paris"]), "pass")
    after = game.position()["cubes"]
    assert (after["lima"], after["paris"]) == ({"blue": 3, "yellow": 1}, {"black": 3, "blue": 1})
    assert outbreaks(game) == 1


def test_two_full_neighbours_break_out_once_each():
    board = cubes_of("yellow", santiago=3, lima=3)
    game = play(game_at(cubes=board, infection_deck=["santiago"]), "pass")
    assert cubes(game, "yellow") == {"santiago": 3, "lima": 3, "bogota": 1, "mexico_city": 1}
    assert outbreaks(game) == 2


def test_three_mutually_linked_full_cities_are_three_outbreaks():
    board = cubes_of("yellow", khartoum=3, kinshasa=3, lagos=3)
    game = play(game_at(cubes=board, infection_deck=["lagos"]), "pass")
    assert outbreaks(game) == 3
    spill = {"johannesburg": 2, "cairo": 1, "sao_paulo": 1}
    assert cubes(game, "yellow") == {"khartoum": 3, "kinshasa": 3, "lagos": 3} | spill


def test_a_city_that_fills_during_a_chain_can_break_out_later_in_it():
    board = cubes_of("yellow", khartoum=3, kinshasa=3, johannesburg=2)
    game = play(game_at(cubes=board, infection_deck=["khartoum"]), "pass")
    assert broken_out(game) == ["khartoum", "kinshasa", "johannesburg"]


def test_a_chain_runs_on_through_cities_of_another_colour():
    board = cubes_of("blue", paris=3, algiers=3)
    game = play(game_at(cubes=board, infection_deck=["paris"]), "pass")
    assert (outbreaks(game), cubes(game, "blue")["cairo"], cubes(game, "black")) == (2, 1, {})


def test_the_next_card_starts_a_new_chain():
    board = cubes_of("yellow", santiago=3, lima=3)
    game = play(game_at(cubes=board, infection_deck=["santiago", "lima"]), "pass")
    assert (outbreaks(game), cubes(game, "yellow")["bogota"]) == (4, 2)


def test_a_chain_runs_breadth_first_with_cities_in_id_order():
    board = cubes_of("blue", atlanta=3, chicago=3, washington=3, san_francisco=3)
    game = play(game_at(cubes=board, infection_deck=["atlanta"]), "pass")
    assert broken_out(game) == ["atlanta", "chicago", "washington", "san_francisco"]


def infect_by_the_book(board, city, safe, burst):
    """Depth first, unlike the engine: where no limit is reached the order can't matter."""
    if city in safe or city in burst:
        return
    if board.get(city, 0) < 3:
        board[city] = board.get(city, 0) + 1
        return
    burst.add(city)
    for neighbour in NEIGHBOURS[city]:
        infect_by_the_book(board, neighbour, safe, burst)


@pytest.mark.parametrize("seed", range(4))
def test_random_chains_match_a_naive_model(seed):
    random = Random(seed)
    for _ in range(75):
        colour = random.choice(COLOURS)
        board = {city: random.choice([2, 3, 3]) for city in random.sample(CITIES_OF[colour], 6)}
        card, guarded, burst = random.choice(list(board)), random.choice(CITIES), set()
        other = next(city for city in CITIES if COLOUR_OF[city] != colour)
        specialist = player("quarantine_specialist", guarded)
        game = game_at(specialist, cubes=cubes_of(colour, **board), infection_deck=[card, other])
        play(game, "pass")
        infect_by_the_book(board, card, {guarded, *NEIGHBOURS[guarded]}, burst)
        if sum(board.values()) > 24:
            assert game.result.reason == "cubes"
        else:
            assert (cubes(game, colour), outbreaks(game), game.result) == (board, len(burst), None)


def test_an_exhausted_infection_deck_is_remade_from_its_discards():
    discards = ["lagos", "cairo", "essen"]
    keys = last_infection_cards(["paris"], discards)
    game = play(game_at(**keys, chance={"intensify": [["paris"]]}), "pass")
    assert game.position()["cubes"] == {"paris": {"blue": 2}}
    assert pile(game, "infection_deck") == set(discards)


def test_the_discards_wait_until_a_card_is_needed():
    game = play(game_at(**last_infection_cards(["paris", "essen"], ["lagos"])), "pass")
    assert pile(game, "infection_discard") == {"paris", "essen", "lagos"}


def test_with_every_infection_card_out_of_the_game_nothing_is_infected():
    game = play(game_at(infection_removed=cities_except(), player_deck=["epidemic"]), "pass")
    assert (game.position()["cubes"], game.agent) == ({}, "player_1")
