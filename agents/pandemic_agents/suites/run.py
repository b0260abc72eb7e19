"""Playing a suite's games, and writing its folder."""

import os
from collections.abc import Iterator, Mapping, Sequence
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
from pandemic_agents.fingerprint import fingerprint
from pandemic_agents.folders import locked
from pandemic_agents.names import Agent, usual_name
from pandemic_agents.settings import each_once
from pandemic_agents.suites.ledger import Ledger, Played
from pandemic_agents.suites.plan import Matchup, Plan
from pandemic_agents.suites.results import FILE as RESULTS_FILE
from pandemic_agents.suites.results import Results
from pandemic_agents.suites.suite import load_suite
from pandemic_agents.suites.table import games_csv
from pandemic_agents.workers import spread, use_ray
from pandemic_env.faces.seating import give_caveat
from pandemic_env.files import write_atomically, write_json
from pandemic_env.names import normalise
from pandemic_env.seeds import game_seed

REPLAYS: Final = "replays"
# A user's policy may be slow, and a stop loses the jobs that are under way.
SMALLER_FOR_USERS: Final = 5

Agents = Mapping[str, Agent] | Sequence[str | os.PathLike[str]]


class _Job(NamedTuple):
    matchup: Matchup
    match: Match
    deals: Sequence[int]


def run_suite(
    suite: str | os.PathLike[str],
    agents: Agents,
    out: str | os.PathLike[str],
    *,
    games: int | None = None,
    seed: int | None = None,
    replays: bool = False,
    retry_failed: bool = False,
    workers: int | None = None,
    ray: str | None = None,
) -> Results:
    """Play a suite, or what `out` still lacks of it, and write the report there.

    `agents` lists names that `load` accepts, or maps names of your own to those or to policies.
    `replays` keeps every game's replay, and not just a few.
    """
    plan = Plan(load_suite(suite, games, seed), named(agents))
    run = SuiteRun(plan, Path(out), replays, retry_failed)
    for text in run.warnings():
        give_caveat(text)
    with use_ray(ray, workers):
        run.play(1 if workers is None else workers)
    return run.report()


def named(agents: Agents) -> dict[str, Agent]:
    if isinstance(agents, Mapping):
        return dict(agents)
    names = [agents] if isinstance(agents, str | os.PathLike) else agents
    if not all(isinstance(name, str | os.PathLike) for name in names):
        raise AgentError('give a policy a name for the report, as in {"ours": policy}')
    return each_once(((usual_name(os.fspath(name)), name) for name in names), "the agent")


class SuiteRun:
    """Making one finds every mistake in the plan, and writes nothing."""

    def __init__(
        self, plan: Plan, folder: Path, replays: bool = False, retry_failed: bool = False
    ) -> None:
        self.plan, self.folder = plan, folder
        self._replays, self._retry_failed = replays, retry_failed
        self.ledger = Ledger(folder, plan)
        self.caveats: dict[str, list[str]] = {each.name: [] for each in plan.suite.scenarios}
        self._planned: set[tuple[str, int]] = set()  # Two scenarios may have the same games.
        self._jobs = [job for matchup in plan.matchups.values() for job in self._jobs_of(matchup)]
        if self._jobs and self.ledger.versions.get("sources") != fingerprint():
            raise RunError(
                f"{folder} was begun with other code of pandemic-env, whose games may differ: "
                "choose another --out"
            )

    @property
    def games_left(self) -> int:
        return sum(len(job.deals) for job in self._jobs)

    def warnings(self) -> list[str]:
        found = list(dict.fromkeys(text for texts in self.caveats.values() for text in texts))
        unsure = [each.name for each in self.plan.entrants.values() if each.may_change_unseen]
        if unsure and len(self.ledger):
            found.append(
                f"the games in {self.folder} are not played again. If the weights or settings of "
                f"{' or '.join(unsure)} have changed since, choose another folder"
            )
        return found

    def play(self, workers: int) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        tasks = list(map(self._task, self._jobs))
        with locked(self.folder), progress_bar(self.games_left) as advance:
            self.ledger.begin()
            (self.folder / REPLAYS).mkdir(exist_ok=True)
            for job, rows in zip(self._jobs, spread(_do, tasks, workers), strict=True):
                self.ledger.add(job.matchup, map(partial(self._kept, job.matchup), job.deals, rows))
                advance(len(rows))
        self._jobs = []

    def report(self) -> Results:
        results = Results.of(self.plan, self.ledger, self.caveats)
        write_json(self.folder / RESULTS_FILE, results.as_dict())
        write_atomically(self.folder / "games.csv", games_csv(self.plan, self.ledger))
        from pandemic_agents.suites.page import report_page  # Workers need no drawing.

        page = report_page(results, self.folder / REPLAYS)
        write_atomically(self.folder / "report.html", page.encode(errors="replace"))
        return results

    def _is_wanted(self, matchup: Matchup, deal: int) -> bool:
        if (matchup.key, deal) in self._planned:
            return False
        if (played := self.ledger.get(matchup, deal)) is None:
            return True
        return self._retry_failed if played.failure else self._replays and not played.replay

    def _jobs_of(self, matchup: Matchup) -> Iterator[_Job]:
        caveats, places = self.caveats[matchup.scenario.name], matchup.places
        for first, place in enumerate(places):
            match = matchup.match(place)
            caveats += [text for text in match.caveats() if text not in caveats]
            turns = range(first, matchup.games, len(places))
            deals = [deal for deal in turns if self._is_wanted(matchup, deal)]
            self._planned.update((matchup.key, deal) for deal in deals)
            size = games_per_job(matchup.games, is_batched(match.policies()))
            if any(each and each.is_users for each in (matchup.agent, matchup.other)):
                size //= SMALLER_FOR_USERS
            match = match.portable()
            for at in range(0, len(deals), size):
                yield _Job(matchup, match, deals[at : at + size])

    def _task(self, job: _Job) -> tuple[Match, Keep, list[int]]:
        samples = _one_of_each_outcome if job.deals[0] == 0 else _first_failure
        seeds = [game_seed("evaluation", self.plan.suite.seed, deal) for deal in job.deals]
        return job.match, keep_all if self._replays else samples, seeds

    def _kept(self, matchup: Matchup, deal: int, row: GameRow) -> Played:
        name = ""
        if row.replay is not None:
            name = f"{normalise(matchup.title)[:80]}-{matchup.key[:6]}-{deal}.json"
            row.replay.save(self.folder / REPLAYS / name)
        counts = row.turns, row.decisions, row.cures, row.outbreaks
        roles = dict(row.roles)
        return Played(deal, row.winning_sides, row.reason, *counts, roles, row.failure, name)


def _do(task: tuple[Match, Keep, list[int]]) -> list[GameRow]:
    return play_job(*task)


def _one_of_each_outcome(rows: Sequence[GameRow]) -> list[bool]:
    outcomes = [(row.winning_sides, row.failure is None) for row in rows]
    return [outcomes.index(outcome) == place for place, outcome in enumerate(outcomes)]


def _first_failure(rows: Sequence[GameRow]) -> list[bool]:
    failed = next((row for row in rows if row.failure), None)
    return [row is failed for row in rows]
