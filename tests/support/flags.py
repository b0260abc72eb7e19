"""Command lines for tests that change part of a shared list of settings."""

import json

from pandemic_agents.settings.reading import parse_assignment

_SECTIONS = ("network", "imitation", "ppo", "league", "evaluation")


def set_flags(*settings):
    """`--set` flags for these `KEY=VALUE`s. Commands refuse a repeat, so only the last is kept."""
    values = {}
    for key, value in map(parse_assignment, settings):
        if key in _SECTIONS:
            values |= {f"{key}.{name}": inner for name, inner in value.items()}
        else:
            values[key] = value
    return [f"--set={key}={json.dumps(value)}" for key, value in values.items()]
