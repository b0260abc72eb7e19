"""Who meets whom in a suite, and in which seats."""

import hashlib
import itertools
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Final

from pandemic_agents.errors import AgentError
from pandemic_agents.evaluation.match import Match
from pandemic_agents.settings.agent_names import Agent
from pandemic_agents.suites.entrant import Entrant
from pandemic_agents.suites.suite import Scenario, Suite

MAX_AGENTS: Final = 32

MatchupKey = tuple[str, str, str | None]  # The names of its scenario, its agent and the other.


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

    def place_in(self, deal: int) -> str:
        return self.places[deal % len(self.places)]

    def side_in(self, deal: int) -> str:
        return self.place_in(deal) if self.scenario.kind == "teams" else "players"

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
        self.matchups = self._all_matchups()
        for name in set(self.entered).difference(*(key[1:] for key in self.matchups)):
            sides = " or ".join(self.entrants[name].camps)
            raise AgentError(f"{name} plays only as {sides}, for whom this suite has no game")

    def know_by(self, name: str, digest: str) -> None:
        """Give an agent the digest under which a folder already holds its games."""
        self.entrants[name] = replace(self.entrants[name], digest=digest)
        self.matchups = self._all_matchups()

    def _all_matchups(self) -> dict[MatchupKey, Matchup]:
        return {
            (scenario.name, agent, other): self._matchup(scenario, agent, other)
            for scenario in self.suite.scenarios
            for agent, other in self._pairs(scenario)
        }

    def _cast(self, scenario: Scenario, camp: str) -> list[str]:
        names = dict.fromkeys([*self.entered, *scenario.frozen])
        return [name for name in names if camp in self.entrants[name].camps]

    def _pairs(self, scenario: Scenario) -> Iterator[tuple[str, str | None]]:
        players = self._cast(scenario, "players")
        if scenario.kind == "cooperative":
            return ((name, None) for name in players)
        others = self._cast(scenario, "bioterrorist") if scenario.kind == "adversarial" else players
        pairs = itertools.product(players, others)
        return ((one, two) for one, two in pairs if one in self.entered or two in self.entered)

    def _matchup(self, scenario: Scenario, name: str, other_name: str | None) -> Matchup:
        agent, other = self.entrants[name], self.entrants[other_name] if other_name else None
        players = [each.key for each in (agent, other) if each]
        game = [scenario.kind, scenario.setup.options, scenario.setup.position, self.suite.seed]
        text = json.dumps([game, players], default=str)
        key = hashlib.sha256(text.encode()).hexdigest()[:16]
        return Matchup(scenario, agent, other, self.suite.games_of(scenario), key)
