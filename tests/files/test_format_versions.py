"""Each version of each format has a stored sample, so that later releases can be held to it."""

import json
import re
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pytest
from released import SAMPLES

import pandemic_agents
import pandemic_env
from pandemic_env.formats.files import read_yaml

PACKAGES = [Path(package.__file__).parent for package in (pandemic_env, pandemic_agents)]


class Format(NamedTuple):
    module: str  # It has the constant `VERSION`.
    pattern: str  # It finds the samples.
    first_version: int = 1
    place: tuple[str, ...] = ()  # The keys that lead to the mapping with `version`.


CHECKPOINTS = "pandemic_agents.checkpoints.record"
REPLAYS = "pandemic_env.engine.replay"
FORMATS = {
    "position": Format("pandemic_env.formats.positions", "positions/*.json"),
    "replay": Format(REPLAYS, "**/replays/*.json"),
    "components": Format("pandemic_env.options.components", "components_*.yaml"),
    "config": Format("pandemic_agents.checkpoints.config", "config*.yaml"),
    "checkpoint": Format(CHECKPOINTS, "**/checkpoint.json"),
    "league": Format(CHECKPOINTS, "*/league.json"),
    "seeds": Format(CHECKPOINTS, "*/seeds.json", first_version=2),
    "evaluation": Format("pandemic_agents.evaluation.report", "**/evaluation.json"),
    "exploit": Format("pandemic_agents.training.exploit.record", "*/exploit.json"),
    "dataset": Format("pandemic_agents.datasets.record", "*/dataset.json"),
    "puzzles": Format("pandemic_agents.puzzles.sets", "puzzles*.yaml"),
    "suite": Format("pandemic_agents.suites.suite", "suite*.yaml"),
    "suite results": Format("pandemic_agents.suites.results", "*/results.json"),
    "played games": Format("pandemic_agents.suites.played_games", "*/played.jsonl"),
    **{
        f"{game} layout": Format(
            f"pandemic_env.{game}.views.tensors", "expected*.json", place=("layouts", game)
        )
        for game in ("board", "dice")
    },
}


def version_of(sample, place):
    if sample.suffix == ".yaml":
        data = read_yaml(sample)
    else:  # In JSON lines, the first line has the version.
        data, _ = json.JSONDecoder().raw_decode(sample.read_text(encoding="utf-8"))
    for key in place:
        data = data[key]
    return data["version"]


@pytest.mark.parametrize("name", FORMATS)
def test_each_version_has_a_sample(name):
    module, pattern, first_version, place = FORMATS[name]
    versions = set(range(first_version, import_module(module).VERSION + 1))
    stored = {version_of(sample, place) for sample in SAMPLES.glob(pattern)}
    assert stored == versions, f"add a {name} as samples/{pattern}, with a test that opens it"


def test_every_format_with_a_version_is_listed():
    versioned = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts)
        for package in PACKAGES
        for path in package.rglob("*.py")
        if re.search(r"^(\w+_)?VERSION\b.* = \d", path.read_text(encoding="utf-8"), re.MULTILINE)
    }
    assert versioned == {each.module for each in FORMATS.values()}
