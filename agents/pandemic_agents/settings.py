"""YAML as people write it, in files and in `--set KEY=VALUE`."""

from collections.abc import Mapping
from typing import Any

from pandemic_agents.errors import ConfigError
from pandemic_env.files import parse_yaml
from pandemic_env.names import normalise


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
