"""Policies by name."""

import inspect
import os
import pkgutil
import re
from pathlib import Path
from typing import Final, cast

from pandemic_agents.errors import AgentError, needs_extra
from pandemic_env.names import lookup, normalise
from pandemic_env.policies import Policy

BASELINES: Final = {
    "random": "pandemic_env.policies:RandomPolicy",
    "heuristic": "pandemic_agents.either_game:EitherHeuristic",
    "planner": "pandemic_agents.planner:Planner",
    "pretrained": "pandemic_agents.pretrained.policy:Pretrained",
}
IMPORT_PATH: Final = re.compile(r"[\w.]+:[\w.]+")
BUDGETED: Final = re.compile(r"planner@(.*)", re.IGNORECASE)

Agent = Policy | str | os.PathLike[str]


def load(name: str | os.PathLike[str]) -> Policy:
    """The policy called `name`: a baseline, `planner@NODES`, a run folder, or `module:callable`."""
    if folder := run_folder(name):
        with needs_extra("train"):
            from pandemic_agents.networks.policy import NetworkPolicy
        return NetworkPolicy.load(folder)
    text = os.fspath(name)
    if is_import_path(text):
        return _import_policy(text)
    if budgeted := BUDGETED.fullmatch(text):
        return _planner_with(budgeted[1])
    if Path(text).name != text or Path(text).is_file():
        raise AgentError(f"there is no run folder at {text}")
    baseline = lookup(text, tuple(BASELINES), "agent", error=AgentError)
    with needs_extra("train"):
        return cast(Policy, pkgutil.resolve_name(tuple(BASELINES.values())[baseline])())


def as_policy(agent: Agent) -> Policy:
    if isinstance(agent, str | os.PathLike):
        return load(agent)
    return agent


def portable(agent: Agent) -> Agent:
    """The agent in a form that needs none of this machine's files: a run folder is read now."""
    return as_policy(agent) if run_folder(agent) else agent


def run_folder(agent: Agent) -> Path | None:
    """The folder that `agent` names, if any. A baseline's name wins: `./random` is a folder."""
    if not isinstance(agent, str | os.PathLike):
        return None
    if isinstance(agent, str) and agent.isalpha() and normalise(agent) in BASELINES:
        return None
    return Path(agent) if os.fspath(agent) and Path(agent).is_dir() else None


def usual_name(name: str) -> str:
    """A baseline has one name in results, however it was typed."""
    is_baseline = BUDGETED.fullmatch(name) or (name.isalpha() and normalise(name) in BASELINES)
    return name.lower() if is_baseline else name


def is_import_path(name: str) -> bool:
    return IMPORT_PATH.fullmatch(name) is not None


def _planner_with(budget: str) -> Policy:
    from pandemic_agents.planner import Planner

    if not (nodes := re.fullmatch(r"([1-9][0-9]{0,8})(k?)", budget.lower())):
        raise AgentError(f"a planner's budget is its nodes, as in planner@10k, not {budget!r:.60}")
    return Planner(int(nodes[1]) * (1000 if nodes[2] else 1))


def _import_policy(path: str) -> Policy:
    try:
        found = pkgutil.resolve_name(path)
        policy = found() if inspect.isclass(found) else found
    except Exception as error:
        raise AgentError(f"cannot load {path}: {type(error).__name__}: {error}") from error
    if not callable(policy) and not hasattr(policy, "start"):
        raise AgentError(f"{path} is a {type(policy).__name__}, not a policy")
    return cast(Policy, policy)
