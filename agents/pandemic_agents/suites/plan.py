"""Who meets whom in a suite, and in which seats."""

import hashlib
import inspect
import itertools
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.errors import AgentError
from pandemic_agents.evaluation.match import Match
from pandemic_agents.fingerprint import fingerprint
from pandemic_agents.names import Agent, is_import_path, run_folder, usual_name
from pandemic_agents.registry import as_policy
from pandemic_agents.suites.suite import Scenario, Suite

MAX_AGENTS: Final = 32


@dataclass(frozen=True)
class Entrant:
    """`digest` tells its weights or its code from another's of the same name."""

    name: str
    agent: Agent
    source: str
    digest: str

    @classmethod
    def of(cls, name: str, agent: Agent) -> "Entrant":
        if folder := run_folder(agent):
            return cls(name, agent, str(folder), read_record(folder).digest)
        if isinstance(agent, str | os.PathLike):
            source = usual_name(os.fspath(agent))
            digest = _code_digest(as_policy(agent)) if is_import_path(source) else ""
            return cls(name, agent, source, digest)
        return cls(name, agent, f"{name}, from Python", _code_digest(agent))

    @property
    def is_users_code(self) -> bool:
        return not isinstance(self.agent, str | os.PathLike) or is_import_path(self.source)


def _code_digest(policy: object) -> str:
    """That of the file that defines a policy. One typed at a prompt has none."""
    with suppress(TypeError, OSError):
        path = inspect.getfile(policy if inspect.isroutine(policy) else type(policy))
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    return ""


@dataclass(frozen=True)
class Matchup:
    """`agent` plays a scenario's games: alone, in one seat among `other`, or against it."""

    scenario: Scenario
    agent: Entrant
    other: Entrant | None
    games: int
    key: str  # The same only where the games are.

    @property
    def title(self) -> str:
        link = "among" if self.scenario.kind == "cross_play" else "against"
        company = f" {link} {self.other.name}" if self.other else ""
        return f"{self.scenario.name}: {self.agent.name}{company}"

    @property
    def places(self) -> tuple[str, ...]:
        """The seats or sides that `agent` takes in turn, one a game."""
        options, kind = self.scenario.resolved, self.scenario.kind
        if kind == "cross_play":
            return options.agents
        return options.sides if kind == "teams" else ("players",)

    def place_in(self, game: int) -> str:
        return self.places[game % len(self.places)]

    def side_in(self, game: int) -> str:
        return self.place_in(game) if self.scenario.kind == "teams" else "players"

    def match(self, place: str) -> Match:
        others = dict.fromkeys(self.scenario.resolved.sides, (self.other or self.agent).agent)
        return Match(self.scenario.setup, others | {place: self.agent.agent})


class Plan:
    """Every matchup of a suite in which one of the agents that were entered takes part."""

    def __init__(self, suite: Suite, agents: Mapping[str, Agent]) -> None:
        if not 1 <= len(agents) <= MAX_AGENTS:
            raise AgentError(f"a suite takes 1 to {MAX_AGENTS} agents, not {len(agents)}")
        self.suite = suite
        self.entered = list(agents)
        self.entrants = {name: Entrant.of(name, agent) for name, agent in agents.items()}
        for name in dict.fromkeys(name for each in suite.scenarios for name in each.frozen):
            frozen = Entrant.of(name, name)
            if self.entrants.setdefault(name, frozen).source != frozen.source:
                raise AgentError(f"the suite has an agent called {name}: give yours another name")
        self.matchups = {
            (scenario.name, agent, other): self._matchup(scenario, agent, other)
            for scenario in suite.scenarios
            for agent, other in self._pairs(scenario)
        }

    def cast_of(self, scenario: Scenario) -> list[str]:
        return list(dict.fromkeys([*self.entered, *scenario.frozen]))

    def _pairs(self, scenario: Scenario) -> Iterator[tuple[str, str | None]]:
        if scenario.kind == "cooperative":
            return ((name, None) for name in self.entered)
        pairs = itertools.product(self.cast_of(scenario), repeat=2)
        return ((one, two) for one, two in pairs if one in self.entered or two in self.entered)

    def _matchup(self, scenario: Scenario, name: str, other_name: str | None) -> Matchup:
        agent, other = self.entrants[name], self.entrants[other_name] if other_name else None
        players = [(each.source, each.digest) for each in (agent, other) if each]
        game = [scenario.kind, scenario.setup.options, scenario.setup.position, self.suite.seed]
        text = json.dumps([fingerprint(), game, players], default=str)
        key = hashlib.sha256(text.encode()).hexdigest()[:16]
        return Matchup(scenario, agent, other, self.suite.games_of(scenario), key)
