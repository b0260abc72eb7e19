"""Choosing where jobs are played: in this process, in worker processes or on Ray."""

import math
import multiprocessing
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Final

from pandemic_agents.distributed.workers import check_workers, current_cluster
from pandemic_agents.evaluation.clock import Clock, checked_timeout
from pandemic_agents.evaluation.jobs import Finished, Job, Keep, play_job
from pandemic_agents.evaluation.match import Match
from pandemic_agents.evaluation.pool import (
    UnsendablePolicyError,
    has_users_policy,
    pack,
    play_in_workers,
)
from pandemic_agents.evaluation.rows import GameRow

# Fixed, so that a network sees the same batches, and rounds alike, with any number of workers.
GAMES_PER_BATCHED_JOB: Final = 125
# Other jobs grow with the evaluation, or a large cluster would wait for its driver.
FEWEST_GAMES_PER_JOB: Final = 20
MOST_GAMES_PER_JOB: Final = 200
JOBS_WANTED: Final = 4000


def games_per_job(games: int, batched: bool) -> int:
    if batched:
        return GAMES_PER_BATCHED_JOB
    return min(max(games // JOBS_WANTED, FEWEST_GAMES_PER_JOB), MOST_GAMES_PER_JOB)


def play_jobs(jobs: Sequence[Job], workers: int, timeout: float | None) -> Generator[Finished]:
    """Yield each game as it finishes, in any order. No two games may have the same number.

    One worker means this process, so that the caller sees what its policy stores. But only a kill
    ends every kind of hang, so with a `timeout` a user's policy plays in a worker process.
    """
    check_workers(workers)
    limit, workers = checked_timeout(timeout), min(workers, len(jobs))
    matches = {id(job.match): job.match for job in jobs}
    completers = {key: _completer(match) for key, match in matches.items()}
    complete = {number: completers[id(job.match)] for job in jobs for number in job.seeds}
    if current_cluster():
        games = _play_on_ray(jobs, limit)
    elif multiprocessing.current_process().daemon:  # Python lets it start no other process.
        games = _play_here(jobs, limit)
    elif workers > 1 or (timeout is not None and _needs_a_worker(jobs, limit)):
        games = play_in_workers(jobs, workers, limit)
    else:
        games = _play_here(jobs, limit)
    with closing(games):
        for number, row in games:
            yield number, complete.pop(number)(row)


def _completer(match: Match) -> Callable[[GameRow], GameRow]:
    """Adds the fields that the match decides, so that rows share them and workers send less."""
    mix, position, agents = match.setup.resolve(), match.setup.position, match.names()

    def complete(row: GameRow) -> GameRow:
        drawn = mix.draw(row.seed)
        return replace(
            row, options=drawn.options, entry=drawn.name, position=position, agents=agents
        )

    return complete


def _needs_a_worker(jobs: Sequence[Job], timeout: float) -> bool:
    """Whether there is a user's policy to keep to a limit, and it can be sent to a worker."""
    if timeout < math.inf and has_users_policy(jobs):
        with suppress(UnsendablePolicyError):
            return bool(pack([job.match for job in jobs]))
    return False


def _play_here(jobs: Sequence[Job], timeout: float) -> Generator[Finished]:
    clock = Clock(timeout)
    with clock.interrupting():
        for job in jobs:
            yield from play_job(job, clock)


def _play_on_ray(jobs: Sequence[Job], timeout: float) -> Generator[Finished]:
    cluster = current_cluster()
    assert cluster is not None
    works = {id(job.match): partial(_play_task, job.match, timeout) for job in jobs}
    tasks = [(works[id(job.match)], (job.seeds, job.keep)) for job in jobs]
    for games in cluster.as_finished(tasks):
        yield from games


def _play_task(
    match: Match, timeout: float, task: tuple[Mapping[int, int], Keep | None]
) -> list[Finished]:
    """Runs in a Ray worker, which plays a user's policy in a process that it can kill."""
    jobs = [Job(match, *task)]
    if _needs_a_worker(jobs, timeout):
        return list(play_in_workers(jobs, 1, timeout))
    return list(_play_here(jobs, timeout))
