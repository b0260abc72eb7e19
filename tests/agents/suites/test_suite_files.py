"""Suites as people write them, and the shipped ones."""

import hashlib

import pytest

from pandemic_agents import evaluate
from pandemic_agents.errors import ConfigError
from pandemic_agents.evaluation.stand_ins import stand_ins
from pandemic_agents.settings.reading import SHIPPED, shipped_names
from pandemic_agents.suites.suite import load_suite
from pandemic_env import Game
from pandemic_env.board.options import PRESETS
from pandemic_env.dice.options import PRESETS as DICE_PRESETS

NAMES = shipped_names(SHIPPED / "suites")
FROZEN = {
    "adversarial": (2, "b0abc198"),
    "challenges": (1, "2c57f199"),
    "cooperative": (1, "19f5b77f"),
    "dice": (2, "092c865b"),
    "partners": (2, "d8dd4430"),
    "puzzles": (1, "10b9f164"),
    "quick": (2, "a327149b"),
    "teams": (2, "071d9913"),
}
CLEAN = """\
name: mine
games: 1000
scenarios:
  - name: pair
    preset: introductory
    options: {players: 2, challenges: [virulent_strain]}
  - name: rival
    preset: bioterrorist
    opponents: [heuristic]
    compare_with: pair
"""
AS_TYPED = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: text.replace("\n", "\n\n").encode(),
    "capitals": lambda text: text.replace("games", "Games").replace("heur", "Heur").encode(),
    "spaces": lambda text: text.replace("virulent_s", "Virulent S").replace("e_w", "e w").encode(),
    "an exponent": lambda text: text.replace("1000", "1e3").encode(),
    "one name for a list": lambda text: text.replace("[heuristic]", "heuristic").encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "suite.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_suite(path)

    return read


def meaning(suite):
    return [
        (each.name, each.resolved, each.frozen, each.compare_with, suite.games_of(each))
        for each in suite.scenarios
    ]


@pytest.mark.parametrize("form", AS_TYPED)
def test_a_file_as_typed_means_what_the_clean_one_does(read, form):
    assert meaning(read(AS_TYPED[form](CLEAN))) == meaning(read(CLEAN))


def test_a_bare_name_is_a_preset_and_the_file_names_the_suite(read):
    suite = read("scenarios: [heroic]")
    (scenario,) = suite.scenarios
    assert (suite.name, scenario.name, scenario.resolved.epidemics) == ("suite", "heroic", 6)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("version: 3\nscenarios: [solo]", "version 3"),
        ("scenarios: []", "at least 1"),
        ("senarios: [solo]", "did you mean 'scenarios'"),
        ("games: 1\ngames: 2\nscenarios: [solo]", 'duplicate key "games"'),
        ("games: 0\nscenarios: [solo]", "games"),
        ("scenarios: [solo, solo]", "two scenarios are called 'solo'"),
        ("scenarios: [solo, heroik]", "scenario 2 .*did you mean 'heroic'"),
        ("scenarios: [{players: 2, options: {players: 3}}]", "'players' is given twice"),
        ("scenarios: [{opponents: [random]}]", "needs a rival side"),
        ("scenarios: [{preset: team, partners: [], opponents: []}]", "exactly one"),
        ("scenarios: [solo, {preset: team, compare_with: sollo}]", "did you mean 'solo'"),
        ("scenarios: [solo, {preset: team, games: 9, compare_with: solo}]", "as many games"),
        ("scenarios: [{mix: [solo, heroic]}]", "no `mix`"),
        ("scenarios: [{partners: ['os:abort']}]", "never runs code"),
        ("scenarios: !!python/object/apply:os.abort []", "constructor"),
    ],
)
def test_a_mistake_is_named(read, content, cause):
    with pytest.raises(ConfigError, match=cause):
        read(content)


def test_the_shipped_suites_cover_every_preset():
    assert list(FROZEN) == NAMES
    scenarios = [each for name in NAMES for each in load_suite(name).scenarios]
    played = {(each.resolved.game, each.preset) for each in scenarios}
    assert played == {("board", p) for p in PRESETS} | {("dice", p) for p in DICE_PRESETS}


def test_the_shipped_suites_are_frozen():
    """This only detects change. If it is meant, raise the `revision` of the suites it touches."""
    found = {}
    for suite in map(load_suite, NAMES):
        games = [(each.name, each.frozen, suite.games_of(each)) for each in suite.scenarios]
        for each in suite.scenarios:
            rival = "heuristic" if len(each.resolved.sides) > 1 else None
            options = dict(each.setup.options, games=1, seed=suite.seed, opponent=rival)
            (row,) = evaluate("heuristic" if each.frozen else "random", **options)
            games.append((row.reason, row.decisions, row.outbreaks, *each.puzzles_key))
        found[suite.name] = suite.revision, hashlib.sha256(str(games).encode()).hexdigest()[:8]
    assert found == FROZEN


@pytest.mark.parametrize(
    ("options", "made_up"),
    [
        ({"preset": "standard"}, set()),
        ({"preset": "hinterlands"}, {"hinterlands"}),
        ({"preset": "team"}, {"goals", "awards"}),
        ({"game": "dice"}, {"track", "roles", "events"}),
    ],
)
def test_a_game_names_its_stand_ins(options, made_up):
    found = set(stand_ins(Game.new(seed=0, **options).options))
    assert found >= made_up
    assert bool(found) == bool(made_up)
