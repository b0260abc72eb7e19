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
from pandemic_agents.evaluation.file_use import play_noting_files
from pandemic_agents.evaluation.jobs import Finished, Job, Keep
from pandemic_agents.evaluation.match import Match
from pandemic_agents.evaluation.pool import (
    UnsendablePolicyError,
    has_users_policy,
    pack,
    play_in_workers,
)
from pandemic_agents.evaluation.rows import GameRow
from pandemic_agents.evaluation.variables import Variables, variables_of

# This is fixed, so that a network gets the same batches with any number of workers. Other batches
# could round differently, and so change a choice.
GAMES_PER_BATCHED_JOB: Final = 125
# Other jobs grow with the evaluation, so that handing them out doesn't hold up a large cluster.
FEWEST_GAMES_PER_JOB: Final = 20
MOST_GAMES_PER_JOB: Final = 200
JOBS_WANTED: Final = 4000


def games_per_job(games: int, batched: bool) -> int:
    if batched:
        return GAMES_PER_BATCHED_JOB
    return min(max(games // JOBS_WANTED, FEWEST_GAMES_PER_JOB), MOST_GAMES_PER_JOB)


def play_jobs(
    jobs: Sequence[Job], workers: int, timeout: float | None, send_variables: bool = False
) -> Generator[Finished]:
    """Yield each game as it finishes, in any order. No two games may have the same number.

    One worker means this process, so that the caller sees what its policy stores. But some hangs
    end only if their process is killed, so with a `timeout` a user's policy plays in a worker.

    `send_variables` is for calls from the user's own program, which may have changed a variable of
    a policy's module since importing it. A command has no need of it.
    """
    check_workers(workers)
    limit, workers = checked_timeout(timeout), min(workers, len(jobs))
    matches = {id(job.match): job.match for job in jobs}
    completers = {key: _completer(match) for key, match in matches.items()}
    complete = {number: completers[id(job.match)] for job in jobs for number in job.seeds}
    agents = [agent for match in matches.values() for agent in match.agents.values()]
    variables = partial(variables_of, agents if send_variables else ())
    if current_cluster():
        games = _play_on_ray(jobs, limit, variables())
    elif multiprocessing.current_process().daemon:  # Python lets it start no other process.
        games = _play_here(jobs, limit)
    elif workers > 1 or (timeout is not None and _needs_a_worker(jobs, limit)):
        games = play_in_workers(jobs, workers, limit, variables())
    else:
        games = _play_here(jobs, limit)
    with closing(games):
        for number, row in games:
            yield number, complete.pop(number)(row)


def _completer(match: Match) -> Callable[[GameRow], GameRow]:
    """A function that fills in a row's options and position, so that workers need not send them."""
    mix, position = match.setup.resolve(), match.setup.position

    def complete(row: GameRow) -> GameRow:
        drawn = mix.draw(row.seed)
        return replace(row, options=drawn.options, entry=drawn.name, position=position)

    return complete


def _needs_a_worker(jobs: Sequence[Job], timeout: float) -> bool:
    """Whether a user's policy has a time limit, and can be sent to a worker that enforces it."""
    if timeout < math.inf and has_users_policy(jobs):
        with suppress(UnsendablePolicyError):
            return bool(pack([job.match for job in jobs]))
    return False


def _play_here(jobs: Sequence[Job], timeout: float) -> Generator[Finished]:
    clock = Clock(timeout)
    with clock.interrupting():
        for job in jobs:
            yield from play_noting_files(job, clock)


def _play_on_ray(jobs: Sequence[Job], timeout: float, variables: Variables) -> Generator[Finished]:
    cluster = current_cluster()
    assert cluster is not None
    works = {id(job.match): partial(_play_task, job.match, timeout, variables) for job in jobs}
    tasks = [(works[id(job.match)], (job.seeds, job.keep)) for job in jobs]
    for games in cluster.as_finished(tasks):
        yield from games


def _play_task(
    match: Match, timeout: float, variables: Variables, task: tuple[Mapping[int, int], Keep | None]
) -> list[Finished]:
    """Play a job in a Ray worker. A user's policy gets a process of its own."""
    jobs = [Job(match, *task)]
    if variables or _needs_a_worker(jobs, timeout):
        return list(play_in_workers(jobs, 1, timeout, variables))
    return list(_play_here(jobs, timeout))
