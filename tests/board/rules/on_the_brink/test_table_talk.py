"""The players may hold no private talk, so the Bio-Terrorist knows whatever they share."""

import pytest

from pandemic_env import Game
from support.board import BLUE, YELLOW
from support.games import TERRORIST, by_city, game_at, known_top, play, player, seen

each_kind_of_hands = pytest.mark.parametrize(
    ("hands", "heard"), [("open", True), ("private", False)]
)


def hunting(*players, **keys):
    him = {"city": "tokyo", "hand": ["osaka"]}
    return game_at(*players, challenges=["bioterrorist"], bioterrorist=him, **keys)


@each_kind_of_hands
def test_he_sees_the_hands_that_the_players_show_each_other(hands, heard):
    game = hunting(player(hand=["paris"]), player(hand=["lima", "airlift"]), hands=hands)
    his = seen(game, TERRORIST)
    cities = [list(by_city(hand)) for hand in his["hands"][:2]]
    assert cities == ([["paris"], ["lima"]] if heard else [[], []])
    assert his["events"].any() == heard
    assert ("airlift" in game.text(TERRORIST)) == heard
    worlds = [game.view(TERRORIST).sample_world(seed).position() for seed in range(5)]
    assert all(world["players"][0]["hand"] == ["paris"] for world in worlds) == heard


@each_kind_of_hands
def test_he_hears_which_cards_they_draw(hands, heard):
    game = play(hunting(player_deck=BLUE[1:3], hands=hands), "pass")
    assert (f"player_0 draws {BLUE[1]}" in game.log(TERRORIST)) == heard


@each_kind_of_hands
def test_he_hears_the_order_of_their_forecast(hands, heard):
    game = hunting(player(hand=["forecast"]), infection_deck=YELLOW[:6], hands=hands)
    play(game, f"event forecast {' '.join(YELLOW[5::-1])}")
    assert known_top(game, TERRORIST) == (YELLOW[5::-1] if heard else [])


def test_the_players_still_see_nothing_of_his():
    theirs = seen(hunting(), "player_0")
    assert not theirs["bioterrorist_city"].any()
    assert theirs["bioterrorist_hand"].max() == 1


@pytest.mark.parametrize("layers", [{}, {"infection_layers": [1, 1]}])
def test_with_open_hands_a_players_peek_in_a_position_is_known_to_all(layers):
    players = [player(peeked=[1, 2], **layers) for _ in range(2)]
    game = hunting(*players, infection_deck=YELLOW[:3])
    for each in (game, Game.from_position(game.position(), **game.options.as_dict())):
        assert [known_top(each, agent) for agent in each.agents] == [YELLOW[:2]] * 3


def test_the_players_shaped_reward_does_not_count_their_hands():
    game = hunting(player(hand=BLUE[:4]), reward="shaped")
    assert play(game, f"direct {BLUE[1]}").rewards["players"] == 0
