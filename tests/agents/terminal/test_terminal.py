"""`pandemic-env play`: seats, moves, commands and endings."""

import json
import re
from pathlib import Path

import pytest
from agent_examples import CURE_OR_LOSE, INFECT_OR_LOSE

from pandemic_agents.terminal.screen import by_turn
from pandemic_env import Game, Replay
from support.games import game_at, player

SAMPLES = Path(__file__).parents[2] / "files/samples"

TWO = "--preset introductory --set players=2 --seed 3"


def moves_in(path="pandemic-1.json"):
    return [move for _, move in Replay.load(path).moves]


@pytest.fixture
def at(play):
    """Plays on from a game, with people in every seat unless the flags say otherwise."""

    def run(game, *lines, flags="--agent human"):
        game.save("start.json")
        return play(f"--resume start.json {flags}", *lines)

    return run


@pytest.mark.parametrize(
    ("flags", "yours"),
    [
        ("--set players=2", ["player_0"]),
        ("--set players=3 --seat player_0=random", ["player_1"]),
        ("--preset solo", ["player_0", "cdc_0"]),
        ("--preset bioterrorist --seat bioterrorist=human", ["bioterrorist_0"]),
        (
            "--preset team --opponent random --seat team_1=human",
            ["team_1_player_0", "team_1_player_1"],
        ),
        ("--game dice --preset hot_zones --seat player_2=Human", ["player_2"]),
    ],
)
def test_a_person_plays_a_whole_game_in_any_seat(play, flags, yours):
    # Every menu has one of these numbers, and the wrong ones are refused.
    shown = play(f"{flags} --agent random --seed 1", *["1", "2", "3", "4", "5", "6", "7"] * 100)
    assert re.findall(r"(\w+): you", shown.splitlines()[0]) == yours
    assert set(re.findall(r"^(\w+)(?: \(Enter passes\))?> ", shown, re.MULTILINE)) == set(yours)
    assert Game.load("pandemic-1.json").result is not None
    assert "The seed was 1." in shown


def test_the_pretrained_networks_play_beside_and_against_a_person(play):
    flags = "--preset bioterrorist --agent pretrained --opponent pretrained --seed 1"
    assert "The game is over" in play(flags, *["1", "2"] * 100)
    flags = "--game dice --set players=2 --agent pretrained --seed 1"
    assert "The game is over" in play(flags, *["1", "2"] * 100)


def test_a_game_starts_from_a_position_file(play):
    Path("puzzle.json").write_text(json.dumps(CURE_OR_LOSE))
    play("--position puzzle.json --agent agent_examples:first")
    Path("puzzle.json").unlink()  # The save holds the position itself.
    assert Game.load("pandemic-1.json").text("player_0") == (
        Game.from_position(CURE_OR_LOSE, seed=Replay.load("pandemic-1.json").seed).text("player_0")
    )


def test_a_list_needs_no_brackets(play):
    play("--set players=2 --set roles=medic,scientist --agent agent_examples:first")
    assert Game.load("pandemic-1.json").options.roles == ("medic", "scientist")


@pytest.mark.parametrize(
    ("run", "flags", "options"),
    [
        ("board_run", "", {"players": 2, "epidemics": 4}),
        ("board_run", "--set epidemics=6", {"players": 2, "epidemics": 6}),
        ("board_run", "--preset standard", {"players": 4, "epidemics": 5}),
        ("dice_run", "", {"game": "dice"}),
    ],
)
@pytest.mark.usefixtures("one_thread")
def test_a_run_is_played_with_in_its_own_set_up(play, run, flags, options):
    Path("run").symlink_to(SAMPLES / run)
    shown = play(f"--agent run --seed 1 {flags}")
    assert Game.load("pandemic-1.json").options.as_dict().items() >= options.items()
    assert ("The set-up comes from run" in shown) == ("--preset" not in flags)


@pytest.mark.usefixtures("one_thread")
def test_a_run_that_was_trained_as_the_bioterrorist_plays_him(play):
    Path("other").symlink_to(SAMPLES / "league/generation-1/bioterrorist")
    shown = play("--agent other --seat player_1=random --seed 1")
    assert "player_0: you; player_1: random; bioterrorist_0: other" in shown
    assert shown.endswith("--seat bioterrorist_0=other\n")


def test_the_hint_finds_the_cure_that_wins(at):
    shown = at(Game.from_position(CURE_OR_LOSE), "hint", "cure blue")
    assert "The planner would play: cure blue" in shown
    assert "You win: the diseases are beaten." in shown


def test_the_eighth_outbreak_loses(at):
    shown = at(Game.from_position(CURE_OR_LOSE | {"player_deck": ["lima", "lagos"]}), "pass")
    assert "You lose: there were too many outbreaks." in shown


@pytest.mark.parametrize(
    ("move", "verdict"), [("infect_locally", "You win"), ("pass", "You lose. Won by players")]
)
def test_the_bioterrorist_is_told_his_own_result(at, move, verdict):
    game = Game.from_position(INFECT_OR_LOSE, challenges=["bioterrorist"])
    flags = "--agent agent_examples:curer --seat bioterrorist=human"
    assert f"\n{verdict}: " in at(game, move, *["pass"] * 3, flags=flags)


def test_a_mistyped_move_explains_itself_and_costs_nothing(at):
    reasons = {
        "drve chicago": "did you mean 'drive chicago'?",
        "drive paris": "needs a link",
        "paris": "paris: blue; has nothing",
        "charter tokio": "did you mean 'tokyo'?",
        "hnit": "did you mean `hint`?",
        "about medik": "did you mean 'medic'?",
        "windows never": "choose from key, all, off",
        "skip": "Only a window can be skipped",
        "back": "no unfinished move",
        "77": "No move has the number 77",
        "[/red]": "not legal",
        "": "Type a move or its number",
    }
    replies = at(game_at(player(hand=["atlanta"])), *reasons).split("player_0> ")[1:]
    for reason, reply in zip(reasons.values(), replies, strict=False):
        assert reason in reply
    assert len(replies) == len(reasons) + 1
    assert moves_in() == []


