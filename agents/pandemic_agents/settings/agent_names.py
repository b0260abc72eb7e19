"""Telling what kind of agent a name stands for, without loading it."""

import os
import re
from pathlib import Path
from typing import Final

from pandemic_env.formats.spelling import normalise
from pandemic_env.policies import Policy

BASELINES: Final = {
    "random": "pandemic_env.policies:RandomPolicy",
    "heuristic": "pandemic_agents.registry.either_game:EitherHeuristic",
    "planner": "pandemic_agents.planner:Planner",
    "pretrained": "pandemic_agents.pretrained.policy:Pretrained",
}
IMPORT_PATH: Final = re.compile(r"[\w.]+:[\w.]+")
BUDGETED: Final = re.compile(r"planner@(.*)", re.IGNORECASE)
Agent = Policy | str | os.PathLike[str]


def run_folder(agent: Agent) -> Path | None:
    """The folder that `agent` names, if any.

    A baseline's name always means the baseline. For a folder called `random`, write `./random`.
    """
    if not isinstance(agent, str | os.PathLike):
        return None
    if isinstance(agent, str) and agent.isalpha() and normalise(agent) in BASELINES:
        return None
    return Path(agent) if os.fspath(agent) and Path(agent).is_dir() else None


def canonical_name(name: str) -> str:
    """The name to show in results: a baseline's in lower case, and any other as it was typed."""
    is_baseline = BUDGETED.fullmatch(name) or (name.isalpha() and normalise(name) in BASELINES)
    return name.lower() if is_baseline else name


def is_import_path(name: str) -> bool:
    return IMPORT_PATH.fullmatch(name) is not None
