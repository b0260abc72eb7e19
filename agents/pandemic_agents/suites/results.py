"""A suite's figures. `results.json` is these classes, field by field."""

import itertools
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, Final, NamedTuple

from pydantic import TypeAdapter, ValidationError

from pandemic_agents.evaluation.description import describe, options_played
from pandemic_agents.evaluation.fallback import FallbackMoves, is_fallback_caveat
from pandemic_agents.evaluation.stand_ins import stand_ins
from pandemic_agents.evaluation.summary import Difference, mean_difference
from pandemic_agents.settings.setups import Setup
from pandemic_agents.suites.ledger import Ledger, Played
from pandemic_agents.suites.plan import Matchup, MatchupKey, Plan
from pandemic_agents.suites.roles import RoleEffect, role_effects
from pandemic_agents.suites.scores import Judge, Score, anyone_won, rival_won, won
from pandemic_agents.suites.suite import Scenario
from pandemic_env.errors import FileFormatError
from pandemic_env.formats.files import check_version, read_json
from pandemic_env.formats.messages import explain
from pandemic_env.options.seeds import game_seed

FORMAT: Final = "pandemic-env suite results"
VERSION: Final = 1
FILE: Final = "results.json"
MAX_BYTES: Final = 100_000_000


@dataclass(frozen=True)
class Pairing:
    """`score` is that of `agent`'s side. `cost` is how much more it won with no adversary.

    Rival teams share one world, so there the cost is in how often that was `saved`, by anyone.
    """

    agent: str
    other: str | None
    score: Score
    other_score: Score | None
    saved: Score | None
    cost: Difference | None
    replays: dict[str, str]  # A file for each of `won`, `lost` and `failed` that was kept.


@dataclass(frozen=True)
class Comparison:
    """`agent`'s win rate less `baseline`'s.

    If any of their games failed, neither is `better`, and the interval is -1 to 1.
    """

    agent: str
    baseline: str
    difference: Difference
    better: str | None


@dataclass(frozen=True)
class Contest:
    """The entered agents on the same deals, in the same seats and the same frozen company."""

    side: str
    other: str | None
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

    @property
    def setup(self) -> str:
        """The scenario's games in words."""
        return describe(Setup(None, self.options, self.position).resolve(), self.position)

    def title_of(self, contest: Contest) -> str:
        if contest.other is None:
            return self.name
        if self.kind == "cross_play":
            return f"{self.name}, one seat among {contest.other}"
        part = "as the Bio-Terrorist " if contest.side == "bioterrorist" else ""
        return f"{self.name}, {part}against {contest.other}"


@dataclass(frozen=True)
class FailedGame:
    scenario: str
    agent: str
    other: str | None
    deal: int
    seed: int
    seat: str
    move: int
    error: str
    replay: str

    @property
    def title(self) -> str:
        return f"{self.scenario}: {' and '.join(filter(None, [self.agent, self.other]))}"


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
            suite=plan.suite.model_dump(include={"name", "revision", "about", "seed"})
            | {"revision": ledger.revision},
            versions=ledger.versions,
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

    @property
    def notes(self) -> list[str]:
        """What a reader must know to understand the win rates."""
        notes = []
        for each in self.scenarios:
            if each.position is not None:
                notes.append(f"{each.name} does not play whole games ({each.setup}).")
            notes += [
                f"In {each.name}, {text}." for text in each.caveats if is_fallback_caveat(text)
            ]
        return notes

    def as_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, "version": VERSION, **asdict(self, dict_factory=_stored)}


