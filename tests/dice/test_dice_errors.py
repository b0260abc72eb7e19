"""Bad input to the dice game names its cause, and an owner's components work as they are typed."""

from pathlib import Path
from random import Random

import pytest

import pandemic_env
from pandemic_env import (
    Batch,
    FileFormatError,
    Game,
    IllegalMoveError,
    OptionError,
    PositionError,
    dice_env,
)
from pandemic_env.board import options as board_options
from pandemic_env.dice import options as dice_options
from pandemic_env.options.base import OWN_OPTIONS
from support.dice_playouts import prompts_of

BUILT_IN = Path(pandemic_env.__file__).parent / "dice/data/components.yaml"
POSITION = {
    "players": [{"role": "scientist"}, {"role": "medic", "region": 4}],
    "dice": ["fly", "treat"],
    "regions": {"region_1": {"blue": 2}},
    "cdc": {"red": 1},
    "on_show": ["airlift"],
}
BOARD_POSITION = {"players": [{"city": "lima"}, {"city": "paris"}]}
CLINIC = {"cost": 1, "effect": "treat_anywhere"}


def at(position=POSITION, **options):
    return Game.from_position(position, game="dice", **options)


def box(*names):
    """Ten Events that each treat one die anywhere."""
    return {"events": dict.fromkeys([*names, *(f"spare {n}" for n in range(10))][:10], CLINIC)}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"preset": "hot zone"}, "did you mean 'hot_zones'"),
        ({"preset": "legendary"}, "choose from introductory, standard, heroic"),
        ({"dificulty": "heroic"}, "did you mean 'difficulty'"),
        ({"difficulty": "herioc"}, "did you mean 'heroic'"),
        ({"players": 6}, "takes 2 to 5, not 6"),
        ({"players": True}, "players: expected a number"),
        ({"challenges": ["lab"]}, "unknown challenge 'lab'; choose from mutation, hot_zones"),
        ({"challenges": ["mutation", "Mutation"]}, "listed twice"),
        ({"expansions": ["on_the_brink"]}, "choose from experimental_meds"),
        ({"mode": "solo"}, "mode of the dice game 'solo'"),
        ({"roles": ["medic"]}, "1 are listed for 4"),
        ({"players": 2, "roles": ["medic", "sientist"]}, "did you mean 'scientist'"),
        ({"events": ["air lift"]}, "did you mean 'airlift'"),
        ({"events": ["airlift"], "components": box()}, "unknown Event 'airlift'"),
        ({"epidemics": 5}, "'epidemics' belongs to the board game"),
        ({"game": "board"}, "plays the dice game"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(OptionError, match=cause):
        dice_env(**options)


@pytest.mark.parametrize("make", [pandemic_env.env, Game.new, Batch])
@pytest.mark.parametrize("options", [{"difficulty": "heroic"}, {"preset": "Hot Zones"}])
def test_the_board_game_points_to_the_dice_game(make, options):
    with pytest.raises(OptionError, match="game='dice'"):
        make(**options)


def test_every_option_of_only_one_game_is_known_as_that_games():
    board, dice = set(board_options.OPTION_NAMES), set(dice_options.OPTION_NAMES)
    own = dict.fromkeys(board - dice, "board") | dict.fromkeys(dice - board, "dice")
    assert own == OWN_OPTIONS


def test_the_game_may_be_named_as_any_option_may():
    assert Batch(size=1, Game="Dice").options == pandemic_env.env(Game="Dice").options


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("treat bleu", "did you mean 'treat blue'"),
        ("fly erope", "did you mean 'fly europe'"),
        ("event airlif", "did you mean 'event airlift'"),
        ("drive chicago", "names nothing here; choose from pass, fly region_2"),
        ("fly 1", "'fly region_1' is not legal"),
        ("sail 2", "needs a neighbouring region, a Sail result"),
        ("treat blue with treat_twice", "'with treat_twice' is not legal"),
        ("reroll fly_or_sail", "'reroll fly_or_sail' is not legal"),
        ("event airlift paying blue player_1 3", "choose from paying red"),
        ("event airlift player_1", "unfinished: choose from region_1"),
        ("fly 2 3", "words to spare"),
        (3, "some words"),
    ],
)
def test_a_bad_move_is_named_and_changes_nothing(move, cause):
    game = at()
    with pytest.raises(IllegalMoveError, match=cause):
        game.play(move)
    assert (game.position(), game.log()) == (at().position(), at().log())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"centre": {}}, "did you mean 'center'"),
        ({"phase": "action"}, "did you mean 'actions'"),
        ({"phase": "over"}, "only in the phase start or actions or give"),
        ({"phase": "cure"}, "dice belong to the phase 'actions'"),
        ({"version": 2}, "version 2"),
        ({"turn": 2}, "turn names a seat"),
        ({"dice": ["tret"]}, "did you mean 'treat'"),
        ({"dice": ["dollar"]}, "scientist's dice have no dollar"),
        ({"dice": ["fly"] * 6}, "only 5 dice"),
        ({"regions": {"east asa": {}}}, "did you mean 'east_asia'"),
        ({"regions": {7: {}}}, "unknown region 7"),
        ({"regions": {2: {}, "Europe": {}}}, "'region_2' is given twice"),
        ({"regions": {2: {"blue": 4}}}, "region_2.blue.*3, not 4"),
        ({"center": {"purple": 1}}, "purple needs the mutation challenge"),
        ({"center": {"blue": 11}}, "1 more blue"),
        ({"cured": ["blue", "yellow", "black", "red"]}, "already won"),
        ({"infection_marker": 10**30}, "below 28"),
        ({"hot_zones": {}}, "hot_zones challenge, which is off"),
        ({"on_show": ["airlif"]}, "did you mean 'airlift'"),
        ({"event_deck": ["Airlift"]}, "'airlift' appears 2 times"),
        ({"players": [{"role": "medic"}] * 2}, "'medic' appears 2 times"),
    ],
)
def test_a_bad_position_is_named(changes, cause):
    with pytest.raises(PositionError, match=cause):
        at(POSITION | changes)


