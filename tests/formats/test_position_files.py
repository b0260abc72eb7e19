"""A position may be given as the path of a JSON or YAML file, wherever a position goes."""

import json
from pathlib import Path

import gymnasium
import pytest

import pandemic_env
from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.suites.suite import load_suite
from pandemic_env import Batch, Game, PandemicError, PositionError

POSITION = {
    "players": [{"role": "medic", "hand": ["paris"]}, {"role": "scientist", "city": "lima"}],
    "cubes": {"paris": {"blue": 3}},
}
GYM_ID = "pandemic/Board-v0"
AS_YAML = """\
players:
  - {role: medic, hand: [paris]}
  - {role: scientist, city: lima}
cubes:
  paris: {blue: 3}
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("puzzle.json").write_text(json.dumps(POSITION, indent="\t"))
    Path("puzzle.yaml").write_text(AS_YAML)


def first_observation(env, **reset):
    return env.reset(seed=0, **reset)[0]


def aec_observation(env, **reset):
    env.reset(seed=0, **reset)
    return env.observe("player_0")["observation"]


WAYS = {
    "game": lambda position: Game.from_position(position).observe("player_0")["observation"],
    "aec": lambda position: aec_observation(pandemic_env.env(position=position)),
    "aec reset": lambda position: aec_observation(
        pandemic_env.env(players=2), options={"position": position}
    ),
    "parallel": lambda position: first_observation(pandemic_env.parallel_env(position=position))[
        "player_0"
    ]["observation"],
    "gymnasium": lambda position: first_observation(gymnasium.make(GYM_ID, position=position)),
    "gymnasium reset": lambda position: first_observation(
        gymnasium.make(GYM_ID, players=2), options={"position": position}
    ),
    "batch": lambda position: Batch(size=1, seed=0, position=position).game(0).state(),
}


@pytest.mark.parametrize("path", ["puzzle.json", Path("puzzle.yaml")])
@pytest.mark.parametrize("way", WAYS)
def test_a_file_gives_the_game_that_its_content_gives(way, path):
    assert WAYS[way](path).tolist() == WAYS[way](POSITION).tolist()


def test_a_dice_position_comes_from_a_file_too():
    Path("dice.yaml").write_text("players: [{}, {region: 3}]\nregions: {1: {red: 2}}")
    position = Game.from_position("dice.yaml", game="dice").position()
    assert position["regions"] == {"region_1": {"red": 2}}
    with pytest.raises(PositionError, match=r"in dice\.yaml: .*--game dice"):
        Game.from_position("dice.yaml")


def test_an_environment_and_its_saves_do_not_need_the_file_again():
    env = pandemic_env.env(position="puzzle.yaml")
    Game.from_position("puzzle.yaml").save("save.json")
    Path("puzzle.yaml").unlink()
    assert aec_observation(env).tolist() == WAYS["aec"](POSITION).tolist()
    assert Game.load("save.json").position()["cubes"] == {"paris": {"blue": 3}}


@pytest.mark.parametrize(
    "content",
    [
        AS_YAML.encode("utf-8-sig"),
        AS_YAML.encode("utf-16"),
        AS_YAML.replace("\n", "\r\n").encode(),
        AS_YAML.replace("lima", "LIMA").replace("cubes", "Cubes").encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_game(content):
    Path("saved.yml").write_bytes(content)
    assert Game.from_position("saved.yml").position() == Game.from_position(POSITION).position()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("lost.json", None, "can't read lost.json"),
        ("empty.yaml", "", "empty.yaml must be a JSON or YAML file of keys and values"),
        ("cut.json", '{"players": [', "cut.json is not valid JSON"),
        ("twice.yaml", AS_YAML + "cubes: {}", 'twice.yaml, line 6: found duplicate key "cubes"'),
        ("tabs.yaml", AS_YAML.replace("  ", "\t"), "tabs.yaml, line 2: .*indent with spaces"),
        ("blank.yaml", AS_YAML.replace("lima", ""), "city: unknown city: the value is empty"),
        ("new.yaml", AS_YAML + "version: 99", "new.yaml has format version 99"),
        ("wrong.yaml", AS_YAML + "stations: atlanta", "in wrong.yaml: stations: expected a list"),
        ("save.json", Game.new(seed=0).replay().encoded().decode(), "save.json is a saved game"),
        ("code.yaml", "players: !!python/object/apply:os.getpid []", "code.yaml, line 1"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_named(name, content, cause):
    if content is not None:
        Path(name).write_text(content)
    with pytest.raises(PositionError, match=cause):
        Game.from_position(name)


READERS = {
    "config": ("preset: standard\nposition: {}", lambda path: load_config(path).position),
    "suite": ("scenarios:\n- position: {}", lambda path: load_suite(path).scenarios[0].position),
}


@pytest.mark.parametrize("kind", READERS)
def test_a_path_in_a_file_is_looked_for_beside_it_and_then_in_the_working_directory(kind):
    text, read = READERS[kind]
    (file := Path("study/mine.yaml")).parent.mkdir()
    file.write_text(text.format("puzzle.yaml"))
    assert read(file) == POSITION
    Path("study/puzzle.yaml").write_text(AS_YAML + "outbreaks: 3")
    assert read(file) == POSITION | {"outbreaks": 3}
    file.write_text(text.format("lost.yaml"))
    with pytest.raises(PandemicError, match=r"study/mine\.yaml: .*can't read study/lost\.yaml"):
        read(file)


def test_a_setting_names_a_position_file():
    assert load_config(settings=["position=puzzle.json"]).position == POSITION
