"""Saves, replays and pickles."""

import json
import pickle
from pathlib import Path

import pytest

from pandemic_env import FileFormatError, Game, PandemicError, Replay
from support.board import BLUE, YELLOW
from support.games import (
    apply_words,
    choices,
    city_of,
    cubes,
    diseases,
    game_at,
    hand,
    play,
    player,
    prompt,
    snapshot,
)

# Written by the first release. It must go on opening, so never write it again.
SAMPLE = Path(__file__).parent / "samples" / "replay_version_1.json"


def reloaded(game, folder):
    game.save(folder / "game.json")
    return Game.load(folder / "game.json")


def test_the_stored_sample_still_opens():
    game = Game.load(SAMPLE)
    assert (game.turns, prompt(game)) == (3, ("player_1", "forecast"))
    assert (city_of(game, 0), city_of(game, 1)) == ("paris", "atlanta")
    assert diseases(game) == {"red": "eradicated"}
    singles = dict.fromkeys(["paris", "st_petersburg", "madrid", "new_york"], 1)
    assert cubes(game, "blue") == {"essen": 3, "london": 3, "milan": 2} | singles


def test_a_replay_is_readable_from_python(tmp_path):
    game = play(game_at(player(hand=["atlanta"])), "charter São Paulo", "drive lagos", "pass")
    game.save(tmp_path / "game.json")
    replay = Replay.load(tmp_path / "game.json")
    assert replay.moves == [("player_0", m) for m in ("charter sao_paulo", "drive lagos", "pass")]
    assert [city_of(step) for step in replay.games()] == ["atlanta", "sao_paulo", "lagos", "lagos"]
    assert (replay.version, replay.options["players"]) == (2, 2)


@pytest.mark.parametrize(
    "picks", [["charter"], ["cure", "essen", "milan"], ["event forecast", YELLOW[3]]], ids=str
)
def test_a_game_saves_and_pickles_in_the_middle_of_a_move(picks, tmp_path):
    game = game_at(player(hand=[*BLUE[:6], "forecast"]), infection_deck=YELLOW)
    apply_words(game, *picks)
    twins = [reloaded(game, tmp_path), pickle.loads(pickle.dumps(game))]
    for each in [game, *twins]:
        while prompt(each)[1] != "action":
            apply_words(each, min(choices(each)))
    assert all(snapshot(twin) == snapshot(game) for twin in twins)
    assert snapshot(reloaded(twins[0], tmp_path)) == snapshot(game)


def test_a_save_keeps_the_scripted_outcomes_that_are_still_to_come(tmp_path):
    keys = {"player_deck": ["epidemic"], "infection_discard": YELLOW}
    game = game_at(**keys, chance={"intensify": [YELLOW]})
    assert snapshot(play(reloaded(game, tmp_path), "pass")) == snapshot(play(game, "pass"))


def test_a_save_keeps_the_rolls_of_the_hinterlands_die(tmp_path):
    rolls = {"hinterlands_die": [["blue"], ["blank"], ["blue"], ["yellow"]]}
    game = play(game_at(challenges=["hinterlands"], chance=rolls), "pass", "pass")
    loaded = play(reloaded(game, tmp_path), "pass", "pass")
    assert cubes(loaded, "blue")["hinterland_blue"] == 2
    assert cubes(loaded, "yellow")["hinterland_yellow"] == 1


def test_a_game_saves_with_the_player_deck_half_reordered(tmp_path):
    deck = ["lima", "epidemic", "time_runs_out", "paris"]
    keys = {"challenges": ["emergency_events"], "hands": "private", "player_deck": deck}
    game = game_at(player(hand=["resource_planning"]), **keys)
    apply_words(game, "event resource_planning", "paris")
    for twin in (reloaded(game, tmp_path), pickle.loads(pickle.dumps(game))):
        apply_words(twin, "time_runs_out", "lima")
        assert twin.position()["player_deck"][:4] == ["paris", "time_runs_out", "lima", "epidemic"]


