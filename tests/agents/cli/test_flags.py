"""What all commands do with their flags: repeats, lists, help and the version."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import pandemic_env
from pandemic_agents.checkpoints.config import Config, load_config
from pandemic_agents.errors import ConfigError
from pandemic_agents.output.console import shell_command
from pandemic_agents.settings.reading import LISTS, parse_seats, parse_settings
from pandemic_env.board.options import BoardOptions
from pandemic_env.dice.options import DiceOptions

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    ("texts", "key"),
    [
        (["challenges=mutation", "challenges=lab"], "challenges"),
        (["players=2", "Players=3"], "players"),
        (["event_windows=key", "Event-Windows=all"], "event_windows"),
        (["players=2", "options.players=3"], "players"),
        (["options={players: 2}", "players=3"], "players"),
        (["ppo.epochs=2", "PPO={Epochs: 3}"], "ppo.epochs"),
        (["league.rival_ppo={epochs: 2}", "league={rival_ppo: {}}"], "league.rival_ppo"),
    ],
)
def test_a_setting_given_twice_is_refused_in_any_spelling(texts, key):
    with pytest.raises(ConfigError, match=f"^{key} is given twice"):
        parse_settings(texts)


def test_a_repeated_list_is_told_how_to_be_one_list():
    with pytest.raises(ConfigError, match="--set challenges=FIRST,SECOND"):
        parse_settings(["challenges=mutation", "challenges=lab"])


def test_a_flag_and_its_setting_are_the_same_setting():
    assert parse_settings(["players=2"], game="dice", seed=None) == {"game": "dice", "players": 2}
    with pytest.raises(ConfigError, match="by --game and by --set game=board"):
        parse_settings(["game=board"], game="dice")


def test_different_keys_of_one_section_are_all_kept():
    settings = parse_settings(["ppo={epochs: 2}", "ppo={steps: 8}", "ppo.games=4"])
    assert settings == {"ppo": {"epochs": 2, "steps": 8}, "ppo.games": 4}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("roles=medic,scientist", ["medic", "scientist"]),
        ("Roles = medic, Operations Expert", ["medic", "Operations Expert"]),
        ("roles=[medic, scientist]", ["medic", "scientist"]),
        ("options.challenges=mutation,lab", ["mutation", "lab"]),
        ("mix=lab: 2, standard: 1", [{"lab": 2}, {"standard": 1}]),
        ("mix={lab: 2, standard: 1}", {"lab": 2, "standard": 1}),
        ("ppo.pool=runs/a,'runs/b,c'", ["runs/a", "runs/b,c"]),
        ("ppo.pool=random", ["random"]),
        ("roles=null", None),
        ("events=[]", []),
        ("components=my box, second edition.yaml", "my box, second edition.yaml"),
        ("start_from=runs/lr=1,seed=2", "runs/lr=1,seed=2"),
    ],
)
def test_a_list_needs_no_brackets_and_other_text_keeps_its_commas(text, value):
    assert list(parse_settings([text]).values()) == [value]


def test_every_option_and_setting_that_is_a_list_needs_no_brackets():
    lists = {"mix"}
    for model in (BoardOptions, DiceOptions, Config):
        schema = model.model_json_schema()
        sections = schema["$defs"].values() if model is Config else ()
        for part in (schema, *sections):
            for name, field in part["properties"].items():
                if any(each.get("type") == "array" for each in field.get("anyOf", [field])):
                    lists.add(name)
    assert lists == LISTS


def test_a_config_takes_lists_without_brackets():
    config = load_config(settings=["roles=medic,scientist", "ppo.pool=random,heuristic"])
    assert config.setup.resolve().options.roles == ("medic", "scientist")
    assert config.ppo.pool == ["random", "heuristic"]


def test_a_seat_given_twice_is_refused_in_any_spelling():
    with pytest.raises(ConfigError, match="--seat player_0 is given twice"):
        parse_seats(["player_0=random", "Player 0=heuristic"])


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("evaluate --agent random --preset lab --preset=heroic", "--preset"),
        ("evaluate --agent random --opponent random --opponent heuristic", "--opponent"),
        ("train --config lab --config solo", "--config"),
        ("play --agent random --agent heuristic", "--agent"),
        ("replay game.json --view all --view player_0", "--view"),
    ],
)
def test_a_flag_of_one_value_is_refused_twice(line, flag, refused):
    assert f"{flag} is given 2 times" in refused(*line.split())
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["", "train", "evaluate", "play", "replay"])
def test_every_command_has_a_version_and_short_help(name, command):
    version = f"pandemic-env {pandemic_env.__version__}\n"
    assert command(*name.split(), "--version") == (0, version, "")
    code, shown, _ = command(*name.split(), "-h")
    assert (code, shown) == command(*name.split(), "--help")[:2]
    assert shown.startswith(f"Usage: pandemic-env {name}")


def test_a_script_has_a_version():
    shown = subprocess.check_output([sys.executable, ROOT / "evaluate.py", "--version"], text=True)
    assert shown == f"pandemic-env {pandemic_env.__version__}\n"


def test_a_printed_command_survives_the_shell():
    folder = Path("runs/Ann's run; $HOME")
    words = shlex.split(shell_command("train", "--out", folder, "--seed", 3))
    assert words == ["pandemic-env", "train", "--out", str(folder), "--seed", "3"]


def test_an_unknown_config_is_told_the_choices(refused):
    message = refused("train", "--config", "nosuch")
    assert "there is no such file" in message
    assert "against_bioterrorist, bioterrorist, " in message
