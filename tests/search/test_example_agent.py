import pytest

from examples.search_agent import SearchAgent
from pandemic_agents import evaluate, summarise
from support.board import BLUE
from support.games import cdcs_turn, game_at, player


def test_it_drives_to_the_station_and_cures():
    three = dict.fromkeys(["yellow", "black", "red"], "cured")
    game = game_at(player(city="montreal", hand=BLUE[1:6]), diseases=three)
    turn, agent = game.turns, SearchAgent()
    while game.agent and game.turns == turn:
        game.apply(agent(game.view(game.agent)))
    assert game.result.winning_sides == ("players",)


def test_it_plays_the_cdc_which_has_no_pawn():
    game = cdcs_turn(BLUE[:5])
    assert SearchAgent()(game.view(game.agent)) in game.legal_actions()


@pytest.mark.slow
def test_it_wins_at_least_three_games_in_ten():
    games = evaluate(SearchAgent(), preset="introductory", players=2, games=100)
    assert summarise(games).win_rate >= 0.3