def test_a_view_pickles_and_is_a_snapshot():
    game = game_at(player(hand=["lima"]))
    view = game.view("player_0")
    key, legal = view.key(), view.legal_actions()
    play(game, "direct lima", "pass")
    for kept in (view, pickle.loads(pickle.dumps(view))):
        assert (kept.key(), kept.legal_actions(), kept.prompt) == (key, legal, "action")
        assert hand(kept.sample_world(0)) == {"lima"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_a_windows_editor_opens(encoding, tmp_path):
    path = tmp_path / "São Paulo.json"
    path.write_text(SAMPLE.read_text(), encoding=encoding, newline="\r\n")
    assert snapshot(Game.load(str(path))) == snapshot(Game.load(SAMPLE))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3, "novelty": 1}, "version 3.*upgrade"),
        ({"version": 0}, "version 0"),
        ({"format": "chess"}, "format"),
        ({"moves": None}, "moves"),
        ({"moves": [["player_0"]]}, "moves"),
        ({"moves": [["player_1", "pass"]]}, "move 1 .*player_0"),
        ({"moves": [["player_0", "pass"], ["player_1", "drive paris"]]}, "move 2 .*paris"),
        ({"moves": [["player_0", "event airlift"], ["player_0", "pass"]]}, "move 1"),
        ({"options": {"playerz": 2}}, "playerz"),
        ({"position": {"players": [{}, {}], "outbreaks": 9}}, "outbreaks"),
        ({"chance": {"intensify": [["atlantis"]]}}, "atlantis"),
        ({"seed": -1}, "seed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_or_newer_replay_is_refused_with_its_cause(change, cause, tmp_path):
    path = tmp_path / "game.json"
    path.write_text(json.dumps(json.loads(SAMPLE.read_text()) | change))
    with pytest.raises(FileFormatError, match=cause):
        Game.load(path)


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"{}", b"null", b"\x89PNG\r\n", b"[" * 100_000, pickle.dumps({"version": 1})],
    ids=lambda content: repr(content[:8]),
)
def test_a_file_of_another_kind_is_refused_by_name(content, tmp_path):
    (tmp_path / "other.json").write_bytes(content)
    with pytest.raises(FileFormatError, match=r"other\.json"):
        Game.load(tmp_path / "other.json")


def test_a_file_that_is_cut_short_missing_or_a_folder_is_refused_by_name(tmp_path):
    (tmp_path / "short.json").write_bytes(SAMPLE.read_bytes()[:-40])
    for path in (tmp_path / "short.json", tmp_path / "missing.json", tmp_path):
        with pytest.raises(FileFormatError, match=path.name):
            Game.load(path)


def test_a_key_given_twice_is_refused(tmp_path):
    (tmp_path / "game.json").write_text(SAMPLE.read_text().replace("{", '{"seed": 9,', 1))
    with pytest.raises(FileFormatError, match="'seed' is given twice"):
        Game.load(tmp_path / "game.json")


def test_a_save_into_a_missing_folder_names_the_path_that_was_asked_for(tmp_path):
    with pytest.raises((PandemicError, OSError), match=r"nowhere.game\.json"):
        game_at().save(tmp_path / "nowhere" / "game.json")


def test_a_save_that_fails_leaves_the_old_file_whole(tmp_path):
    game = game_at()
    game.save(tmp_path / "game.json")
    with pytest.raises(PandemicError, match="sampled"):
        game.view("player_0").sample_world(0).save(tmp_path / "game.json")
    assert [path.name for path in tmp_path.iterdir()] == ["game.json"]
    assert snapshot(Game.load(tmp_path / "game.json")) == snapshot(game)


def test_a_save_is_played_with_the_values_that_it_holds_and_not_with_todays(tmp_path):
    game = game_at(player(city="lima"), challenges=["hinterlands"])
    assert reloaded(game, tmp_path).options == game.options
    saved = json.loads((tmp_path / "game.json").read_text())
    links = saved["components"]["hinterlands"]["yellow"]["links"]
    start = next(city for city in YELLOW if city not in links)
    links[0], saved["position"]["players"][0]["city"] = start, start
    saved["moves"] = [["player_0", "drive hinterland_yellow"]]
    (tmp_path / "game.json").write_text(json.dumps(saved))
    assert city_of(Game.load(tmp_path / "game.json")) == "hinterland_yellow"


def test_a_save_may_name_a_dice_event_that_only_its_own_values_have(tmp_path):
    Game.new(game="dice", events=["one_quiet_night"]).save(tmp_path / "game.json")
    renamed = (tmp_path / "game.json").read_text().replace("one_quiet_night", "curfew")
    (tmp_path / "game.json").write_text(renamed)
    assert Game.load(tmp_path / "game.json").position()["on_show"] == ["curfew"]


def test_a_replay_keeps_the_names_of_who_played_and_is_the_same_game_with_any(tmp_path):
    plain, path = Game.new(players=2, seed=0).replay(), tmp_path / "game.json"
    plain.with_names({"player_0": "Zoë", "player_1": "runs/\udcff"}).save(path)
    assert Replay.load(path).played_by == {"player_0": "Zoë", "player_1": "runs/?"}
    assert Replay.load(path) == plain != Game.new(players=2, seed=1).replay()
    assert b"played_by" not in plain.encoded()
