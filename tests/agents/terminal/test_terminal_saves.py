"""`pandemic-env play`: keeping a game, and going on with it."""

import json
import os
import pty
import select
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from pandemic_agents.terminal.screen import Screen
from pandemic_env import Game, Replay
from support.games import game_at, player

SAMPLE = Path(__file__).parents[1] / "samples" / "save_version_1.json"
TWO = "--preset introductory --set players=2 --seed 3 --agent agent_examples:first"
SAVE = Path("pandemic-1.json")


def moves_in(path=SAVE):
    """Those of the people."""
    replay = Replay.load(path)
    return [
        move for seat, move in replay.moves if not replay.seats or replay.seats[seat] == "human"
    ]


def altered_sample(**changes):
    Path("game.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | changes))
    return "game.json"


@pytest.mark.parametrize("setup", ["--preset bioterrorist", "--game dice"])
def test_a_game_played_in_sittings_is_the_game_played_at_once(play, setup):
    agents = "--agent agent_examples:first" + " --opponent agent_examples:last" * ("bio" in setup)
    play(f"{setup} --seed 2 {agents} --save whole.json", *["1"] * 100)
    play(f"{setup} --seed 2 {agents}", "1")
    sittings = 1
    while Game.load(SAVE).result is None:
        play(f"--resume {SAVE} {agents}", "1")
        sittings += 1
    assert sittings > 1
    assert SAVE.read_bytes() == Path("whole.json").read_bytes()


def test_a_save_of_version_1_still_opens(play):
    shutil.copy(SAMPLE, "game.json")
    shown = play("--resume game.json", "draw")
    assert "player_0: heuristic; player_1: heuristic; bioterrorist_0: you" in shown
    assert "bioterrorist_0 is captured; holds los_angeles" in shown
    assert moves_in("game.json") == [*moves_in(SAMPLE), "draw"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 3, "weather": "rain"}, "format version 3, and this release reads version 2"),
        ({"moves": [["bioterrorist_0", "start mars"]]}, "game.json is damaged: move 1"),
        ({"options": {"players": 9}}, "game.json is damaged: the start"),
        ({"seats": ["human"]}, "game.json is not a replay: seats"),
        ({"played_by": ["human"]}, "game.json is not a replay: played_by"),
    ],
)
def test_a_newer_or_damaged_save_is_refused_and_left_alone(refused, changes, cause):
    before = Path(altered_sample(**changes)).read_bytes()
    assert cause in refused("play", "--resume", "game.json")
    assert Path("game.json").read_bytes() == before


def test_a_save_that_is_cut_short_or_missing_is_named(refused):
    assert "can't read game.json" in refused("play", "--resume", "game.json")
    Path("game.json").write_bytes(SAMPLE.read_bytes()[:200])
    assert "game.json is not valid JSON" in refused("play", "--resume", "game.json")


def test_a_save_cannot_have_a_module_imported(refused):
    Path("stowaway.py").write_text("open('ran', 'w')\npolicy = print\n")
    seats = {"player_0": "stowaway:policy", "bioterrorist_0": "human"}
    save = altered_sample(seats=seats, played_by=seats)
    assert "name it again with --seat player_0=AGENT" in refused("play", "--resume", save)
    assert not Path("ran").exists()


def test_an_agent_of_ones_own_is_named_in_the_command_to_go_on_and_not_in_the_saves_seats(play):
    flags = play(TWO, "drive miami").splitlines()[-1].partition("pandemic-env play ")[2]
    assert flags == f"--resume {SAVE} --seat player_1=agent_examples:first"
    assert Replay.load(SAVE).seats == {"player_0": "human", "player_1": "other"}
    assert "player_0 (researcher) in miami" in play(flags)


def test_a_save_records_everyone_who_held_a_seat_while_moves_were_made(play):
    def names_after(flags, *lines):
        play(flags, *lines)
        return list(Replay.load(SAVE).played_by.values())

    resume = f"--resume {SAVE} --agent"
    assert names_after(TWO, "drive miami") == ["human", "agent_examples:first"]
    assert names_after(f"{resume} heuristic") == ["human", "agent_examples:first"]
    for move in ("drive atlanta", "drive miami"):
        assert names_after(f"{resume} Random", move)[1] == "agent_examples:first, then random"


