"""YAML as people write it, in files and in `--set KEY=VALUE`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Final, TypeVar

from pandemic_agents.errors import ConfigError
from pandemic_env.engine.rulebook import GAMES, rulebook_named
from pandemic_env.files import parse_yaml, read_yaml
from pandemic_env.names import lookup, normalise

SHIPPED: Final = Path(__file__).parent / "configs"

Value = TypeVar("Value")


def read_settings(source: str | os.PathLike[str], shipped: Path, kind: str) -> Any:
    """The content of a YAML file, or else of the one of that name in `shipped`."""
    file = _find(os.fspath(source), shipped, kind)
    if (data := read_yaml(file, ConfigError)) is None:
        raise ConfigError(f"{file} is empty")
    return data


def shipped_names(shipped: Path) -> list[str]:
    return sorted(path.stem for path in shipped.glob("*.yaml"))


def _find(source: str, shipped: Path, kind: str) -> Path:
    path = Path(source)
    if path.is_file():
        return path
    if path.name != source:
        raise ConfigError(f"there is no {kind} file at {source}")
    names = shipped_names(shipped)
    name = names[lookup(path.name.removesuffix(".yaml"), names, kind, error=ConfigError)]
    return shipped / f"{name}.yaml"


def is_option(name: str) -> bool:
    return name == "game" or any(name in rulebook_named(game).vocabulary.names for game in GAMES)


def split_assignment(text: str, flag: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise ConfigError(f"{flag} takes NAME=VALUE, not {text!r}")
    return key.strip(), value.strip()


def parse_assignment(text: str) -> tuple[str, Any]:
    key, value = split_assignment(text, "--set")
    return key, parse_yaml(value, f"--set {key}", ConfigError)


def normalise_keys(mapping: object, origin: str) -> dict[str, Any]:
    """The mapping with lower snake case keys, none of which may then coincide."""
    if not isinstance(mapping, Mapping):
        raise ConfigError(f"{origin} must hold `key: value` pairs")
    clean: dict[str, Any] = {}
    for key, value in mapping.items():
        name = normalise(str(key))
        if name in clean:
            raise ConfigError(f"{origin}: found duplicate key {name!r}")
        clean[name] = value
    return clean


def each_once(pairs: Iterable[tuple[str, Value]], origin: str) -> dict[str, Value]:
    named: dict[str, Value] = {}
    for name, value in pairs:
        if name in named:
            raise ConfigError(f"{origin} {name} is given twice")
        named[name] = value
    return named