def test_a_position_of_the_other_game_is_named():
    with pytest.raises(PositionError, match="game='dice'"):
        Game.from_position(POSITION)
    for position in (BOARD_POSITION, Game.new(seed=0).position()):
        with pytest.raises(PositionError, match="game='board'"):
            at(position)


def test_a_position_holds_whatever_events_have_added_up_to():
    assert (
        at(POSITION | {"this_turn": {"cure_bonus": 36}}).position()["this_turn"]["cure_bonus"] == 36
    )


@pytest.mark.parametrize(
    ("chance", "cause"),
    [
        ({"player_dice": []}, "did you mean 'player_die'"),
        ({"intensify": []}, "choose from roles, events, bag"),
        ({"bag": "blue"}, "bag: .*list"),
        ({"bag": ["bleu"]}, "did you mean 'blue'"),
        ({"bag": ["purple"]}, "'purple' is not among"),
        ({"infection_die": [7]}, "choose from cross, 1"),
        ({"cure_die": [True]}, "expected a number"),
        ({"player_die": ["dollar"]}, "'dollar' is not among"),
        ({"bag": [["blue", "red"]]}, "bag: .*no inner brackets"),
        ({"roles": ["medic", "scientist"]}, "roles: .*list"),
        ({"cure_die": [-2]}, "2"),
    ],
)
def test_a_bad_script_is_named(chance, cause):
    with pytest.raises(OptionError, match=cause):
        Game.new(game="dice", seed=0, chance=chance)


def test_a_replay_names_its_game_in_either_place_but_not_two_games():
    replay = at().replay().model_dump()
    with pytest.raises(FileFormatError, match="'board', but 'dice' in the options"):
        pandemic_env.Replay(**replay | {"game": "board"}).final_game()
    del replay["game"]
    assert pandemic_env.Replay(**replay).final_game().position() == at().position()


