"""An agent in a suite."""

import os
from dataclasses import dataclass

from pandemic_agents.registry.loading import as_policy, portable
from pandemic_agents.settings.agent_names import Agent, is_import_path, run_folder, usual_name
from pandemic_agents.suites.contents import declared_digest
from pandemic_agents.suites.identity import Identity
from pandemic_env.core.seats import SIDES
from pandemic_env.envs.seating import policy_side
from pandemic_env.formats.spelling import lookup


@dataclass(frozen=True)
class Entrant:
    """`digest` tells its weights or code from another's. Only a user's policy has an `identity`."""

    name: str
    agent: Agent
    source: str
    digest: str
    identity: Identity | None
    camps: frozenset[str]
    is_run_folder: bool

    @classmethod
    def of(cls, name: str, given: Agent) -> "Entrant":
        """A run folder is read once, since it may still be training."""
        agent = portable(given)
        policy, named = as_policy(agent), isinstance(given, str | os.PathLike)
        source = usual_name(str(given)) if named else f"{name}, from Python"
        is_run_folder = run_folder(given) is not None
        is_users = not named or (is_import_path(source) and not is_run_folder)
        identity = identify(agent) if is_users else None
        digest = identity.digest if identity else declared_digest(policy)
        sides = getattr(policy, "sides", SIDES)
        listed = [sides] if isinstance(sides, str) else sides
        camps = frozenset(policy_side(SIDES[lookup(side, SIDES, "side")]) for side in listed)
        return cls(name, agent, source, digest, identity, camps, is_run_folder)

    @property
    def key(self) -> str:
        """The same only for agents that play the same games. A run folder may have been moved."""
        return self.digest if self.is_run_folder else f"{self.source} {self.digest}"

    @property
    def may_change_unseen(self) -> bool:
        """Whether it may play differently because of a file or a service that it reads in play."""
        return self.identity is not None and not declared_digest(as_policy(self.agent))


def identify(agent: Agent) -> Identity:
    """The identity that a user's policy has now."""
    module = os.fspath(agent).partition(":")[0] if isinstance(agent, str | os.PathLike) else None
    return Identity.of(as_policy(agent), module)
