"""An agent in a suite."""

import os
from dataclasses import dataclass, replace
from typing import Self

from pandemic_agents.checkpoints.record import Record, read_record
from pandemic_agents.provenance.contents import declared_digest
from pandemic_agents.provenance.identity import Identity
from pandemic_agents.provenance.opened_files import OpenedFiles
from pandemic_agents.registry.loading import as_policy, own_class_of, portable
from pandemic_agents.settings.agent_names import Agent, canonical_name, is_import_path, run_folder
from pandemic_agents.settings.own_code import RunName, name_of
from pandemic_env.core.seats import SIDES
from pandemic_env.envs.seating import policy_side
from pandemic_env.formats.spelling import lookup


@dataclass(frozen=True)
class SuiteAgent:
    """An agent that the user entered, one training seed of it, or a scenario's frozen agent.

    Attributes:
        name: Its name in the report.
        agent: Its policy, or a name that any worker can load.
        source: How it was given, such as `heuristic` or `mine:policy`.
        digest: Tells its weights or code from another's.
        identity: What is compared when a suite resumes. Baselines have none, and nor do run folders
            of a built-in network.
        sides: The sides that it can play: `players`, `bioterrorist` or both.
        record: Its checkpoint's record, if it was given as a run folder.
        read_on_load: The files that were read to load it, if the suite loaded it.
    """

    name: str
    agent: Agent
    source: str
    digest: str
    identity: Identity | None
    sides: frozenset[str]
    record: Record | None
    read_on_load: frozenset[str]

    @classmethod
    def of(cls, name: str, given: Agent, known_as: str | None = None) -> Self:
        """Load an agent. A run folder is read only now, since it may still be training.

        A policy object's games are recorded under `known_as`, which is by default `name`.
        """
        agent, opened = portable(given), OpenedFiles()
        record = read_record(folder) if (folder := run_folder(given)) else None
        is_named, is_run_folder = isinstance(given, str | os.PathLike), record is not None
        source = canonical_name(str(given)) if is_named else f"{known_as or name}, from Python"
        with opened.watching():
            policy = as_policy(agent)
        runs_user_code = not is_named or (is_import_path(source) and not is_run_folder)
        has_identity = runs_user_code or isinstance(given, RunName)
        identity = identify(agent, is_run_folder) if has_identity else None
        digest = identity.digest if identity else declared_digest(policy)
        declared = getattr(policy, "sides", SIDES)
        listed = [declared] if isinstance(declared, str) else declared
        sides = frozenset(policy_side(SIDES[lookup(side, SIDES, "side")]) for side in listed)
        read = frozenset(opened.read)
        return cls(name, agent, source, digest, identity, sides, record, read)

    @property
    def is_run_folder(self) -> bool:
        return self.record is not None

    @property
    def key(self) -> str:
        """Is equal only for agents that play alike. A run folder keeps its key if it is moved."""
        return self.digest if self.is_run_folder else f"{self.source} {self.digest}"

    @property
    def may_change_unseen(self) -> bool:
        """Whether it lacks a `digest`, which alone shows a change in a service that it asks."""
        return self.identity is not None and not declared_digest(as_policy(self.agent))


def identify(agent: Agent, is_run_folder: bool) -> Identity:
    """The identity that a user's policy has now. A run folder's is its weights and its class."""
    policy = as_policy(agent)
    if not is_run_folder or (network := own_class_of(policy)) is None:
        return Identity.of(policy, agent)
    code = Identity.of(network, name_of(network))
    return replace(code, contents=code.contents | {"its checkpoint": declared_digest(policy)})
