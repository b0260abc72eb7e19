import pytest

from examples.search_agent import SearchAgent
from pandemic_agents import evaluate, summarise
from support.board import BLUE
from support.games import game_at, player


def test_it_drives_to_the_station_and_cures():
    three = dict.fromkeys(["yellow", "black", "red"], "cured")
    game = game_at(player(city="montreal", hand=BLUE[1:6]), diseases=three)
    turn = game.turns
    while game.agent and game.turns == turn:
        game.apply(SearchAgent()(game.view(game.agent)))
    assert game.result.winning_sides == ("players",)


@pytest.mark.slow
def test_it_wins_at_least_three_games_in_ten():
    games = evaluate(SearchAgent(), preset="introductory", players=2, games=100)
    assert summarise(games).win_rate >= 0.3
