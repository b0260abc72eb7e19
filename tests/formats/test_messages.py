"""A mistake in a file that a person wrote gets a message with its place, its cause and its cure."""

import copy
import json
import re
from pathlib import Path

import pytest

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.settings.reading import SHIPPED
from pandemic_agents.suites.suite import load_suite
from pandemic_env import Game, OptionError, PandemicError, PositionError
from pandemic_env.board import options as board
from pandemic_env.dice import options as dice
from pandemic_env.formats.files import parse_yaml, read_yaml
from pandemic_env.options.base import DICE_NAMES

PACKAGE = Path(board.__file__).parents[1]
PYDANTIC = re.compile(r"should|Field req|Value error|not permitted|validation|instance of|\w\[")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cubes: {lima: 3}", "cubes.lima: expected a value for each colour, not 3"),
        ("cubes: {lima: 3}", "name the colour, as in {blue: 3}"),
        ("cubes: [lima]", "cubes: expected a value for each city, not ['lima']"),
        ("cubes: {lima: {red: 4}}", "cubes.lima.red: expected at most 3, not 4"),
        ("stations: atlanta", "stations: expected a list, not 'atlanta'"),
        ("stations: atlanta", "put it in brackets, as in [atlanta]"),
        ("stations:", "stations: expected a list, not an empty value: write [] for none"),
        ("stations: ['lima, paris']", "put it in brackets, as in [lima, paris]"),
        (f"stations: [{'lima,' * 7}]", "stations: expected at most 6 of them, not 7"),
        ("outbreaks: many", "outbreaks: expected a whole number, not 'many'"),
        ("players: [medic]", "players.0: expected keys with values, not 'medic'"),
        ("players: [medic]", "write them as {role: ..., city: ...}"),
        ("player_plan: {}", "player_plan.cards: this is required"),
    ],
)
def test_a_mistake_in_a_position(line, message):
    with pytest.raises(PositionError, match=re.escape(message)):
        Game.from_position({"players": [{}, {}]} | parse_yaml(line, "the test"))


def test_a_message_lists_only_the_first_few_mistakes():
    with pytest.raises(PositionError, match=r"player_deck\.4: [^.]*; and 95 more$"):
        Game.from_position({"players": [{}, {}], "player_deck": [7] * 100})


def places(value, path=()):
    """The path of each value. The items of a list are alike, so the first stands for all."""
    if isinstance(value, dict | list):
        for key in list(value)[: 20 if len(path) < 1 else 2] if isinstance(value, dict) else [0]:
            if value:
                yield (*path, key)
                yield from places(value[key], (*path, key))


FILES = {
    "position": (
        lambda: Game.new("lab", seed=1).position(),
        lambda path: Game.from_position(path, "lab"),
    ),
    "dice position": (
        lambda: Game.new(game="dice", seed=1).position(),
        lambda path: Game.from_position(path, game="dice"),
    ),
    "save": (lambda: Game.new(seed=1).replay().model_dump(mode="json"), Game.load),
    "config": (lambda: {"seed": 1, "rllib": False, "ppo": {"gamma": 1, "pool": []}}, load_config),
    "suite": (lambda: read_yaml(SHIPPED / "suites/teams.yaml"), load_suite),
    "components": (
        lambda: {"track": read_yaml(PACKAGE / "dice/data/components.yaml")["track"]},
        lambda path: Game.new(game="dice", components=path),
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_no_wrong_value_in_any_file_gets_pydantics_words(kind, tmp_path):
    make, read = FILES[kind]
    good, file, messages = make(), tmp_path / "file.json", []
    for *parents, key in places(good):
        for wrong in ("word", -1.5, None, [[]], {"a": 1}):
            holder = spoilt = copy.deepcopy(good)
            for parent in parents:
                holder = holder[parent]
            holder[key] = wrong
            file.write_text(json.dumps(spoilt))
            try:
                read(file)
            except PandemicError as error:
                messages.append(str(error).replace(str(tmp_path), ""))
    assert len(messages) > 10
    assert [each for each in messages if PYDANTIC.search(each) or "used here" in each] == []


@pytest.mark.parametrize(
    ("options", "game"),
    [
        ({"preset": "hot_zones"}, "dice"),
        ({"challenges": ["mutation", "Hot Zones"]}, "dice"),
        ({"expansions": "experimental_meds"}, "dice"),
        ({"mix": ["standard", "hot_zones"]}, "dice"),
        ({"mix": {"hot_zones": 2}}, "dice"),
        ({"game": "dice", "epidemics": 5}, "board"),
    ],
)
def test_a_name_from_the_other_game_is_told_the_flag_and_the_option(options, game):
    with pytest.raises(OptionError, match=f"belongs to the {game} .*--game {game}.*game='{game}'"):
        Game.new(**options)


def test_every_name_of_only_the_dice_game_is_known_as_one():
    on_board = {*board.PRESETS, *board.CHALLENGES, *board.EXPANSIONS}
    with_dice = {*dice.PRESETS, *dice.CHALLENGES, dice.EXPERIMENTAL_MEDS}
    assert set(DICE_NAMES) == with_dice - on_board
