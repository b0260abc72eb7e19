"""Playing a suite's games, and writing its folder."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

from pandemic_agents.console import progress_bar
from pandemic_agents.errors import AgentError, RunError
from pandemic_agents.evaluation.match import Match
from pandemic_agents.evaluation.play import (
    GameRow,
    Keep,
    games_per_job,
    is_batched,
    keep_all,
    play_job,
)
from pandemic_agents.names import Agent, usual_name
from pandemic_agents.suites.ledger import Ledger, Played
from pandemic_agents.suites.plan import Matchup, Plan
from pandemic_agents.suites.results import Results
from pandemic_agents.suites.suite import load_suite
from pandemic_agents.suites.table import games_csv
from pandemic_agents.workers import spread, use_ray
from pandemic_env.files import write_atomically, write_json
from pandemic_env.names import normalise
from pandemic_env.policies import give_caveat
from pandemic_env.seeds import game_seed

REPLAYS: Final = "replays"

Agents = Mapping[str, Agent] | Sequence[str | os.PathLike[str]]


class _Job(NamedTuple):
    matchup: Matchup
    match: Match
    games: Sequence[int]


def run_suite(
    suite: str | os.PathLike[str],
    agents: Agents,
    out: str | os.PathLike[str],
    *,
    games: int | None = None,
    seed: int | None = None,
    replays: bool = False,
    workers: int | None = None,
    ray: str | None = None,
) -> Results:
    """Play a suite, or what `out` still lacks of it, and write the report there.

    `agents` lists names that `load` accepts, or maps names of your own to those or to policies.
    `replays` keeps every game's replay, and not just a few.
    """
    run = SuiteRun(Plan(load_suite(suite, games, seed), named(agents)), Path(out))
    for text in run.warnings():
        give_caveat(text)
    with use_ray(ray, workers):
        run.play(1 if workers is None else workers, replays)
    return run.report()


def named(agents: Agents) -> dict[str, Agent]:
    if isinstance(agents, Mapping):
        return dict(agents)
    names = [agents] if isinstance(agents, str | os.PathLike) else agents
    if not all(isinstance(name, str | os.PathLike) for name in names):
        raise AgentError('give a policy a name for the report, as in {"ours": policy}')
    return {usual_name(os.fspath(name)): name for name in names}


class SuiteRun:
    """Making one finds every mistake in the plan, and writes nothing."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self.folder = plan, folder
        self.ledger = Ledger(folder, plan)
        self.caveats: dict[str, list[str]] = {each.name: [] for each in plan.suite.scenarios}
        self._jobs: list[_Job] = []
        planned: set[tuple[str, int]] = set()  # Two scenarios may have the same games.
        for matchup in plan.matchups.values():
            self._jobs += self._jobs_of(matchup, planned)

    @property
    def games_left(self) -> int:
        return sum(len(job.games) for job in self._jobs)

    def warnings(self) -> list[str]:
        found = list(dict.fromkeys(text for texts in self.caveats.values() for text in texts))
        own = [each.name for each in self.plan.entrants.values() if each.is_users_code]
        if own and len(self.ledger):
            found.append(
                f"the games in {self.folder} are not played again. If the weights or settings of "
                f"{' or '.join(own)} have changed since, choose another folder"
            )
        return found

    def play(self, workers: int, replays: bool = False) -> None:
        self.ledger.begin()
        (self.folder / REPLAYS).mkdir(exist_ok=True)
        tasks = [self._task(job, replays) for job in self._jobs]
        with progress_bar(len(self.ledger) + self.games_left, len(self.ledger)) as advance:
            try:
                for job, rows in zip(self._jobs, spread(_do, tasks, workers), strict=True):
                    kept = map(partial(self._kept, job.matchup), job.games, rows)
                    self.ledger.add(job.matchup, kept)
                    advance(len(rows))
            except BrokenExecutor as error:
                raise RunError(
                    "a worker died, perhaps in a policy or for lack of memory. The finished games "
                    "are kept, and the same command goes on from them"
                ) from error
        self._jobs = []

    def report(self) -> Results:
        from pandemic_agents.suites.page import report_page  # Workers need no drawing.

        results = Results.of(self.plan, self.ledger, self.caveats)
        write_json(self.folder / "results.json", results.as_dict())
        write_atomically(self.folder / "games.csv", games_csv(self.plan, self.ledger))
        page = report_page(results, self.folder / REPLAYS)
        write_atomically(self.folder / "report.html", page.encode(errors="replace"))
        return results

    def _jobs_of(self, matchup: Matchup, planned: set[tuple[str, int]]) -> Iterator[_Job]:
        caveats, places = self.caveats[matchup.scenario.name], matchup.places
        for first, place in enumerate(places):
            match = matchup.match(place)
            caveats += [text for text in match.caveats() if text not in caveats]
            games = [
                game
                for game in range(first, matchup.games, len(places))
                if not self.ledger.has(matchup, game) and (matchup.key, game) not in planned
            ]
            planned.update((matchup.key, game) for game in games)
            size = games_per_job(matchup.games, is_batched(match.policies()))
            match = match.portable()
            for at in range(0, len(games), size):
                yield _Job(matchup, match, games[at : at + size])

    def _task(self, job: _Job, replays: bool) -> tuple[Match, Keep, list[int]]:
        samples = _one_of_each_outcome if job.games[0] == 0 else _first_failure
        seeds = [game_seed("evaluation", self.plan.suite.seed, game) for game in job.games]
        return job.match, keep_all if replays else samples, seeds

    def _kept(self, matchup: Matchup, game: int, row: GameRow) -> Played:
        name = ""
        if row.replay is not None:
            name = f"{normalise(matchup.title)[:80]}-{matchup.key[:6]}-{game}.json"
            row.replay.save(self.folder / REPLAYS / name)
        counts = row.turns, row.decisions, row.cures, row.outbreaks
        roles = dict(row.roles)
        return Played(game, row.winning_sides, row.reason, *counts, roles, row.failure, name)


def _do(task: tuple[Match, Keep, list[int]]) -> list[GameRow]:
    return play_job(*task)


def _one_of_each_outcome(rows: Sequence[GameRow]) -> list[bool]:
    outcomes = [(row.winning_sides, row.failure is None) for row in rows]
    return [outcomes.index(outcome) == place for place, outcome in enumerate(outcomes)]


def _first_failure(rows: Sequence[GameRow]) -> list[bool]:
    failed = next((row for row in rows if row.failure), None)
    return [row is failed for row in rows]