def test_moves_from_a_file_with_no_names_are_not_credited_to_those_who_go_on(play):
    game = game_at()
    game.play("drive chicago")
    game.save("game.json")
    play("--resume game.json --agent random", "drive atlanta")
    assert Replay.load(SAVE).played_by["player_0"] == "unknown, then human"


def test_going_on_from_an_evaluations_replay_leaves_it_as_it_was(play):
    game = game_at()
    game.play("drive chicago")
    game.replay().with_names({"player_0": "ours", "player_1": "random"}).save("game.json")
    before = Path("game.json").read_bytes()
    play("--resume game.json --agent random", "drive atlanta")
    assert Path("game.json").read_bytes() == before
    assert Replay.load(SAVE).played_by == {"player_0": "ours, then human", "player_1": "random"}


def test_a_save_of_version_1_takes_its_names_from_its_seats():
    assert Replay.load(SAMPLE).played_by == json.loads(SAMPLE.read_text())["seats"]


@pytest.mark.parametrize(
    ("flags", "lines", "windows"),
    [("--windows off", [], "off"), ("--windows off", ["windows all"], "all")],
)
def test_the_command_to_go_on_is_quoted_and_keeps_the_windows(
    command, typing, flags, lines, windows
):
    save = "Ann's games/first $game.json"
    typing(*lines)
    _, shown, _ = command("play", *TWO.split(), *flags.split(), "--save", save)
    printed = shown.splitlines()[-1]
    words = shlex.split(printed.removeprefix("Saved. To go on: pandemic-env"))
    seat = "player_1=agent_examples:first"
    assert words == ["play", "--resume", save, "--seat", seat, "--windows", windows]
    typing()
    assert command(*words)[1].splitlines()[-1] == printed


def test_a_save_and_a_copy_make_their_folders(play):
    play(f"{TWO} --save games/new/a.json", "drive miami", "save copies/b.json")
    assert moves_in("games/new/a.json") == moves_in("copies/b.json") == ["drive miami"]


def test_a_save_is_written_through_a_link(play):
    (link := Path("latest.json")).symlink_to("games/a.json")
    play(f"{TWO} --save {link}", "drive miami")
    play(f"--resume {link} --agent agent_examples:first", "drive bogota")
    assert link.is_symlink()
    assert moves_in("games/a.json") == ["drive miami", "drive bogota"]


def test_no_file_is_replaced_unasked(play, refused):
    for name in (SAVE, Path("notes")):
        name.write_text("mine")
    assert "notes exists" in refused("play", "--save", "notes")
    assert "is a folder" in refused("play", "--save", ".")
    assert "can't save to notes/game.json" in refused("play", "--save", "notes/game.json")
    play(TWO, "drive miami", "save notes", "", "save .", "save notes/copy", "drive bogota")
    assert SAVE.read_text() == Path("notes").read_text() == "mine"
    assert moves_in("pandemic-2.json") == ["drive miami", "drive bogota"]
    play(TWO, "drive miami", "save notes", "y", "drive bogota")
    assert moves_in("notes") == ["drive miami"]


