"""A process that plays jobs, sends back each game as it finishes, and can be killed if it hangs.

An executor's pool won't do: it returns only whole jobs, and breaks if one of its workers is killed.
"""

import math
import multiprocessing.util
import os
import pickle
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import suppress
from ctypes import c_int64
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from time import monotonic, sleep
from typing import Any, Final

from joblib.externals.loky.backend import get_context
from joblib.externals.loky.backend.utils import kill_process_tree

from pandemic_agents.distributed.workers import ignore_ctrl_c
from pandemic_agents.evaluation.clock import Clock
from pandemic_agents.evaluation.jobs import Finished, Job, Move, play_job

MOST_MOVES: Final = 100_000
# Our own agents can finish thousands of games a second, which are quicker to send in groups.
SECONDS_TO_GROUP_GAMES: Final = 0.02
SECONDS_TO_STAY_IDLE: Final = 600
SECONDS_TO_EXIT: Final = 5
THREAD_LIMITS: Final = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS", "NUMEXPR_NUM_THREADS"),
)
_NO_GAME: Final = -1
# The cells of a worker's shared memory. Its moves take all those from `_MOVES` on.
_DEADLINE, _NUMBER, _LENGTH, _MOVES = range(4)


class SharedProgress:
    """A worker's deadline, its game and that game's moves, in memory that outlasts a kill."""

    def __init__(self, memory: Any) -> None:
        self._cells = memoryview(memory).cast("B").cast("q")
        self.deadline: Any = memoryview(memory).cast("B").cast("d")[_DEADLINE:_NUMBER]

    def begin(self, number: int = _NO_GAME) -> None:
        self._cells[_NUMBER], self._cells[_LENGTH] = number, 0

    def add(self, action: int, by_fallback: bool) -> None:
        cells = self._cells
        if (length := cells[_LENGTH]) < MOST_MOVES:
            cells[_MOVES + length] = 2 * action + by_fallback
            cells[_LENGTH] = length + 1

    def read(self) -> tuple[int, list[Move]] | None:
        """The game's number and its moves, or None if games were being played side by side."""
        if self._cells[_NUMBER] == _NO_GAME:
            return None
        cells = self._cells[_MOVES : _MOVES + self._cells[_LENGTH]]
        return self._cells[_NUMBER], [(cell // 2, bool(cell % 2)) for cell in cells]


class _Inherited:
    """Hands a shared array to a new process. Only multiprocessing's own pickler knows how."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def __reduce__(self) -> tuple[object, ...]:
        return pickle.loads, (bytes(ForkingPickler.dumps(self._array)),)


class Worker:
    """The parent's handle on a worker. `unfinished` has the seeds of its job that are yet to come.

    Loky starts it without running the program's main script again, so that needs no main guard.
    """

    def __init__(self, one_thread: bool) -> None:
        context = get_context("loky")
        memory = context.RawArray(c_int64, _MOVES + MOST_MOVES)
        self.progress = SharedProgress(memory)
        self.progress.deadline[0] = math.inf
        self.unfinished: dict[int, int] = {}
        self.connection, theirs = context.Pipe()
        limits = {name: os.environ.get(name, "1") for name in THREAD_LIMITS if one_thread}
        arguments = theirs, _Inherited(memory)
        self._process = context.Process(target=_serve, args=arguments, env=limits)
        self._process.start()
        theirs.close()
        # Python waits for its child processes before it exits, but runs this first.
        ending = self._process, self.connection, self.unfinished
        self.close = multiprocessing.util.Finalize(self, _end, ending, exitpriority=0)
        self._last_used = monotonic()

    @property
    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    @property
    def is_ready(self) -> bool:
        """Whether it can take a job: it is alive, and not about to exit for lack of work."""
        return self.is_alive and monotonic() - self._last_used < SECONDS_TO_STAY_IDLE / 2

    @property
    def seconds_overdue(self) -> float:
        return float(monotonic() - self.progress.deadline[0])

    def start(self, job: Job, packed: bytes, timeout: float, send_at_once: bool) -> None:
        """`packed` is the job, pickled."""
        self.unfinished.update(job.seeds)
        with suppress(ConnectionError):  # It has died, as `is_alive` will tell.
            self.connection.send((packed, timeout, send_at_once))

    def receive(self) -> Iterator[Finished]:
        """Yield the games that it has sent, without waiting. Raises an error that it has sent."""
        while self.unfinished and self.connection.poll():
            try:
                message = self.connection.recv()
            except (EOFError, OSError):
                return
            self._last_used = monotonic()
            if isinstance(message, BaseException):
                raise message
            for number, row in message:
                del self.unfinished[number]
                yield number, row

    def kill(self) -> None:
        """End it at once, with any processes that its policy started."""
        if self.is_alive:
            kill_process_tree(self._process)


def _end(process: Any, connection: Connection, unfinished: dict[int, int]) -> None:
    """An idle worker is asked to exit, so that it flushes the files that its policy wrote."""
    if unfinished and process.is_alive():
        kill_process_tree(process)
    with suppress(OSError):
        connection.send(None)
    connection.close()


def _serve(connection: Connection, memory: Any) -> None:
    ignore_ctrl_c()
    threading.Thread(target=_exit_with, args=(os.getppid(),), daemon=True).start()
    with suppress(OSError):  # Multiprocessing replaces the input, which `breakpoint()` needs.
        sys.stdin = open(0, closefd=False)  # noqa: SIM115
    progress = SharedProgress(memory)
    with suppress(EOFError, ConnectionError):
        while connection.poll(SECONDS_TO_STAY_IDLE) and (order := connection.recv()):
            packed, timeout, send_at_once = order
            progress.begin()
            try:
                job, clock = pickle.loads(packed), Clock(timeout, progress.deadline)
                with clock.interrupting():
                    games = play_job(job, clock, progress)
                    _send(games, connection, 0 if send_at_once else SECONDS_TO_GROUP_GAMES)
            except BaseException as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                connection.send(error)
    # A thread that a policy left running would keep this process, and so its parent, from exiting.
    last_resort = threading.Timer(SECONDS_TO_EXIT, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()


def _send(games: Iterator[Finished], connection: Connection, seconds_to_group: float) -> None:
    group, sent_at = list[Finished](), monotonic()
    for game in games:
        group.append(game)
        if monotonic() - sent_at >= seconds_to_group:
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()  # What a policy printed would be lost in a kill.
            connection.send(group)
            group, sent_at = [], monotonic()
    if group:
        connection.send(group)


def _exit_with(parent: int) -> None:
    """A parent that is killed can't stop its workers, and one whose policy hangs would stay."""
    while os.getppid() == parent:
        sleep(1)
    os._exit(1)