def _stored(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """A score has the key `fallback_share` only if a fallback made some of its moves."""
    return {key: value for key, value in fields if key != "fallback_share" or value is not None}


def load_results(path: str | os.PathLike[str]) -> Results:
    """Read a suite's `results.json`, given that file or its folder."""
    file = Path(path, FILE) if Path(path).is_dir() else path
    data = read_json(file, MAX_BYTES)
    check_version(data, VERSION, file)
    try:
        return TypeAdapter(Results).validate_python(data)
    except ValidationError as error:
        raise FileFormatError(f"{file} is not a suite's results: {explain(error):.300}") from None


class _Part(NamedTuple):
    """An agent's part in a matchup: the games, and which of them it won."""

    matchup: Matchup
    games: list[Played]
    judge: Judge

    @property
    def score(self) -> Score:
        return Score.of(*self)

    @property
    def failed(self) -> bool:
        return any(game.failure for game in self.games)

    def less(self, other: "_Part") -> Difference:
        ours, theirs = ((p.judge(p.matchup, game) for game in p.games) for p in (self, other))
        return mean_difference([one - two for one, two in zip(ours, theirs, strict=True)])


class _Scorer:
    def __init__(self, plan: Plan, ledger: Ledger) -> None:
        self._plan, self._ledger = plan, ledger

    def scenario(self, scenario: Scenario, caveats: list[str]) -> ScenarioResult:
        pairs = [key[1:] for key in self._plan.matchups if key[0] == scenario.name]
        return ScenarioResult(
            name=scenario.name,
            kind=scenario.kind,
            game=scenario.resolved.game,
            options=options_played(scenario.resolved, scenario.position),
            position=scenario.position,
            games=self._plan.suite.games_of(scenario),
            first_seed=game_seed("evaluation", self._plan.suite.seed, 0),
            stand_ins=stand_ins(scenario.resolved),
            caveats=[*caveats, *self._fallback_caveats(scenario)],
            compare_with=scenario.compare_with,
            contests=[contest for contest in self._contests(scenario) if contest.scores],
            pairings=[self._pairing(scenario, *pair) for pair in pairs],
        )

    def _fallback_caveats(self, scenario: Scenario) -> Iterator[str]:
        """For each agent, over all the seats that it took in the scenario."""
        totals: dict[str, FallbackMoves] = defaultdict(lambda: FallbackMoves(0, 0))
        for matchup in self._plan.matchups.values():
            if matchup.scenario is not scenario:
                continue
            games = self._ledger.games_of(matchup)
            for name in {each.name for each in (matchup.agent, matchup.other) if each}:
                totals[name] += FallbackMoves.of(games, partial(_sat_in, matchup, name))
        for name in sorted(totals):
            yield from totals[name].caveats(name)

    def _part(self, scenario: str, agent: str, other: str | None, judge: Judge = won) -> _Part:
        matchup = self._plan.matchups[scenario, agent, other]
        return _Part(matchup, self._ledger.games_of(matchup), judge)

    def _contests(self, scenario: Scenario) -> Iterator[Contest]:
        """Only frozen company makes a figure that doesn't depend on who else was entered."""
        for other in (None,) if scenario.kind == "cooperative" else scenario.frozen:
            keys = {agent: (scenario.name, agent, other) for agent in self._plan.entered}
            yield self._contest("players", other, keys, won)
        for team in scenario.frozen if scenario.kind == "adversarial" else ():
            keys = {agent: (scenario.name, team, agent) for agent in self._plan.entered}
            yield self._contest("bioterrorist", team, keys, rival_won)

    def _contest(
        self, side: str, other: str | None, keys: Mapping[str, MatchupKey], judge: Judge
    ) -> Contest:
        played = {agent: key for agent, key in keys.items() if key in self._plan.matchups}
        parts = {agent: self._part(*key, judge) for agent, key in played.items()}
        comparisons = [_compare(*pair, parts) for pair in itertools.combinations(parts, 2)]
        return Contest(side, other, {name: part.score for name, part in parts.items()}, comparisons)

    def _pairing(self, scenario: Scenario, agent: str, other: str | None) -> Pairing:
        part = self._part(scenario.name, agent, other)
        rivals = scenario.kind in ("adversarial", "teams")
        saved = part._replace(judge=anyone_won) if scenario.kind == "teams" else None
        cost = None
        if scenario.compare_with and agent in self._plan.entered:
            alone = self._part(scenario.compare_with, agent, None)
            cost = None if alone.failed or part.failed else alone.less(saved or part)
        replays = {
            "failed" if game.failure else "won" if won(part.matchup, game) else "lost": game.replay
            for game in reversed(part.games)
            if game.replay
        }
        theirs = part._replace(judge=rival_won).score if rivals else None
        return Pairing(
            agent, other, part.score, theirs, saved.score if saved else None, cost, replays
        )


def _sat_in(matchup: Matchup, name: str, played: Played, seat: str) -> bool:
    own = matchup.place_in(played.deal) in (seat, matchup.scenario.resolved.side_of(seat))
    return name == (matchup.agent if own else matchup.other or matchup.agent).name


def _compare(agent: str, baseline: str, parts: Mapping[str, _Part]) -> Comparison:
    gain = parts[agent].less(parts[baseline])
    if parts[agent].failed or parts[baseline].failed:
        return Comparison(agent, baseline, Difference(gain.mean, (-1.0, 1.0)), None)
    better = agent if gain.beats else baseline if gain.interval[1] < 0 else None
    return Comparison(agent, baseline, gain, better)


def _failures(plan: Plan, ledger: Ledger) -> Iterator[FailedGame]:
    for key, matchup in plan.matchups.items():
        for played in ledger.games_of(matchup):
            if fault := played.failure:
                seed = game_seed("evaluation", plan.suite.seed, played.deal)
                what = fault.seat, fault.move, fault.error
                yield FailedGame(*key, played.deal, seed, *what, played.replay)