def test_the_name_of_a_copy_is_read_as_a_shell_would_read_it(play, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    shown = play(TWO, 'save "my game.json"', "save ~/home.json", "save ~", "save a\0b")
    assert {path.name for path in Path().iterdir()} == {SAVE.name, "my game.json", "home.json"}
    assert "is a folder" in shown and "is no name for a file" in shown


def test_a_file_from_elsewhere_is_resumed_into_a_new_one(play):
    Game.new("introductory", players=2, seed=3).save("puzzle.json")
    play("--resume puzzle.json --agent agent_examples:first", "drive miami")
    assert (moves_in("puzzle.json"), moves_in()) == ([], ["drive miami"])


def test_a_save_that_something_else_has_changed_is_left_to_it(command, monkeypatch):
    lines = ["drive miami", "quit"]

    def meddle(prompt):
        SAVE.write_text("another terminal's game")
        return lines.pop(0)

    monkeypatch.setattr("builtins.input", meddle)
    _, shown, errors = command("play", *TWO.split())
    assert SAVE.read_text() == "another terminal's game"
    assert moves_in("pandemic-2.json") == ["drive miami"]
    assert "this game is in pandemic-2.json" in errors and "--resume pandemic-2.json" in shown


def test_saving_by_hand_names_the_file_that_holds_the_game(command, monkeypatch):
    lines = ["save", "quit"]

    def meddle(prompt):
        SAVE.write_text("another terminal's game")
        return lines.pop(0)

    monkeypatch.setattr("builtins.input", meddle)
    _, shown, _ = command("play", *TWO.split())
    assert "To go on from here: pandemic-env play --resume pandemic-2.json" in shown


def test_a_move_is_on_disk_before_an_agent_thinks_though_windows_came_between(play, monkeypatch):
    """A terminal that is closed gives the game no chance to save."""
    on_disk = []

    def look(view):
        on_disk.extend(moves_in())
        raise KeyboardInterrupt

    monkeypatch.setattr("pandemic_agents.terminal.seating.policy_for", lambda *_: look)
    cards = {"player_deck": ["paris", "essen"], "actions_left": 1}
    game_at(player(hand=["airlift"]), **cards).save("start.json")
    play("--resume start.json --windows off", "drive miami")
    assert on_disk[:1] == ["drive miami"]


def test_a_full_disk_keeps_the_last_save_and_the_game_goes_on(command, monkeypatch):
    lines = ["drive miami", "quit"]

    def full(descriptor):
        raise OSError(28, "No space left on device")

    def fill_the_disk(prompt):
        monkeypatch.setattr("os.fsync", full)
        return lines.pop(0)

    monkeypatch.setattr("builtins.input", fill_the_disk)
    _, shown, errors = command("play", *TWO.split())
    assert "the game is not saved" in errors and "No space left" in errors
    assert "in miami" in shown and "Saved." not in shown
    assert (list(Path().iterdir()), moves_in()) == ([SAVE], [])


def interrupted(view):
    raise KeyboardInterrupt


def test_ctrl_c_while_an_agent_thinks_loses_nothing(play):
    shown = play(f"{TWO} --seat player_1=test_terminal_saves:interrupted", "pass")
    assert "Saved. To go on" in shown
    assert Game.load(SAVE).agent == "player_1"


def test_ctrl_c_waits_until_the_output_under_way_is_whole(play, monkeypatch):
    """Rich, if it is interrupted, may keep all later output to itself."""
    show = Screen.choices

    def press_and_show(screen, briefing):
        signal.raise_signal(signal.SIGINT)
        show(screen, briefing)

    monkeypatch.setattr(Screen, "choices", press_and_show)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        shown = play(TWO, "drive miami")
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert "you have 4 left" in shown and "Saved. To go on" in shown
    assert moves_in() == []


@contextmanager
def real_terminal(folder, first="pass"):
    """`play` in a process of its own, after the statement `first`.

    Gives the process, its terminal, and a function that waits until some text is shown.
    """
    ours, theirs = pty.openpty()
    # A shell's background job, as a test run may be, hands down an ignored Ctrl-C.
    main = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    main += f"; {first}; from pandemic_agents.cli import main; main()"
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "TERM": "xterm"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = [sys.executable, "-c", main, "play", *TWO.split()]

    def wait_for(text):
        seen = b""
        while text not in seen:
            assert b"Traceback" not in seen and select.select([ours], [], [], 120)[0], seen
            seen += os.read(ours, 4096)

    with subprocess.Popen(command, cwd=folder, env=variables, **streams) as process:
        try:
            yield process, ours, wait_for
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_at_a_real_terminal_tab_completes_and_ctrl_c_saves(tmp_path):
    with real_terminal(tmp_path) as (process, terminal, wait_for):
        wait_for(b"player_0> ")
        os.write(terminal, b"dri\twash\t\r")
        wait_for(b"you have 3 left")
        process.send_signal(signal.SIGINT)
        wait_for(b"Saved. To go on")
        assert process.wait(120) == 0
    assert moves_in(tmp_path / SAVE) == ["drive washington"]


def test_a_ctrl_c_just_before_the_wait_for_a_key_is_not_lost(tmp_path):
    """The hook runs no Python code, so its signal is still pending when the wait begins."""
    press = "import _thread, readline; readline.set_startup_hook(_thread.interrupt_main)"
    with real_terminal(tmp_path, press) as (process, _, wait_for):
        wait_for(b"Saved. To go on")
        assert process.wait(120) == 0
