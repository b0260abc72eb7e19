"""Loading a policy from an agent's name."""

import inspect
import os
import pkgutil
import re
from functools import cache
from pathlib import Path
from typing import cast

from pandemic_agents.errors import AgentError, needs_extra
from pandemic_agents.provenance.user_code import is_our_module
from pandemic_agents.settings.agent_names import (
    BASELINES,
    BUDGETED,
    Agent,
    is_import_path,
    run_folder,
)
from pandemic_env.briefings.policy import TextPolicy
from pandemic_env.engine.layout import Layout
from pandemic_env.formats.spelling import lookup
from pandemic_env.policies import Policy


def load(name: str | os.PathLike[str]) -> Policy:
    """Load an agent as a policy, which is a callable from a view to an action id.

    Args:
        name: One of these:

            - a baseline: `"random"`, `"heuristic"`, `"planner"` or `"pretrained"`;
            - the planner with a budget of nodes, such as `"planner@10k"`;
            - the path of a training run's folder, for its best network;
            - `"module:callable"`, which is imported. A class is called with no arguments.

    Returns:
        The policy.

    Raises:
        AgentError: The name is unknown, the import fails or gives no policy, or the agent is a
            network and the `train` extra is not installed.
        RunError: The folder holds no run, or a damaged one.

    Example:
        >>> from pandemic_agents import load
        >>> from pandemic_env import Game
        >>> policy = load("heuristic")
        >>> game = Game.new("introductory", players=2, seed=0)
        >>> view = game.view(game.agent)
        >>> policy(view) in view.legal_actions()
        True
    """
    if folder := run_folder(name):
        with needs_extra("train"):
            from pandemic_agents.networks.policy import TrainedPolicy
        return TrainedPolicy(folder)
    text = os.fspath(name)
    if is_import_path(text):
        return _import_policy(text)
    if budgeted := BUDGETED.fullmatch(text):
        return _planner_with(budgeted[1])
    file = text.rpartition(":")[0]
    if (file or text).endswith(".py") or (file and Path(f"{file}.py").is_file()):
        raise AgentError(_file_instead_of_module_message(text))
    if Path(text).name != text or Path(text).is_file():
        raise AgentError(f"there is no run folder at {text}")
    baseline = lookup(text, tuple(BASELINES), "agent", error=AgentError)
    with needs_extra("train"):
        return cast(Policy, pkgutil.resolve_name(tuple(BASELINES.values())[baseline])())


def as_policy(agent: Agent) -> Policy:
    """The policy of an agent that is given either by name or as a policy."""
    if not isinstance(agent, str | os.PathLike):
        return _checked(agent, "the agent")
    return load(agent) if run_folder(agent) else _load_once(os.fspath(agent))


@cache
def _load_once(name: str) -> Policy:
    """`load`, cached: every job of an evaluation needs the policy, which may be a large model."""
    return load(name)


def portable(agent: Agent) -> Agent:
    """The agent in a form that can be sent to another machine: a run folder is loaded now."""
    return as_policy(agent) if run_folder(agent) else agent


def runs_user_code(agent: Agent) -> bool:
    """Whether playing this agent runs any of the user's code."""
    if isinstance(agent, str | os.PathLike):
        return is_import_path(os.fspath(agent))
    return isinstance(agent, TextPolicy) or not is_our_module(type(agent).__module__)


def _planner_with(budget: str) -> Policy:
    from pandemic_agents.planner import Planner

    if not (nodes := re.fullmatch(r"([1-9][0-9]{0,8})(k?)", budget.lower())):
        raise AgentError(f"a planner's budget is its nodes, as in planner@10k, not {budget!r:.60}")
    return Planner(int(nodes[1]) * (1000 if nodes[2] else 1))


def _import_policy(path: str) -> Policy:
    try:
        found = pkgutil.resolve_name(path)
        policy = found() if inspect.isclass(found) else found
    except SystemExit as error:
        raise AgentError(
            f"cannot load {path}: it called sys.exit({error.code!r}) while it was being loaded. "
            'Put the code that runs as a script under `if __name__ == "__main__":`'
        ) from error
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and path.partition(":")[0].endswith(".py"):
            raise AgentError(_file_instead_of_module_message(path)) from error
        raise AgentError(f"cannot load {path}: {type(error).__name__}: {error}") from error
    return _checked(policy, path)


def _file_instead_of_module_message(text: str) -> str:
    file, _, name = text.rpartition(":") if ":" in text else (text, "", "policy")
    path = Path(file)
    message = f"{text} names a file, but a policy is named by its module: write {path.stem}:{name}"
    if path.parent != Path():
        message += f", and run the command in {path.parent} or add that folder to PYTHONPATH"
    return message


def _checked(policy: object, name: str) -> Policy:
    if callable(policy) or hasattr(policy, "start"):
        return cast(Policy, policy)
    if hasattr(policy, "act_batch"):
        raise AgentError(
            f"{name} has only `act_batch`, but a policy must also decide from a single view. Add "
            "`def __call__(self, view): return self.act_batch(view.observe()['observation'][None], "
            "view.mask()[None])[0]`"
        )
    raise AgentError(
        f"{name} is a {type(policy).__name__}, not a policy, which is a callable from a view to "
        "an action"
    )


def game_of(policy: Policy) -> str | None:
    """The game that a policy is limited to, if it has a `layout` as networks do, or else None."""
    layout = getattr(policy, "layout", None)
    return layout.game if isinstance(layout, Layout) else None


def policy_for(game: str, agent: Agent) -> Policy:
    """The agent's policy, after checking that it can play this game."""
    policy = as_policy(agent)
    if (own := game_of(policy)) not in (None, game):
        name = getattr(policy, "name", "this policy") if agent is policy else agent
        raise AgentError(f"{name} plays only the {own} game, not the {game} game")
    return policy
