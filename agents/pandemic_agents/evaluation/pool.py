"""Handing jobs to worker processes, and replacing a worker whose policy hangs."""

import math
import os
import pickle
import sys
from collections import deque
from collections.abc import Generator, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import wait
from pathlib import Path
from time import monotonic
from typing import Final

import cloudpickle

from pandemic_agents.errors import AgentError, WorkerDiedError
from pandemic_agents.evaluation.jobs import Finished, Job, timed_out_game
from pandemic_agents.evaluation.variables import Variables
from pandemic_agents.evaluation.worker import Worker
from pandemic_agents.provenance.user_code import file_of, is_users_file
from pandemic_agents.registry.loading import runs_user_code

# A worker interrupts a late policy itself, and is killed only if that fails for this long.
SECONDS_OF_GRACE: Final = 1.0
SECONDS_BETWEEN_CHECKS: Final = 0.1
# So long a gap between two checks may mean that the command was paused, and its workers with it.
SECONDS_OF_A_PAUSE: Final = 1.0

# Workers are kept between evaluations, since importing torch takes seconds. Each is listed with the
# circumstances in which it was started, and is used again only in the same ones.
_idle: list[tuple[Hashable, Worker]] = []


class UnsendablePolicyError(AgentError):
    """A policy that holds something that can't be pickled, such as a lock or a connection."""


def has_users_policy(jobs: Sequence[Job]) -> bool:
    matches = {id(job.match): job.match for job in jobs}.values()
    return any(runs_user_code(agent) for match in matches for agent in match.agents.values())


def pack(value: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(value))
    except (pickle.PicklingError, TypeError, RuntimeError, ValueError, AttributeError) as error:
        raise UnsendablePolicyError(
            f"a policy cannot be sent to the workers ({error}): name it as module:callable, or "
            "use one worker"
        ) from error


def end_idle_workers() -> None:
    while _idle:
        _idle.pop()[1].close()


def play_in_workers(
    jobs: Sequence[Job], count: int, timeout: float, variables: Variables = ()
) -> Generator[Finished]:
    """Yield each game as it finishes. Closing the generator stops the games under way."""
    users = has_users_policy(jobs)
    one_thread = count > 1
    circumstances = one_thread, os.getpid(), variables, _sources_and_settings() if users else None
    waiting, playing = deque(jobs), dict[Worker, Job]()
    free, pauses = _take_idle(circumstances, count), _Pauses()
    try:
        while waiting or playing:
            free = _ready(free)
            # All are started before any is sent a job, since sending may wait for its imports.
            wanted = min(count - len(playing), len(waiting))
            free += [Worker(one_thread, variables) for _ in range(wanted - len(free))]
            while waiting and free and len(playing) < count:
                packed, worker = pack(waiting[0]), free.pop()
                playing[worker] = job = waiting.popleft()
                worker.start(job, packed, timeout, send_at_once=users)
            wait([worker.connection for worker in playing], SECONDS_BETWEEN_CHECKS)
            for worker, job in list(playing.items()):
                was_alive = worker.is_alive
                yield from worker.receive()
                if not worker.unfinished:
                    del playing[worker]
                    free.append(worker)
                elif not was_alive:
                    raise WorkerDiedError
                elif (
                    min(worker.seconds_overdue, pauses.seconds_since_last() - timeout)
                    > SECONDS_OF_GRACE
                ):
                    yield from _kill(worker, job, waiting, timeout)
                    del playing[worker]
    finally:
        for worker in playing:
            worker.close()
        _idle.extend((circumstances, worker) for worker in _ready(free))


class _Pauses:
    """Finds pauses of this process, such as by Ctrl-Z, from the gaps between calls."""

    def __init__(self) -> None:
        self._asked_at, self._resumed_at = monotonic(), -math.inf

    def seconds_since_last(self) -> float:
        now = monotonic()
        if now - self._asked_at > SECONDS_OF_A_PAUSE:
            self._resumed_at = now
        self._asked_at = now
        return now - self._resumed_at


def _ready(workers: list[Worker]) -> list[Worker]:
    """Those that can take a job. The others are ended."""
    ready = [worker for worker in workers if worker.is_ready]
    for worker in set(workers).difference(ready):
        worker.close()
    return ready


def _kill(worker: Worker, job: Job, waiting: deque[Job], timeout: float) -> Iterator[Finished]:
    """Fail the game in which the policy hung, and put the rest of its job back in the queue.

    Where games were played side by side, any could be the cause. They begin again, one at a time.
    """
    worker.kill()
    yield from worker.receive()
    worker.close()
    rest, hung = worker.unfinished, worker.progress.read()
    # It may have answered, and gone on, just before the kill.
    if hung is not None and hung[0] in rest and worker.seconds_overdue > 0:
        del rest[hung[0]]
        yield timed_out_game(job, *hung, timeout)
    if rest:
        waiting.appendleft(replace(job, seeds=rest, one_at_a_time=True))


def _take_idle(circumstances: Hashable, count: int) -> list[Worker]:
    """Up to `count` kept workers that were started in these circumstances. Any others are ended."""
    taken: list[Worker] = []
    with suppress(IndexError):
        while True:
            theirs, worker = _idle.pop()
            if theirs == circumstances and len(taken) < count:
                taken.append(worker)
            else:
                worker.close()
    return taken


def _sources_and_settings() -> Hashable:
    """What decides the code that a worker imports. If it changes, kept workers are out of date."""
    files = filter(None, map(file_of, list(sys.modules.values())))
    paths = map(Path, filter(is_users_file, files))
    edited = frozenset((path, path.stat().st_mtime_ns) for path in paths if path.exists())
    return edited, Path.cwd(), tuple(sys.path), frozenset(os.environ.items())
