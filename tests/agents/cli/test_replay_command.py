"""`pandemic-env replay`."""

from pathlib import Path
from unittest import mock

import pytest
from PIL import Image

import pandemic_env
from pandemic_env import Game, OptionError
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
    command("replay", "game.json", "--title", "The first")
    assert "game.html exists" in refused("replay", "game.json")
    assert "The first" in Path("game.html").read_text(encoding="utf-8")
    command("replay", "game.json", "--out", "game.html")
    assert Path("game.html").read_text(encoding="utf-8") == replay_page(short_game().replay())


def test_an_earlier_gif_is_replaced_through_a_link(command):
    command("replay", "game.json", "--out", "a.gif", "--scale", "0.25")
    Path("link.gif").symlink_to("a.gif")
    command("replay", "game.json", "--out", "link.gif", "--scale", "0.25", "--seconds", "3")
    with Image.open("a.gif") as gif:
        assert (gif.info["duration"], Path("link.gif").is_symlink()) == (3000, True)


@pytest.mark.parametrize("name", ["index.html", "holiday.gif"])
def test_a_page_or_gif_from_elsewhere_is_never_replaced(refused, name):
    Path("index.html").write_text("<!DOCTYPE html>\n<title>My thesis</title>")
    Image.new("P", (2, 2)).save("holiday.gif", comment="My holiday")
    before = Path(name).read_bytes()
    assert f"{name} exists and is not a replay" in refused("replay", "game.json", "--out", name)
    assert Path(name).read_bytes() == before


def test_a_full_disk_leaves_the_old_page_whole(command, refused):
    command("replay", "game.json", "--title", "The first")
    before = Path("game.html").read_bytes()
    with mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")):
        assert "No space left" in refused("replay", "game.json", "--out", "game.html")
    assert Path("game.html").read_bytes() == before


@pytest.mark.parametrize(
    ("preset", "side", "agent"),
    [
        ("team", "team_0", "team_0_player_0"),
        ("team", "Team 1", "team_1_player_0"),
        ("bioterrorist", "players", "player_0"),
        ("bioterrorist", "bioterrorist", "bioterrorist_0"),
    ],
)
def test_a_side_sees_what_its_seats_see(command, preset, side, agent):
    game = Game.new(preset, seed=1)
    game.save("game.json")
    assert command("replay", "game.json", "--view", side)[0] == 0
    assert Path("game.html").read_text(encoding="utf-8") == replay_page(game.replay(), agent)
    env = pandemic_env.env(preset, render_mode="ansi", render_view=side)
    env.reset(seed=1)
    assert env.render() == game.text(agent)


def test_a_side_with_private_hands_has_no_common_view(refused):
    Game.new(players=2, hands="private").save("game.json")
    assert "choose from player_0, player_1" in refused("replay", "game.json", "--view", "players")
    with pytest.raises(OptionError, match="no common view"):
        pandemic_env.env(hands="private", render_mode="ansi", render_view="players")
