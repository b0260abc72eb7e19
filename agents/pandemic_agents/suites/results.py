"""A suite's figures. `results.json` is these classes, field by field."""

import itertools
import platform
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, Final, NamedTuple

from pandemic_agents.evaluation.summary import Difference, mean_difference
from pandemic_agents.fingerprint import fingerprint
from pandemic_agents.suites.ledger import Ledger, Played
from pandemic_agents.suites.plan import Matchup, Plan
from pandemic_agents.suites.roles import RoleEffect, role_effects
from pandemic_agents.suites.scores import Judge, Score, rival_won, won
from pandemic_agents.suites.suite import Scenario
from pandemic_env.engine.layout import layout
from pandemic_env.seeds import game_seed
from pandemic_env.stand_ins import stand_ins

FORMAT: Final = "pandemic-env results"
VERSION: Final = 1


@dataclass(frozen=True)
class Pairing:
    """`score` is that of `agent`'s side. `cost` is how much more it won with no adversary."""

    agent: str
    other: str | None
    score: Score
    other_score: Score | None
    cost: Difference | None
    replays: dict[str, str]  # A file for each of `won`, `lost` and `failed` that was kept.


@dataclass(frozen=True)
class Comparison:
    """`agent`'s win rate less `baseline`'s."""

    agent: str
    baseline: str
    difference: Difference
    better: str | None


@dataclass(frozen=True)
class Contest:
    """The entered agents on the same deals, in the same seats and the same frozen company."""

    condition: str
    scores: dict[str, Score]
    comparisons: list[Comparison]


@dataclass(frozen=True)
class ScenarioResult:
    name: str
    kind: str
    game: str
    options: Mapping[str, Any]
    position: Mapping[str, Any] | None
    games: int
    first_seed: int
    stand_ins: list[str]
    caveats: list[str]
    compare_with: str | None
    contests: list[Contest]
    pairings: list[Pairing]

    def title_of(self, contest: Contest) -> str:
        return ", ".join(filter(None, [self.name, contest.condition]))


@dataclass(frozen=True)
class FailedGame:
    matchup: str
    seed: int
    seat: str
    move: int
    error: str
    replay: str


@dataclass(frozen=True)
class Results:
    suite: dict[str, Any]
    versions: dict[str, Any]
    agents: dict[str, dict[str, Any]]
    games: int
    failed: int
    scenarios: list[ScenarioResult]
    roles: list[RoleEffect]
    failures: list[FailedGame]

    @classmethod
    def of(cls, plan: Plan, ledger: Ledger, caveats: Mapping[str, list[str]]) -> "Results":
        scorer, failures = _Scorer(plan, ledger), list(_failures(plan, ledger))
        return cls(
            suite=plan.suite.model_dump(include={"name", "revision", "about", "seed"}),
            versions=_versions(plan),
            agents={
                name: {"source": e.source, "digest": e.digest, "entered": name in plan.entered}
                for name, e in plan.entrants.items()
            },
            games=sum(matchup.games for matchup in plan.matchups.values()),
            failed=len(failures),
            scenarios=[scorer.scenario(each, caveats[each.name]) for each in plan.suite.scenarios],
            roles=role_effects(plan, ledger),
            failures=failures,
        )

    @property
    def entered(self) -> list[str]:
        return [name for name, agent in self.agents.items() if agent["entered"]]

    @property
    def contests(self) -> list[tuple[str, Contest]]:
        """Each with its title."""
        return [(each.title_of(one), one) for each in self.scenarios for one in each.contests]

    def as_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, "version": VERSION, **asdict(self)}


class _Part(NamedTuple):
    """An agent's part in a matchup: the games, and which of them it won."""

    matchup: Matchup
    games: list[Played]
    judge: Judge

    @property
    def score(self) -> Score:
        return Score.of(*self)

    def less(self, other: "_Part") -> Difference:
        ours, theirs = ((p.judge(p.matchup, game) for game in p.games) for p in (self, other))
        return mean_difference([one - two for one, two in zip(ours, theirs, strict=False)])


