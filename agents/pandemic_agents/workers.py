"""Independent jobs spread over processes."""

import signal
from collections.abc import Callable, Iterator, Sequence
from typing import Final, TypeVar

from joblib import Parallel, delayed, parallel_config

from pandemic_env.errors import OptionError

MAX_WORKERS: Final = 512

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def spread(work: Callable[[Job], Outcome], jobs: Sequence[Job], workers: int) -> Iterator[Outcome]:
    """Start the jobs, and give their outcomes in order. One worker means this process."""
    if not 1 <= workers <= MAX_WORKERS:
        raise OptionError(f"workers must be from 1 to {MAX_WORKERS}, not {workers}")
    if min(workers, len(jobs)) <= 1:
        return map(work, jobs)
    with parallel_config("loky", inner_max_num_threads=1, initializer=_ignore_ctrl_c):
        pool = Parallel(
            min(workers, len(jobs)), return_as="generator", batch_size=1, max_nbytes=None
        )
    outcomes: Iterator[Outcome] = pool(delayed(work)(job) for job in jobs)
    return outcomes


def _ignore_ctrl_c() -> None:
    """The terminal signals every process, and only the parent knows what to save."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
