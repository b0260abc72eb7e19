"""Replays as steps, pages and GIFs."""

import json
import re
from html import unescape
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageColor

from pandemic_env import FileFormatError, Game, OptionError
from pandemic_env.drawing import style
from pandemic_env.drawing.gif import captioned
from pandemic_env.drawing.replay import replay_gif, replay_page
from pandemic_env.drawing.steps import ReplaySteps
from support.games import apply_words, game_at, play, player
from support.pages import MARKUP, game_with_markup, short_game, steps_of
from support.scenes import faults, writing


def finished(**options):
    game = Game.new(seed=1, **options)
    game.play_out(0)
    return game


@pytest.mark.parametrize(
    ("options", "agent"),
    [
        ({"hands": "private"}, None),
        ({"challenges": ["bioterrorist"]}, "player_1"),
        ({"mode": "team"}, "team_1_player_0"),
        ({"game": "dice"}, "player_0"),
    ],
    ids=str,
)
def test_a_page_tells_the_whole_log_and_then_the_result(options, agent):
    game = finished(**options)
    page = replay_page(game.replay(), agent)
    *told, verdict = [line for step in steps_of(page) for line in step]
    assert told == game.log(agent)
    assert game.result.reason in verdict
    assert len(page.encode()) < 1_000_000


def test_each_move_is_a_step_that_shows_what_it_led_to():
    steps = ReplaySteps(short_game().replay()).steps()
    assert [[str(line) for line in step.lines if line.agent] for step in steps] == [
        [],
        ["player_0: drive chicago"],
        ["player_0: treat blue"],
        ["player_0: pass"],
        ["player_1: drive lima"],
    ]
    assert [step.turn for step in steps] == [1, 1, 1, 2, 2]
    for step, supply in zip(steps, [22, 22, 23, 23, 23], strict=True):
        assert f"Blue: {supply} left" in [text.text for text in writing(step.scene)]


def test_a_page_says_who_played_each_seat_and_a_name_stays_text():
    plain = game_at(player(), player(), player()).replay()
    names = {"player_2": MARKUP, "Player 1": "human", "player_0": MARKUP, "player_9": "nobody"}
    page = replay_page(plain.with_names(names), "player_1")
    shown = re.findall(r"<dt>(.*?):</dt> <dd><bdi>([^<]*)</bdi>", page)
    assert [(seats, unescape(name)) for seats, name in shown] == [
        ("player_0, player_2", MARKUP),
        ("player_1", "human"),
    ]
    assert "<dl" not in replay_page(plain)


def test_a_game_with_no_moves_is_one_step():
    assert len(steps_of(replay_page(game_at().replay()))) == 1


def test_a_save_in_the_middle_of_a_move_is_told_as_far_as_it_goes():
    game = apply_words(game_at(player(hand=["airlift"])), "event airlift")
    assert steps_of(replay_page(game.replay()))[-1] == ["player_0: event airlift"]


def test_declining_a_window_makes_no_step_of_its_own():
    game = game_at(player(), player(hand=["airlift"]))
    play(game, "player_0: drive chicago", "player_1: pass")
    assert steps_of(replay_page(game.replay()))[-1] == ["player_0: drive chicago", "player_1: pass"]


def test_a_page_names_no_other_file():
    page = replay_page(short_game().replay())
    assert re.findall(r"""(?:src|href)=["']([^"']*)""", page) == ["data:,"]


def test_users_text_is_escaped():
    page, plain = replay_page(game_with_markup().replay(), title=MARKUP), short_game().replay()
    assert "<img" not in page.lower()
    assert page.count("</script>") == replay_page(plain).count("</script>")
    assert "{{ 6 * 7 }}" in page


def test_a_gif_has_a_frame_for_each_step_and_holds_the_last():
    gif = Image.open(BytesIO(replay_gif(short_game().replay(), scale=0.5, seconds=0.2)))
    durations = []
    for frame in range(gif.n_frames):
        gif.seek(frame)
        durations.append(gif.info["duration"])
    assert (gif.width, durations) == (800, [200, 200, 200, 200, 800])
    pixels = np.array(gif.convert("RGB")).astype(int)
    for colour in (style.LAND, style.SEA):
        assert (np.abs(pixels - ImageColor.getrgb(colour)).max(axis=2) <= 4).mean() > 0.1


@pytest.mark.parametrize("title", ["A game\nof two lines", "x" * 5000])
def test_a_frames_caption_gives_the_move_and_fits(title):
    step = ReplaySteps(short_game().replay()).steps()[1]
    scene = captioned(step, 2, 5, title)
    words = " ".join(text.text for text in writing(scene))
    assert f"Step 2 of 5 {title[:6]}" in words
    assert words.endswith("player_0: drive chicago")
    assert faults(scene) == []


@pytest.mark.parametrize("tell", [replay_page, replay_gif])
def test_mistakes_are_named(tell):
    replay = short_game().replay()
    with pytest.raises(OptionError, match=r"playr_1.*player_1"):
        tell(replay, "playr_1")
    with pytest.raises(OptionError, match=r"game\.replay\(\)"):
        tell(json.loads(replay.model_dump_json()))
    with pytest.raises(FileFormatError, match="move 1"):
        tell(replay.model_copy(update={"moves": [("player_0", "drive tokyo")]}))


@pytest.mark.parametrize("bad", [{"scale": 9}, {"seconds": 0}, {"seconds": "1"}], ids=str)
def test_a_gifs_settings_are_checked(bad):
    with pytest.raises(OptionError, match=f"{next(iter(bad))} is from"):
        replay_gif(short_game().replay(), **bad)
