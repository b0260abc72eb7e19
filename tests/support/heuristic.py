"""Letting the heuristic play a test's game."""

from pandemic_agents.heuristic import Heuristic

HEURISTIC = Heuristic()
THREE_CURED = {"yellow": "eradicated", "black": "eradicated", "red": "eradicated"}


def decide(game, policy=HEURISTIC):
    """The words of the next id that it would choose."""
    view = game.view(game.agent)
    return view.describe(policy(view))


def play_while(game, condition):
    while game.agent is not None and condition():
        game.apply(HEURISTIC(game.view(game.agent)))
    return game


def finish_turn(game):
    turn = game.turns
    return play_while(game, lambda: game.turns == turn)


def wins_now(game):
    result = finish_turn(game).result
    return result is not None and result.winning_sides == ("players",)


def play_out(game):
    return play_while(game, lambda: True)


def was_played(game, words):
    return any(f": {words}" in line for line in game.log())
