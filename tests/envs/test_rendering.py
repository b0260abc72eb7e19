"""Pictures and windows, in every face."""

import copy
import subprocess
import sys
from unittest import mock

import numpy as np
import pygame
import pytest
from gymnasium.wrappers import RenderCollection
from pettingzoo.test import render_test
from playing import BOARD, legal, play_out

from pandemic_env import OptionError, picture

PRIVATE = {"players": 2, "hands": "private"}


def same(one, other):
    return np.array_equal(one, other)


def on_screen():
    return pygame.surfarray.array3d(pygame.display.get_surface())


@pytest.fixture(autouse=True)
def no_window_stays_open():
    yield
    pygame.display.quit()


def test_pettingzoo_render_check_passes(kit):
    render_test(kit.env)


@pytest.mark.parametrize("face", ["env", "parallel_env", "gym"])
def test_a_picture_is_of_the_deciding_seats_view(kit, face):
    env = getattr(kit, face)(render_mode="rgb_array", **PRIVATE if kit is BOARD else {})
    env.reset(seed=3)
    game, frame = env.unwrapped.game, env.render()
    assert (frame.dtype, frame.ndim, frame.shape[2]) == (np.uint8, 3, 3)
    assert same(frame, picture(game.view(game.agent)))
    assert "rgb_array" in env.metadata["render_modes"]


@pytest.mark.parametrize("face", ["env", "parallel_env", "gym"])
def test_render_view_chooses_an_agent_or_everything(face):
    def rendered(view, mode):
        env = getattr(BOARD, face)(render_mode=mode, render_view=view, **PRIVATE)
        env.reset(seed=3)
        return env.render()

    game = BOARD.new(seed=3, **PRIVATE)
    for view, subject in [("all", game), *[(agent, game.view(agent)) for agent in game.agents]]:
        assert rendered(view, "ansi") == subject.text()
        assert same(rendered(view, "rgb_array"), picture(subject))


def test_a_finished_game_is_still_drawn(kit):
    env = kit.started(position=kit.losing, render_mode="rgb_array", render_view="all")
    play_out(env)
    assert same(env.render(), picture(env.game))


def test_a_misspelt_view_is_refused():
    with pytest.raises(OptionError, match=r"render_view.*player_1"):
        BOARD.env(render_mode="rgb_array", render_view="playr_1")


@pytest.mark.parametrize("face", ["env", "gym"])
def test_the_watched_agent_must_have_a_seat_in_every_game(face):
    make = getattr(BOARD, face)
    with pytest.raises(OptionError, match="player_2 must have a seat"):
        make(render_view="player_2", mix=[{"players": 2}, {"players": 3}])
    with pytest.raises(OptionError, match="player_2 must have a seat"):
        make(render_view="player_2").reset(options={"players": 2})


def test_without_a_mode_render_only_warns(kit):
    with pytest.warns(UserWarning, match="render_mode"):
        assert kit.started().render() is None


def test_gymnasium_collects_a_frame_for_each_step(kit):
    env = RenderCollection(kit.gym(render_mode="rgb_array"))
    _, info = env.reset(seed=0)
    env.step(legal(info["action_mask"])[0])
    first, second = env.render()
    assert first.shape == second.shape
    assert not same(first, second)


def test_a_vector_environment_gives_a_picture_of_each_game(kit):
    envs = kit.vector(3, render_mode="rgb_array")
    envs.reset(seed=0)
    frames = envs.render()
    assert isinstance(frames, tuple)
    assert same(frames, [picture(envs.batch.view(row)) for row in range(3)])


def test_the_window_follows_each_step_and_closes_with_the_environment(kit):
    env = kit.started(render_mode="human")
    before = on_screen()
    play_out(env, steps=1)
    assert not same(before, on_screen())
    assert env.render() is None
    assert copy.deepcopy(env).game.position() == env.game.position()
    env.close()
    assert pygame.display.get_surface() is None


def test_a_vector_environment_shows_its_games_side_by_side():
    envs = BOARD.vector(2, render_mode="human")
    envs.reset(seed=0)
    (width, height), alone = on_screen().shape[:2], picture(envs.batch.game(0)).shape
    assert width / height == pytest.approx(2 * alone[1] / alone[0], rel=0.01)
    envs.close()
    assert pygame.display.get_surface() is None


def test_play_goes_on_after_the_user_closes_the_window():
    env = BOARD.gym(render_mode="human")
    env.reset(seed=0)
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    for _ in range(2):
        env.step(legal(env.action_masks())[0])
        assert pygame.display.get_surface() is None


def test_without_pygame_the_window_says_what_to_install():
    with mock.patch.dict(sys.modules, pygame=None), pytest.raises(OptionError, match=r"\[window\]"):
        BOARD.env(render_mode="human")


def test_play_without_pictures_loads_no_drawing_library():
    code = "import sys, pandemic_env; pandemic_env.env().reset(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"PIL", "matplotlib", "pygame", "pandemic_env.drawing"} & set(done.stdout.split())
