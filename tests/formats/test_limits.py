"""Input past a stated limit is refused before it is built, and real files are far within them."""

import json
from pathlib import Path

import pytest

from pandemic_agents import evaluate
from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.suites.suite import load_suite
from pandemic_env import Batch, Game, PandemicError
from pandemic_env.formats import files

ROOT = Path(__file__).parents[2]
YAML_READERS = {
    "config": load_config,
    "suite": load_suite,
    "components": lambda path: Game.new(components=path),
}
DOUBLING = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(80))
PAST_A_LIMIT = {
    "size": ("#" * 1_000_001, "over 1,000,000 bytes"),
    "nesting": ("- " * 33 + "x", "nested more than 32 deep"),
    "aliases": (DOUBLING, "over 15,000 values"),
    "an alias in itself": ("a: &a [*a]", "over 15,000 values"),
    "aliases of long text": (f"a: &a {'x' * 20_000}\nb: [{'*a,' * 100}]", "over 15,000 values"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
@pytest.mark.parametrize("kind", YAML_READERS)
def test_yaml_past_a_limit_is_refused(kind, limit, tmp_path):
    content, cause = PAST_A_LIMIT[limit]
    (tmp_path / "big.yaml").write_text(content)
    with pytest.raises(PandemicError, match=rf"big\.yaml.*{cause}"):
        YAML_READERS[kind](tmp_path / "big.yaml")


def test_yaml_at_the_limits_is_read():
    assert str(files.parse_yaml("- " * 32 + "1", "text")) == "[" * 32 + "1" + "]" * 32
    shared = files.parse_yaml("a: &a {x: 1}\nb: {<<: *a, y: 2}", "text")
    assert shared["b"] == {"x": 1, "y": 2}


@pytest.mark.parametrize(
    ("content", "cause"),
    [(" " * 4_000_001, "over 4,000,000 bytes"), ("[" * 33 + "1" + "]" * 33, "more than 32 deep")],
    ids=["size", "nesting"],
)
def test_json_past_a_limit_is_refused(content, cause, tmp_path):
    (tmp_path / "big.json").write_text(content)
    with pytest.raises(PandemicError, match=cause):
        Game.load(tmp_path / "big.json")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(2**40)  # A hole, which takes no room on the disk.
    with pytest.raises(PandemicError, match="over 4,000,000 bytes"):
        Game.load(tmp_path / "huge.json")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Batch(size=1_000_001), "1 to 1000000"),
        (lambda: evaluate("random", workers=513), "1 to 512"),
        (lambda: evaluate("random", games=10_000_001), "at most 10,000,000"),
        (lambda: load_config("default", ["workers=513"]), "512"),
        (lambda: load_config("default", ["ppo={games: 65536, steps: 65}"]), "at most 4,194,304"),
    ],
)
def test_a_number_past_its_limit_is_refused(call, cause):
    with pytest.raises(PandemicError, match=cause):
        call()


def test_real_files_use_under_a_tenth_of_each_limit(monkeypatch, tmp_path):
    for name in ("MAX_YAML_BYTES", "MAX_YAML_VALUES", "MAX_JSON_BYTES"):
        monkeypatch.setattr(files, name, getattr(files, name) // 10)
    game = Game.new(seed=0, players=6, mode="team", challenges=["mutation"])
    (tmp_path / "position.yaml").write_text(json.dumps(game.position()))
    game.play_out(0)
    game.save(tmp_path / "game.json")
    shipped = [*ROOT.glob("configs/**/*.yaml"), *ROOT.glob("pandemic_env/*/data/components.yaml")]
    assert all(map(files.read_yaml, [*shipped, tmp_path / "position.yaml"]))
    assert files.read_json(tmp_path / "game.json")["moves"]