def edited(folder, old="", new="", encoding="utf-8"):
    text = BUILT_IN.read_text()
    assert old in text
    (folder / "box.yaml").write_text(text.replace(old, new, 1), encoding=encoding)
    return folder / "box.yaml"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version: 1", "version: 2", "version 2, and this release reads version 1"),
        ("track:\n", "trak:\n", "did you mean 'track'"),
        ("track:\n", "track: [\n", "line"),
        ("rate: 3", "rate: 0", r"track.segments.0.rate"),
        ("heroic: 8", "heroic: 28", "below 28 for heroic"),
        ("  medic:", "  medik:", "did you mean 'medic'"),
        ("dice: 7", "dice: 10", "roles.generalist.dice"),
        ("treat_thrice", "treat_trice", "did you mean 'treat_thrice'"),
        ("treat_thrice, ", "", "roles.medic.faces.*6"),
        ("[biohazard, sail", "[fly, sail", "needs a biohazard"),
        ("[courier]", "[curier]", "did you mean 'courier'"),
        ("effect: hospital", "effect: hospitl", "did you mean 'hospital'"),
        ("cost: 1", "cost: 0", "events.airlift.cost: a cost is 1 to 9"),
        ("  airlift:", "  #", "has 10 cards, not 9"),
        ("  airlift:", "  Borrowed Time:", "'borrowed_time' is given twice"),
        ("  airlift:", "  blood_drive:", "'blood_drive' is in both boxes"),
        ("  airlift:", '  "?!":', "needs a letter or a digit"),
        ("  airlift:", "  null:", "put it in quotes"),
        ("  airlift:", "  Blood Drive Paying Red:", "reads as buying 'blood_drive'"),
    ],
)
def test_a_bad_components_file_is_named(tmp_path, old, new, cause):
    with pytest.raises(OptionError, match=cause):
        dice_env(components=edited(tmp_path, old, new))


def story(components):
    *_, game = prompts_of(Game.new(game="dice", seed=1, components=components), Random(0))
    return game.log()


@pytest.mark.parametrize(
    "edit",
    [
        {"encoding": "utf-8-sig"},
        {"old": "{introductory: 0, standard: 4", "new": "{Intro: 0, Normal: 4"},
        {"old": "[courier]", "new": "Courier"},
        {
            "old": "one_quiet_night: {source: stand_in, cost: 3",
            "new": "One Quiet Night: {Cost: '3'",
        },
    ],
)
def test_a_file_as_people_type_it_gives_the_same_game(tmp_path, edit):
    assert story(edited(tmp_path, **edit)) == story(None)


def test_events_take_their_ids_in_each_files_own_order():
    first = pandemic_env.layout("dice").blocks["event"][0]
    for names in (["one", "two"], ["two", "one"]):
        view = Game.new(game="dice", seed=0, components=box(*names)).view("player_0")
        assert view.describe(first) == f"event {names[0]}"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("{seat} {0} %s {", "seat_0_s"),
        ("Médecins sans Frontières!", "medecins_sans_frontieres"),
        ("Карантин", "karantin"),
        (911, "911"),
        ("Region 2", "region_2"),
        ("Pass", "pass"),
        ("Clinic 1", "clinic_1"),
        ("Clinic Blue", "clinic_blue"),
        ("X2", "x2"),
    ],
)
def test_an_owners_event_works_by_its_name_in_moves_logs_and_saves(tmp_path, typed, name):
    position = POSITION | {"cdc": {"red": 2}, "on_show": ["clinic"], "event_deck": [typed]}
    game = at(position, components=box("Clinic", typed), events=["Clinic", typed])
    assert f"Event {name}, cost 1" in game.text()
    game.play(f"event {typed}")
    game.play("event clinic region_1 blue")
    assert f"{name} goes on show" in game.log()
    assert [line for line in game.log() if ": event" in line] == [
        f"player_0: event {bought} paying red region_1 blue" for bought in (name, "clinic")
    ]
    game.save(tmp_path / "game.json")
    assert Game.load(tmp_path / "game.json").log() == game.log()


def test_an_event_that_is_not_on_show_is_not_taken_for_one_with_a_shorter_name():
    game = at(POSITION | {"on_show": ["clinic"]}, components=box("Clinic", "Clinic 1"))
    with pytest.raises(IllegalMoveError, match="'event clinic_1' is not legal"):
        game.play("event Clinic 1")