def test_an_unfinished_move_can_be_taken_back_or_finished_a_pick_at_a_time(at):
    game = game_at(player(hand=["atlanta", "airlift"]))
    shown = at(game, "charter", "back", "event airlift", "1", "nowhere", "Tokyo")
    assert "player_0> event airlift player_1 Tokyo" in shown
    assert moves_in() == ["event airlift player_1 tokyo"]


def test_a_forecast_cannot_be_taken_back_once_its_cards_are_seen(at):
    shown = at(game_at(player(hand=["forecast"])), "event forecast", "back")
    assert "] sydney" in shown and "a move once made stays made" in shown
    assert moves_in() == ["event forecast"]


@pytest.mark.parametrize(
    ("windows", "moments"),
    [
        ("off", []),
        ("key", ["just before player_0's Infection cards are drawn"]),
        (
            "all",
            [
                "just before player_0 draws Player cards",
                "just before player_0's Infection cards are drawn",
                "between two Infection cards",
            ],
        ),
    ],
)
def test_a_person_chooses_when_to_be_asked_about_an_event(at, windows, moments):
    cards = {"player_deck": ["paris", "essen"], "actions_left": 1}
    game = game_at(player(hand=["one_quiet_night"]), **cards)
    flags = f"--agent human --windows {windows}"
    shown = at(game, "drive miami", *[""] * len(moments), flags=flags)
    assert re.findall(r"It is (.*?)\. You may", shown)[:3] == moments
    assert Game.load("pandemic-1.json").position()["infection_discard"] != []


def test_skip_passes_every_window_until_the_next_decision(at):
    game = game_at(player(hand=["one_quiet_night"]), player_deck=["paris", "essen"], actions_left=1)
    shown = at(game, "drive miami", "skip", flags="--agent human --windows all")
    assert shown.count("You may play something now") == 1
    assert Game.load("pandemic-1.json").view("player_1").prompt == "action"


def test_a_person_fetched_for_a_window_sees_the_table_that_was_wiped(at):
    hands = player(hand=["lima"]), player(hand=["airlift"])
    game = game_at(*hands, hands="private", player_deck=["paris", "essen"])
    lines = ["", "drive miami", "", "", "", "", "", "drive bogota", "", ""]
    shown = at(game, *lines, flags="--agent human --windows all")
    visits = shown.split("Give the keyboard to ")[1:]
    assert len(visits) > 2
    assert all("Stations: atlanta" in visit for visit in visits)


def test_the_commands_that_only_show_things(at):
    commands = {
        "help": "windows key|all|off",
        "rules": "8th outbreak",
        "map": "santiago (yellow): lima",
        "about": "medic: treats all cubes",
        "log": "drive miami",
        "board": "player_0 (medic) in miami",
    }
    replies = at(game_at(player("medic")), "drive miami", *commands).split("player_0> ")[2:]
    for text, reply in zip(commands.values(), replies[:-1], strict=True):
        assert text in reply
    assert moves_in() == ["drive miami"]


def test_news_is_told_a_turn_to_a_paragraph_with_each_roll_in_one_piece():
    lines = [
        "player_0: pass",
        "player_1 begins a turn",
        "player_1 rolls fly",
        "player_1 rolls sail",
    ]
    lines += [
        "player_1: reroll fly",
        "player_1 rolls treat",
        "player_0: helicopter player_0 region_2",
    ]
    lines += ["a red die rolls 1", "a red die rolls 6"]
    assert by_turn(lines) == [
        "player_0: pass",
        "player_1's turn: rolls fly, sail; reroll fly; rolls treat; "
        "player_0: helicopter player_0 region_2; a red die rolls 1; a red die rolls 6",
    ]


@pytest.mark.parametrize(
    ("agent", "cause"),
    [("CrashOnMove", "failed with RuntimeError: out of"), ("illegal", "chose an illegal action")],
)
def test_an_agent_that_fails_is_named_and_the_game_is_kept(typing, refused, agent, cause):
    typing(*["pass"] * 5)
    message = refused("play", *TWO.split(), "--seat", f"player_1=agent_examples:{agent}")
    assert f"agent_examples:{agent} {cause}" in message and "pandemic-1.json" in message
    assert Game.load("pandemic-1.json").agent == "player_1"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--seat playr_1=human", "did you mean 'player_1'"),
        ("--seat player_1=humn", "did you mean 'human'"),
        ("--seat players=random", "no seat is left for you"),
        ("--opponent random", "an opponent needs a rival side"),
        ("--windows some", "choose from key, all, off"),
        ("--game dise", "did you mean 'dice'"),
        ("--seed -1", "a seed is a whole number"),
        ("--resume game.json --seed 1", "a save has its own set-up"),
        ("--resume game.json --set players=2", "a save has its own set-up"),
        ("--position lost.yaml", "can't read lost.yaml"),
        ("--preset hot_zones", "choose that game with --game dice"),
        ("--set challenges=mutation --set Challenges=lab", "challenges is given twice"),
        ("--game dice --set game=board", "game is given twice"),
        ("--seat player_1=random --seat player_1=human", "--seat player_1 is given twice"),
    ],
)
def test_a_mistaken_flag_is_named_and_leaves_no_file(refused, tmp_path, flags, cause):
    assert cause in refused("play", *flags.split())
    assert list(tmp_path.iterdir()) == []
