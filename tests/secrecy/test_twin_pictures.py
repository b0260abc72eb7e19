"""Twins give the watched seat the same pictures, and the same replay down to its last byte."""

from unittest import mock

import pytest

from pandemic_env.drawing import steps
from pandemic_env.drawing.pictures import scene_of
from pandemic_env.drawing.replay import replay_gif, replay_page
from secrecy.scenarios import SCENARIOS
from support.games import game_at, his_turn, play, player

QUICK = ["private hands", "hunting him", "as he sees their plans", "rival teams, late in the game"]


def pages(twins, agent):
    return [replay_page(story.game.replay(), agent) for story in twins]


def check(name, seed):
    *twins, _ = SCENARIOS[name].twins(seed)
    watcher = SCENARIOS[name].watcher
    ours, theirs = (
        [scene_of(m.game.view(watcher)) for m in story.moments if m.agent in (watcher, None)]
        for story in twins
    )
    assert ours == theirs
    assert len(set(pages(twins, watcher))) == 1
    return twins


@pytest.mark.parametrize("name", QUICK)
def test_twins_give_the_same_pictures_and_page(name):
    story, twin = check(name, 0)
    assert scene_of(story.game) != scene_of(twin.game)


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENARIOS)
def test_many_more_twins_give_the_same_pictures_and_page(name):
    for seed in range(1, 7):
        check(name, seed)


def test_a_page_that_stopped_at_hidden_windows_would_be_caught():
    def told(held, buried):
        deck = ["paris", "essen", buried]
        game = game_at(player(), player(hand=[held]), hands="private", player_deck=deck)
        while game.turns == 1:
            game.play("pass")
        while game.view(game.agent).prompt == "window":
            game.play("pass")
        return replay_page(game.replay(), "player_0")

    assert told("airlift", "tokyo") == told("tokyo", "airlift")
    with mock.patch.object(steps.ReplaySteps, "_knows_of_prompt", return_value=True):
        assert told("airlift", "tokyo") != told("tokyo", "airlift")


def test_a_gif_does_not_count_his_hidden_drives():
    def gif(agent, *drives):
        game = play(his_turn("cairo"), *[f"drive {city}" for city in drives], "pass")
        return replay_gif(game.replay(), agent, scale=0.25)

    assert gif("player_0") == gif("player_0", "riyadh", "karachi")
    assert gif(None) != gif(None, "riyadh", "karachi")
