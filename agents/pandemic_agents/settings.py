"""YAML as people write it, in files and in `--set KEY=VALUE`."""

from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from pandemic_agents.errors import ConfigError
from pandemic_env.names import normalise


def parse_yaml(source: bytes | str, origin: str) -> Any:
    """Plain data from YAML 1.2, where `1e-4` is a number and a repeated key is an error."""
    try:
        return YAML(typ="safe", pure=True).load(source)
    except MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ConfigError(f"{origin}{line}: {error.problem}") from error
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        raise ConfigError(f"{origin} is not YAML: {' '.join(str(error).split())}") from error


def split_assignment(text: str, flag: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise ConfigError(f"{flag} takes NAME=VALUE, not {text!r}")
    return key.strip(), value.strip()


def parse_assignment(text: str) -> tuple[str, Any]:
    key, value = split_assignment(text, "--set")
    return key, parse_yaml(value, f"--set {key}")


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
