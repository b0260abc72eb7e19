"""An agent in a suite."""

import hashlib
import inspect
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pandemic_agents.names import Agent, is_import_path, run_folder, usual_name
from pandemic_agents.registry import as_policy, portable
from pandemic_env.core.seats import SIDES
from pandemic_env.faces.seating import camp_of
from pandemic_env.names import lookup


@dataclass(frozen=True)
class Entrant:
    """`digest` tells its weights or code from another's, and `identity` whose games are its own."""

    name: str
    agent: Agent
    source: str
    digest: str
    identity: str
    camps: frozenset[str]
    is_users: bool
    may_change_unseen: bool

    @classmethod
    def of(cls, name: str, given: Agent) -> "Entrant":
        """A run folder is read once, since it may still be training."""
        agent = portable(given)
        policy, named = as_policy(agent), isinstance(given, str | os.PathLike)
        source = usual_name(str(given)) if named else f"{name}, from Python"
        is_users = not named or is_import_path(source)
        weights = str(getattr(policy, "digest", ""))
        digest = f"{_code_digest(policy)} {weights}".strip() if is_users else weights
        identity = digest if run_folder(given) else f"{source} {digest}"
        sides = getattr(policy, "sides", SIDES)
        listed = [sides] if isinstance(sides, str) else sides
        camps = frozenset(camp_of(SIDES[lookup(side, SIDES, "side")]) for side in listed)
        return cls(name, agent, source, digest, identity, camps, is_users, is_users and not weights)


def _code_digest(policy: object) -> str:
    """That of the file that defines a policy. One typed at a prompt has none."""
    with suppress(TypeError, OSError):
        path = inspect.getfile(policy if inspect.isroutine(policy) else type(policy))
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    return ""
