"""Who meets whom in a suite, and in which seats."""

import hashlib
import itertools
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Final

from pandemic_agents.errors import AgentError
from pandemic_agents.evaluation.match import Match
from pandemic_agents.registry.networks import NetworkClasses, OwnNetworks
from pandemic_agents.settings.agent_names import Agent
from pandemic_agents.suites.suite import Scenario, Suite
from pandemic_agents.suites.suite_agent import SuiteAgent

MAX_AGENTS: Final = 32

MatchupKey = tuple[str, str, str | None]  # The names of its scenario, its agent and the other.


@dataclass(frozen=True)
class Matchup:
    """`agent` plays a scenario's games: alone, in one seat among `other`, or against it."""

    scenario: Scenario
    agent: SuiteAgent
    other: SuiteAgent | None
    games: int
    key: str  # Two matchups have the same key only if they have the same games.

    @property
    def names(self) -> list[str]:
        """The names of its one or two agents."""
        return list(dict.fromkeys(each.name for each in (self.agent, self.other) if each))

    @property
    def has_users_policy(self) -> bool:
        return any(each and each.identity for each in (self.agent, self.other))

    @property
    def title(self) -> str:
        link = "among" if self.scenario.kind == "cross_play" else "against"
        others = f" {link} {self.other.name}" if self.other else ""
        return f"{self.scenario.name}: {self.agent.name}{others}"

    @property
    def places(self) -> tuple[str, ...]:
        """The seats or sides that `agent` takes in turn, one a game."""
        options, kind = self.scenario.resolved, self.scenario.kind
        if kind == "cross_play":
            return options.agents
        return options.sides if kind == "teams" else ("players",)

    def place_in(self, deal: int) -> str:
        return self.places[deal % len(self.places)]

    def side_in(self, deal: int) -> str:
        return self.place_in(deal) if self.scenario.kind == "teams" else "players"

    def seating(self, place: str) -> dict[str, SuiteAgent]:
        """Who plays each side or seat when `agent` takes `place`."""
        others = dict.fromkeys(self.scenario.resolved.sides, self.other or self.agent)
        return others | {place: self.agent}

    def match(self, place: str) -> Match:
        agents = {name: each.agent for name, each in self.seating(place).items()}
        return Match(self.scenario.setup, agents, notes_files=self.has_users_policy)


class Plan:
    """Every matchup of a suite in which one of the agents that were entered takes part."""

    def __init__(
        self, suite: Suite, agents: Mapping[str, Agent], network: NetworkClasses = None
    ) -> None:
        if not 1 <= len(agents) <= MAX_AGENTS:
            raise AgentError(f"a suite takes 1 to {MAX_AGENTS} agents, not {len(agents)}")
        self.suite = suite
        self.entered = list(agents)
        networks = OwnNetworks(network)
        self.agents = {
            name: SuiteAgent.of(name, networks.attach(agent)) for name, agent in agents.items()
        }
        for name in dict.fromkeys(name for each in suite.scenarios for name in each.frozen):
            frozen = SuiteAgent.of(name, networks.attach(name))
            if self.agents.setdefault(name, frozen).source != frozen.source:
                raise AgentError(f"the suite has an agent called {name}: give yours another name")
        networks.require_all_used()
        self.matchups = self._all_matchups()
        for name in set(self.entered).difference(*(key[1:] for key in self.matchups)):
            sides = " or ".join(self.agents[name].sides)
            raise AgentError(f"{name} plays only as {sides}, for whom this suite has no game")

    def set_digest(self, name: str, digest: str) -> None:
        """Give an agent the digest under which a folder already holds its games."""
        self.agents[name] = replace(self.agents[name], digest=digest)
        self.matchups = self._all_matchups()

    def _all_matchups(self) -> dict[MatchupKey, Matchup]:
        return {
            (scenario.name, agent, other): self._matchup(scenario, agent, other)
            for scenario in self.suite.scenarios
            for agent, other in self._pairs(scenario)
        }

    def _agents_for(self, scenario: Scenario, side: str) -> list[str]:
        names = dict.fromkeys([*self.entered, *scenario.frozen])
        return [name for name in names if side in self.agents[name].sides]

    def _pairs(self, scenario: Scenario) -> Iterator[tuple[str, str | None]]:
        players = self._agents_for(scenario, "players")
        if scenario.kind == "cooperative":
            return ((name, None) for name in players)
        others = (
            self._agents_for(scenario, "bioterrorist")
            if scenario.kind == "adversarial"
            else players
        )
        pairs = itertools.product(players, others)
        return ((one, two) for one, two in pairs if one in self.entered or two in self.entered)

    def _matchup(self, scenario: Scenario, name: str, other_name: str | None) -> Matchup:
        agent, other = self.agents[name], self.agents[other_name] if other_name else None
        players = [each.key for each in (agent, other) if each]
        game = [scenario.kind, scenario.setup.options, scenario.setup.position, self.suite.seed]
        text = json.dumps([game, players], default=str)
        key = hashlib.sha256(text.encode()).hexdigest()[:16]
        return Matchup(scenario, agent, other, self.suite.games_of(scenario), key)