class _Scorer:
    def __init__(self, plan: Plan, ledger: Ledger) -> None:
        self._plan, self._ledger = plan, ledger

    def scenario(self, scenario: Scenario, caveats: list[str]) -> ScenarioResult:
        pairs = [key[1:] for key in self._plan.matchups if key[0] == scenario.name]
        return ScenarioResult(
            name=scenario.name,
            kind=scenario.kind,
            game=scenario.resolved.game,
            options=scenario.resolved.as_dict(),
            position=scenario.position,
            games=self._plan.suite.games_of(scenario),
            first_seed=game_seed("evaluation", self._plan.suite.seed, 0),
            stand_ins=stand_ins(scenario.resolved),
            caveats=caveats,
            compare_with=scenario.compare_with,
            contests=[_contest(*each) for each in self._conditions(scenario)],
            pairings=[self._pairing(scenario, *pair) for pair in pairs],
        )

    def _part(self, scenario: str, agent: str, other: str | None, judge: Judge = won) -> _Part:
        matchup = self._plan.matchups[scenario, agent, other]
        return _Part(matchup, self._ledger.games_of(matchup), judge)

    def _conditions(self, scenario: Scenario) -> Iterator[tuple[str, dict[str, _Part]]]:
        """Only frozen company makes a figure that doesn't depend on who else was entered."""
        name, kind, entered = scenario.name, scenario.kind, self._plan.entered
        if kind == "cooperative":
            yield "", {agent: self._part(name, agent, None) for agent in entered}
        for frozen in scenario.frozen:
            text = f"one seat among {frozen}" if kind == "cross_play" else f"against {frozen}"
            yield text, {agent: self._part(name, agent, frozen) for agent in entered}
        for frozen in scenario.frozen if kind == "adversarial" else ():
            parts = {agent: self._part(name, frozen, agent, rival_won) for agent in entered}
            yield f"as the Bio-Terrorist against {frozen}", parts

    def _pairing(self, scenario: Scenario, agent: str, other: str | None) -> Pairing:
        part = self._part(scenario.name, agent, other)
        rivals = scenario.kind in ("adversarial", "teams")
        cost = None
        if scenario.compare_with and agent in self._plan.entered:
            cost = self._part(scenario.compare_with, agent, None).less(part)
        replays = {
            "failed" if game.failure else "won" if won(part.matchup, game) else "lost": game.replay
            for game in reversed(part.games)
            if game.replay
        }
        theirs = part._replace(judge=rival_won).score if rivals else None
        return Pairing(agent, other, part.score, theirs, cost, replays)


def _contest(condition: str, parts: Mapping[str, _Part]) -> Contest:
    comparisons = []
    for agent, baseline in itertools.combinations(parts, 2):
        gain = parts[agent].less(parts[baseline])
        better = agent if gain.beats else baseline if gain.interval[1] < 0 else None
        comparisons.append(Comparison(agent, baseline, gain, better))
    return Contest(condition, {agent: part.score for agent, part in parts.items()}, comparisons)


def _failures(plan: Plan, ledger: Ledger) -> Iterator[FailedGame]:
    for matchup in plan.matchups.values():
        for played in ledger.games_of(matchup):
            if fault := played.failure:
                seed = game_seed("evaluation", plan.suite.seed, played.game)
                yield FailedGame(
                    matchup.title, seed, fault.agent, fault.move, fault.error, played.replay
                )


def _versions(plan: Plan) -> dict[str, Any]:
    games = sorted({scenario.resolved.game for scenario in plan.suite.scenarios})
    libraries = ["pandemic-env", "numpy", "scipy", *(["torch"] if find_spec("torch") else [])]
    return {
        **{name: version(name) for name in libraries},
        "python": platform.python_version(),
        "sources": fingerprint(),
        "layouts": {game: layout(game).version for game in games},
    }
