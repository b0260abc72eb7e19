"""Learner processes on this machine. The calling process is the first of them, rank 0."""

import multiprocessing.resource_tracker
import multiprocessing.util
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, Final, NoReturn

import psutil  # type: ignore[import-untyped]
import torch
from joblib.externals.loky import get_reusable_executor
from joblib.externals.loky.backend import get_context, resource_tracker
from torch._C._distributed_c10d import FileStore

from pandemic_agents.training.group import LOOPBACK, BrokenGroupError, Group
from pandemic_agents.training.ranks import Plan, Rank, died, pack, receive_plan, sendable, unpack

STOP_SIGNALS: Final = (signal.SIGINT, signal.SIGTERM)
SECONDS_TO_EXIT: Final = 5


class LocalRanks:
    """A phase that this process and `size - 1` others run together.

    Between steps the others sleep on a pipe, which brings them each step's fraction. They send
    back only that they have started, or the error that ends them.
    """

    def __init__(self, plan: Plan, size: int) -> None:
        packed = plan.packed()
        self._others: list[_Other] = []
        self._resources = ExitStack()
        # Python waits for its child processes before it exits, but runs this first.
        self._close = multiprocessing.util.Finalize(self, self._resources.close, exitpriority=0)
        folder = self._resources.enter_context(
            tempfile.TemporaryDirectory(prefix="learners-", ignore_cleanup_errors=True)
        )
        self._resources.callback(_end, self._others)
        with self._ending_on_failure():
            for rank in range(1, size):
                self._others.append(_Other(rank, size, folder, plan))
            self._send(packed)
            for other in self._others:
                if failure := other.receive():
                    raise failure
            self._send(pack(None))  # All have started, so none waits long for the group.
            group = self._resources.enter_context(closing(_join(folder, 0, size, plan)))
            if plan.uses_gpus:
                threading.Thread(target=self._abort_at_a_death, args=[group], daemon=True).start()
            self._rank = self._resources.enter_context(closing(Rank(plan, group)))

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        with self._ending_on_failure():
            self._send(pack(fraction))
            return self._rank.step(fraction)

    def close(self) -> None:
        self._close()

    def _send(self, message: bytes) -> None:
        for other in self._others:
            with suppress(ConnectionError):  # It has ended, and `receive` will tell why.
                other.pipe.send_bytes(message)

    @contextmanager
    def _ending_on_failure(self) -> Iterator[None]:
        """The others may be in the middle of a step that can't end, so they are killed."""
        try:
            try:
                yield
            except BrokenGroupError as error:
                raise self._first_cause() or error from None
        except BaseException:
            for other in self._others:
                other.kill()
            self.close()
            raise

    def _first_cause(self) -> Exception | None:
        """What ended the first process to leave the group. Others leave because that one did."""
        unheard: dict[Any, _Other] = {other.pipe: other for other in self._others}
        while unheard and (pipes := wait(list(unheard), SECONDS_TO_EXIT)):
            for pipe in pipes:
                if not isinstance(failure := unheard.pop(pipe).receive(), BrokenGroupError):
                    return failure
        return None

    def _abort_at_a_death(self, group: Group) -> None:
        wait([other.process.sentinel for other in self._others])
        group.abort()


class _Other:
    """Another learner process, as rank 0 sees it.

    Loky starts it without running the program's main script again, so that needs no main guard.
    """

    def __init__(self, rank: int, size: int, folder: str, plan: Plan) -> None:
        context = get_context("loky")
        self.rank = rank
        self.pipe, theirs = context.Pipe()
        # Its one GPU is `cuda:0` to it, which is where the tensors that it is sent belong.
        env = {"CUDA_VISIBLE_DEVICES": _visible_gpus()[rank]} if plan.uses_gpus else {}
        arguments = theirs, os.getpid(), folder, rank, size
        self.process = context.Process(target=_serve, args=arguments, env=env)
        with theirs, _stop_signals_blocked():
            self.process.start()

    def receive(self) -> Exception | None:
        """Wait for its next message: None when it has started, or else what has ended it."""
        try:
            message: Exception | None = unpack(self.pipe.recv_bytes())
        except (EOFError, ConnectionError):
            self.process.join(SECONDS_TO_EXIT)
            return died(f"learner process {self.rank} died with exit code {self.process.exitcode}")
        return message

    def kill(self) -> None:
        if self.process.is_alive():
            _kill_family(self.process.pid)


def _end(others: Sequence[_Other]) -> None:
    """Closing its pipe asks a process to close its phase and exit."""
    for other in others:
        other.pipe.close()
    deadline = time.monotonic() + SECONDS_TO_EXIT
    for other in others:
        other.process.join(max(0.0, deadline - time.monotonic()))
        other.kill()
        other.process.join()


def _visible_gpus() -> list[str]:
    if listed := os.environ.get("CUDA_VISIBLE_DEVICES"):
        return [name.strip() for name in listed.split(",")]
    return [str(index) for index in range(torch.cuda.device_count())]


@contextmanager
def _stop_signals_blocked() -> Iterator[None]:
    """A process that starts within the block can't be stopped by them while it imports torch."""
    if sys.platform == "win32":
        yield
        return
    # Loky would start these two itself, and starting one unblocks the signals.
    multiprocessing.resource_tracker.ensure_running()
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _join(folder: str, rank: int, size: int, plan: Plan) -> Group:
    store = FileStore(str(Path(folder, "store")), -1)  # -1 leaves the file to us.
    return Group(store, rank, size, LOOPBACK, plan.uses_gpus)


def _serve(pipe: Connection, parent: int, folder: str, rank: int, size: int) -> None:
    """The whole life of a process other than rank 0."""
    _leave_signals_to_rank_0()
    threading.Thread(target=_exit_with, args=(parent, folder), daemon=True).start()
    with ExitStack() as resources:
        try:
            plan = receive_plan(pipe.recv_bytes(), rank)
            pipe.send_bytes(pack(None))
            pipe.recv_bytes()
            group = resources.enter_context(closing(_join(folder, rank, size, plan)))
            phase = resources.enter_context(closing(Rank(plan, group)))
            for fraction in _fractions(pipe):
                phase.step(fraction)
        except Exception as error:
            with suppress(ConnectionError):
                pipe.send_bytes(pack(sendable(error, f"learner process {rank}")))
    # Python would wait for the workers that `spread` keeps.
    get_reusable_executor(reuse=True).shutdown(kill_workers=True)
    if os.getppid() != parent:
        _exit_with(parent, folder)


def _fractions(pipe: Connection) -> Iterator[float]:
    with suppress(EOFError, ConnectionError):
        while True:
            yield unpack(pipe.recv_bytes())


def _leave_signals_to_rank_0() -> None:
    """Rank 0 needs this process to finish the step, after which it saves."""
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)  # Its own children would inherit `SIG_IGN`.
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)


def _exit_with(parent: int, folder: str) -> NoReturn:
    """Once rank 0 has been killed, tidy up for it, and exit with all that this process started."""
    while os.getppid() == parent:
        time.sleep(1)
    shutil.rmtree(folder, ignore_errors=True)
    for child in psutil.Process().children():
        _kill_family(child.pid)
    os._exit(1)


def _kill_family(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                member.kill()
