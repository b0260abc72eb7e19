"""`pandemic-env replay`."""

from pathlib import Path
from unittest import mock

import pytest
from PIL import Image

from pandemic_env.drawing.replay import replay_page
from support.pages import short_game


@pytest.fixture(autouse=True)
def saved(tmp_path):
    short_game().save(tmp_path / "game.json")


def test_it_writes_a_page_beside_the_replay(command):
    code, printed, _ = command("replay", "game.json")
    assert (code, printed.split()[:2]) == (0, ["Wrote", "game.html"])
    assert Path("game.html").read_text(encoding="utf-8") == replay_page(short_game().replay())


def test_it_takes_a_view_a_title_and_a_new_folder(command):
    command("replay", "game.json", "--view", "player_1", "--title", "Ça", "--out", "new/a.html")
    page = Path("new/a.html").read_text(encoding="utf-8")
    assert page == replay_page(short_game().replay(), "player_1", "Ça")


def test_it_writes_a_gif(command):
    command("replay", "game.json", "--out", "a.gif", "--scale", "0.25", "--seconds", "2")
    with Image.open("a.gif") as gif:
        assert (gif.width, gif.n_frames, gif.info["duration"]) == (400, 5, 2000)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("lost.json", "can't read lost.json"),
        ("game.json --view playr_1", "player_1"),
        ("game.json --out a.mp4", ".html or .gif"),
        ("game.json --out .", "is a folder"),
        ("game.json --scale 2", "only for a GIF"),
        ("game.json --out a.gif --seconds 0", "seconds is from"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(refused, words, cause):
    assert cause in refused("replay", *words.split())
    assert [path.name for path in Path().iterdir()] == ["game.json"]


def test_the_replay_is_never_overwritten(refused):
    Path("game.json").rename("game.html")
    assert "the replay itself" in refused("replay", "game.html")


def test_a_page_is_replaced_only_when_it_is_named(command, refused):
    Path("game.html").write_text("mine")
    assert "game.html exists" in refused("replay", "game.json")
    assert Path("game.html").read_text() == "mine"
    command("replay", "game.json", "--out", "game.html")
    assert Path("game.html").read_text(encoding="utf-8").startswith("<!DOCTYPE html>")


def test_a_full_disk_leaves_the_old_page_whole(refused):
    Path("game.html").write_text("old")
    with mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")):
        assert "No space left" in refused("replay", "game.json", "--out", "game.html")
    assert Path("game.html").read_text() == "old"
