"""Working out a suite's results from its played games."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from pandemic_agents.evaluation.description import options_played
from pandemic_agents.evaluation.fallback import FallbackMoves
from pandemic_agents.evaluation.stand_ins import stand_ins
from pandemic_agents.evaluation.summary import Difference, mean_difference
from pandemic_agents.suites.plan import Matchup, MatchupKey, Plan
from pandemic_agents.suites.played_games import PlayedGame, PlayedGames
from pandemic_agents.suites.results import (
    Comparison,
    Contest,
    FailedGame,
    Pairing,
    Results,
    ScenarioResult,
)
from pandemic_agents.suites.roles import role_effects
from pandemic_agents.suites.scores import Score, WinTest, anyone_won, rival_won, won
from pandemic_agents.suites.suite import Scenario
from pandemic_env.options.seeds import game_seed


def results_of(plan: Plan, played_games: PlayedGames, caveats: Mapping[str, list[str]]) -> Results:
    """The figures of a suite whose games have all been played. `caveats` are by scenario."""
    scorer, failures = _Scorer(plan, played_games), list(_failures(plan, played_games))
    return Results(
        suite=plan.suite.model_dump(include={"name", "revision", "about", "seed"})
        | {"revision": played_games.revision},
        versions=played_games.versions,
        agents={
            name: {"source": e.source, "digest": e.digest, "entered": name in plan.entered}
            for name, e in plan.agents.items()
        },
        games=sum(matchup.games for matchup in plan.matchups.values()),
        failed=len(failures),
        scenarios=[scorer.scenario(each, caveats[each.name]) for each in plan.suite.scenarios],
        roles=role_effects(plan, played_games),
        failures=failures,
    )


class _AgentsGames(NamedTuple):
    """A matchup's games, with the test for which of them one of its agents won."""

    matchup: Matchup
    games: list[PlayedGame]
    is_win: WinTest

    @property
    def score(self) -> Score:
        return Score.of(*self)

    @property
    def failed(self) -> bool:
        return any(game.failure for game in self.games)

    def minus(self, other: "_AgentsGames") -> Difference:
        ours, theirs = ((p.is_win(p.matchup, game) for game in p.games) for p in (self, other))
        return mean_difference([one - two for one, two in zip(ours, theirs, strict=True)])


class _Scorer:
    def __init__(self, plan: Plan, played_games: PlayedGames) -> None:
        self._plan, self._played_games = plan, played_games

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
        """A caveat for each agent whose fallback made moves in any of its seats in the scenario."""
        totals: dict[str, FallbackMoves] = defaultdict(lambda: FallbackMoves(0, 0))
        for matchup in self._plan.matchups.values():
            if matchup.scenario is not scenario:
                continue
            games = self._played_games.games_of(matchup)
            for name in matchup.names:
                totals[name] += FallbackMoves.of(games, partial(_played_seat, matchup, name))
        for name in sorted(totals):
            yield from totals[name].caveats(name)

    def _part(
        self, scenario: str, agent: str, other: str | None, is_win: WinTest = won
    ) -> _AgentsGames:
        matchup = self._plan.matchups[scenario, agent, other]
        return _AgentsGames(matchup, self._played_games.games_of(matchup), is_win)

    def _contests(self, scenario: Scenario) -> Iterator[Contest]:
        """Contests use only frozen partners and opponents, so other entries don't change them."""
        for other in (None,) if scenario.kind == "cooperative" else scenario.frozen:
            keys = {agent: (scenario.name, agent, other) for agent in self._plan.entered}
            yield self._contest("players", other, keys, won)
        for team in scenario.frozen if scenario.kind == "adversarial" else ():
            keys = {agent: (scenario.name, team, agent) for agent in self._plan.entered}
            yield self._contest("bioterrorist", team, keys, rival_won)

    def _contest(
        self, side: str, other: str | None, keys: Mapping[str, MatchupKey], is_win: WinTest
    ) -> Contest:
        played = {agent: key for agent, key in keys.items() if key in self._plan.matchups}
        parts = {agent: self._part(*key, is_win) for agent, key in played.items()}
        comparisons = [_compare(*pair, parts) for pair in itertools.combinations(parts, 2)]
        return Contest(side, other, {name: part.score for name, part in parts.items()}, comparisons)

    def _pairing(self, scenario: Scenario, agent: str, other: str | None) -> Pairing:
        part = self._part(scenario.name, agent, other)
        rivals = scenario.kind in ("adversarial", "teams")
        saved = part._replace(is_win=anyone_won) if scenario.kind == "teams" else None
        cost = None
        if scenario.compare_with and agent in self._plan.entered:
            alone = self._part(scenario.compare_with, agent, None)
            cost = None if alone.failed or part.failed else alone.minus(saved or part)
        replays = {
            "failed" if game.failure else "won" if won(part.matchup, game) else "lost": game.replay
            for game in reversed(part.games)
            if game.replay
        }
        theirs = part._replace(is_win=rival_won).score if rivals else None
        return Pairing(
            agent, other, part.score, theirs, saved.score if saved else None, cost, replays
        )


def _played_seat(matchup: Matchup, name: str, played: PlayedGame, seat: str) -> bool:
    own = matchup.place_in(played.deal) in (seat, matchup.scenario.resolved.side_of(seat))
    return name == (matchup.agent if own else matchup.other or matchup.agent).name


def _compare(agent: str, baseline: str, parts: Mapping[str, _AgentsGames]) -> Comparison:
    gain = parts[agent].minus(parts[baseline])
    if parts[agent].failed or parts[baseline].failed:
        return Comparison(agent, baseline, Difference(gain.mean, (-1.0, 1.0)), None)
    better = agent if gain.beats else baseline if gain.interval[1] < 0 else None
    return Comparison(agent, baseline, gain, better)


def _failures(plan: Plan, played_games: PlayedGames) -> Iterator[FailedGame]:
    for key, matchup in plan.matchups.items():
        for played in played_games.games_of(matchup):
            if fault := played.failure:
                seed = game_seed("evaluation", plan.suite.seed, played.deal)
                what = fault.seat, fault.move, fault.error
                yield FailedGame(*key, played.deal, seed, *what, played.replay)
