"""The replay page in Chromium, with no network."""

from html import escape
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from pandemic_env import Game, picture
from pandemic_env.drawing.pictures import picture_svg
from pandemic_env.drawing.replay import replay_page
from support.pages import MARKUP, game_with_markup, short_game

pytestmark = pytest.mark.slow

OVERFLOW = """() => {
  const root = document.documentElement;
  return [root.scrollWidth - innerWidth, root.scrollHeight - innerHeight];
}"""


@pytest.fixture
def show(open_page, tmp_path):
    """Opens a document, which must cause no error and ask for nothing."""
    pages = []

    def show(document, **size):
        path = tmp_path / f"{len(pages)}.html"
        path.write_text(document, encoding="utf-8")
        pages.append(open_page(path, **size))
        return pages[-1]

    yield show
    assert [fault for page in pages for fault in page.errors + page.requests] == []


@pytest.fixture
def tab(show):
    return show(replay_page(short_game().replay())).tab


def step_of(tab):
    return int(tab.inner_text("#counter").split("/")[0])


def test_a_step_changes_the_words_and_the_board(tab):
    tab.click("#next")
    assert tab.inner_text("#words") == "player_0: drive chicago"
    assert "Blue: 22 left" in tab.text_content("#board")
    tab.click("#next")
    assert tab.inner_text("#words") == "player_0: treat blue"
    assert "Blue: 23 left" in tab.text_content("#board")


@pytest.mark.parametrize("by", ["button", "key"])
def test_the_controls_move_by_steps_and_turns_and_stop_at_the_ends(tab, by):
    moves = [
        ("#back", "ArrowLeft", 1),
        ("#next", "ArrowRight", 2),
        ("#turn-on", "PageDown", 4),
        ("#turn-back", "PageUp", 1),
        ("#last", "End", 5),
        ("#next", "ArrowRight", 5),
        ("#turn-back", "PageUp", 4),
        ("#back", "ArrowLeft", 3),
        ("#first", "Home", 1),
    ]
    for button, key, step in moves:
        if by == "button":
            tab.click(button, force=True)
        else:
            tab.keyboard.press(key)
        assert step_of(tab) == step, button


def test_it_plays_to_the_end_and_stops(tab):
    tab.select_option("#pace", label="Fast")
    tab.click("#play")
    tab.get_by_text("5 / 5").wait_for()
    assert tab.inner_text("#play") == "Play"


def test_the_slider_and_the_log_go_to_a_step(show):
    tab = show(replay_page(short_game().replay()), width=1600, height=900).tab
    tab.fill("#slider", "3")
    assert step_of(tab) == 4
    tab.click("#log >> text=treat blue")
    assert step_of(tab) == 3


@pytest.mark.parametrize("size", [(1100, 800), (1600, 900), (420, 800)], ids=str)
@pytest.mark.parametrize("game", ["board", "dice"])
def test_a_whole_game_fits_its_window(show, game, size):
    played = Game.new(seed=1, game=game)
    played.play_out(0)
    page = show(replay_page(played.replay(), title="long " * 50), width=size[0], height=size[1])
    page.tab.click("#last")
    assert "the game ends" in page.tab.inner_text("#words")
    assert page.run(OVERFLOW) == [0, 0]


def test_it_works_in_a_sandboxed_frame(show):
    inner = escape(replay_page(short_game().replay()))
    page = show(f'<iframe sandbox="allow-scripts" width=1100 height=800 srcdoc="{inner}"></iframe>')
    frame = page.tab.frame_locator("iframe")
    frame.locator("#last").click()
    assert frame.locator("#words").inner_text() == "player_1: drive lima"


def test_users_text_stays_text(show):
    page = show(replay_page(game_with_markup().replay(), title=MARKUP))
    assert page.tab.title() == page.tab.text_content("h1") == MARKUP
    page.tab.click("#last")
    assert "Img Src" in page.tab.text_content("#board")
    assert "img_src" in page.tab.text_content("#log")
    assert page.tab.locator("img").count() == 0


@pytest.mark.parametrize("size", [(1100, 800), (420, 800)], ids=str)
def test_the_names_of_those_who_played_stay_text_and_fit_the_window(show, size):
    replay = short_game().replay().with_names({"player_0": MARKUP, "player_1": "long" * 500})
    page = show(replay_page(replay), width=size[0], height=size[1])
    assert page.tab.locator("#seats dd").all_text_contents() == [MARKUP, "long" * 500]
    assert page.tab.locator("img").count() == 0
    assert page.run(OVERFLOW) == [0, 0]


@pytest.mark.parametrize("game", ["board", "dice"])
def test_both_back_ends_draw_the_same(show, game):
    """Fonts and smoothing differ, so the pictures are compared in patches of 16 pixels."""
    played = Game.new(seed=0, game=game)
    ours = Image.fromarray(picture(played))
    document = f"<meta charset=utf-8><body style='margin:0'>{picture_svg(played)}"
    shot = show(document, width=ours.width, height=ours.height).screenshot()
    theirs = Image.open(BytesIO(shot)).convert("RGB")
    difference = np.array(ours.reduce(16)).astype(int) - np.array(theirs.reduce(16))
    assert np.abs(difference).max() < 40
