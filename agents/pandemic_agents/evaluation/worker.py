"""A process that plays jobs, sends back each game as it finishes, and can be killed if it hangs.

An executor's pool can't do this: it returns only whole jobs, and breaks if a worker is killed.
"""

import atexit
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

import psutil  # type: ignore[import-untyped]
from joblib.externals.loky.backend import get_context
from joblib.externals.loky.backend.utils import kill_process_tree

from pandemic_agents.distributed.workers import ignore_ctrl_c
from pandemic_agents.evaluation.clock import Clock
from pandemic_agents.evaluation.file_use import play_noting_files
from pandemic_agents.evaluation.jobs import Finished, Job, Move
from pandemic_agents.evaluation.variables import Variables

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
_DEADLINE, _NUMBER, _LENGTH, _MUST_EXIT, _MOVES = range(5)


class SharedProgress:
    """A worker's deadline, its game and that game's moves, in memory that survives a kill."""

    def __init__(self, memory: Any) -> None:
        self._cells = memoryview(memory).cast("B").cast("q")
        self.deadline: Any = memoryview(memory).cast("B").cast("d")[_DEADLINE:_NUMBER]

    @property
    def must_exit(self) -> bool:
        """Whether a late decision may have left processes running, which the worker's exit ends."""
        return bool(self._cells[_MUST_EXIT])

    def ask_to_exit(self) -> None:
        self._cells[_MUST_EXIT] = True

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
    """A worker process, as its parent sees it.

    Loky starts it without running the program's main script again, so that needs no main guard.

    Args:
        one_thread: Whether numerical libraries in the worker use only one thread.
        variables: The caller's values of the variables that the policies use.

    Attributes:
        unfinished: The seeds of its job's games that it has not yet sent back, by their numbers.
    """

    def __init__(self, one_thread: bool, variables: Variables = ()) -> None:
        self._unsent_variables = variables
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
        """Whether it can take a job: it is alive, and neither due nor about to exit."""
        is_recent = monotonic() - self._last_used < SECONDS_TO_STAY_IDLE / 2
        return self.is_alive and is_recent and not self.progress.must_exit

    @property
    def seconds_overdue(self) -> float:
        return float(monotonic() - self.progress.deadline[0])

    def start(self, job: Job, packed: bytes, timeout: float, send_at_once: bool) -> None:
        """Send it a job. `packed` is that job, pickled."""
        self.unfinished.update(job.seeds)
        with suppress(ConnectionError):  # It has died, as `is_alive` will tell.
            self.connection.send((packed, timeout, send_at_once, self._unsent_variables))
        self._unsent_variables = ()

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


class _ChildProcesses:
    """The processes that a worker's policies have started, none of which may outlive the worker."""

    def __init__(self) -> None:
        self._noted: set[psutil.Process] = set()

    def note(self) -> bool:
        """Remember those now running, and say if there are any.

        Interrupting a policy can end its child, after which that one's children can't be found.
        """
        self._noted.update(psutil.Process().children(recursive=True))
        return bool(self._noted)

    def end(self) -> None:
        self.note()
        running = list(self._noted)
        for stop in (psutil.Process.terminate, psutil.Process.kill):
            for process in running:
                with suppress(psutil.Error):
                    stop(process)
            _, running = psutil.wait_procs(running, timeout=1)


def _serve(connection: Connection, memory: Any) -> None:
    ignore_ctrl_c()
    children = _ChildProcesses()
    atexit.register(children.end)
    threading.Thread(target=_exit_with, args=(os.getppid(), children), daemon=True).start()
    with suppress(OSError):  # Multiprocessing replaces the input, which `breakpoint()` needs.
        sys.stdin = open(0, closefd=False)  # noqa: SIM115
    progress = SharedProgress(memory)

    def before_interrupt() -> None:
        if children.note():
            progress.ask_to_exit()

    with suppress(EOFError, ConnectionError):
        while connection.poll(SECONDS_TO_STAY_IDLE) and (order := connection.recv()):
            packed, timeout, send_at_once, variables = order
            progress.begin()
            try:
                for variable in variables:
                    variable.restore()
                job = pickle.loads(packed)
                clock = Clock(timeout, progress.deadline, before_interrupt)
                with clock.interrupting():
                    games = play_noting_files(job, clock, progress)
                    _send(games, connection, 0 if send_at_once else SECONDS_TO_GROUP_GAMES)
            except BaseException as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                connection.send(error)
    # A thread that a policy left running would keep this process, and so its parent, from exiting.
    last_resort = threading.Timer(SECONDS_TO_EXIT, _exit_now, [0, children])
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


def _exit_with(parent: int, children: _ChildProcesses) -> None:
    """Exit when the parent has gone. If that was killed, it could not stop a worker that hangs."""
    while os.getppid() == parent:
        sleep(1)
    _exit_now(1, children)


def _exit_now(status: int, children: _ChildProcesses) -> None:
    children.end()
    os._exit(status)
