"""A position may begin in a window of a hidden hand, and no reward may show that it did."""

import pickle

import pytest

from pandemic_env import Game
from support.board import YELLOW
from support.games import game_at, play, player, prompt


def before_the_draws(card, **options):
    """The second player's actions are over. Each of the two Infection cards will add a cube."""
    others = [each for each in ("airlift", "paris") if each != card]
    keys = {"turn": 1, "actions_left": 0, "player_deck": [*YELLOW[:4], *others], "reward": "shaped"}
    return game_at(player(), player(hand=[card]), **keys | options)


def paid_by_passing(game, step=lambda game: game.play("pass")):
    paid = 0
    while prompt(game)[1] == "window":
        step(game)
        paid += game.rewards["players"]
    return paid


@pytest.mark.parametrize("reward", ["shaped", "survival"])
def test_the_rewards_are_the_same_whether_or_not_a_hidden_hand_was_asked(reward):
    asked, not_asked = (
        before_the_draws(card, hands="private", reward=reward) for card in ("airlift", "paris")
    )
    assert (prompt(asked)[1], prompt(not_asked)[1]) == ("window", "action")
    assert paid_by_passing(asked) == 0
    assert asked.view("player_0").key() == not_asked.view("player_0").key()
    for game in (asked, not_asked):
        while game.agent is not None:
            game.apply(game.legal_actions()[0])
    assert asked.result.returns == not_asked.result.returns


@pytest.mark.parametrize("kept", [Game.copy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_pays_nothing_for_those_windows_either(kept):
    game = kept(before_the_draws("airlift", hands="private"))
    assert paid_by_passing(game, lambda game: game.apply(0)) == 0


def test_once_an_event_shows_the_window_the_two_cubes_count():
    game = before_the_draws("government_grant", hands="private")
    assert paid_by_passing(play(game, "event government_grant paris")) == 0
    assert game.rewards["players"] == 2 * -2 / 1024


def test_with_open_hands_the_two_cubes_and_the_two_cards_count():
    """Two of the five cards for a cure are worth 100 * (2 / 5) ** 2."""
    game = before_the_draws("airlift")
    assert paid_by_passing(game) == (16 + 2 * -2) / 1024
