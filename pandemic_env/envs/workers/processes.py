"""Starting a batch's worker processes, talking to them, and ending them."""

import os
import pickle
import signal
import subprocess
import sys
import weakref
from multiprocessing.connection import Connection, Pipe
from typing import Any, Final

from pandemic_env.errors import WorkerError

_PROGRAM: Final = "from pandemic_env.envs.workers.shard import serve; serve()"
_SECONDS_TO_EXIT: Final = 5


class Processes:
    """Worker processes, each of which answers one request at a time.

    They are new interpreters, which neither run the user's script again nor import what it has.
    They are in process groups of their own, so that Ctrl-C doesn't reach them even as they start.

    Args:
        count: The number of processes.
        memory: The descriptor of a file, which each of them inherits.
    """

    def __init__(self, count: int, memory: int) -> None:
        self.owner = os.getpid()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._connections: list[Connection] = []
        self.stop = weakref.finalize(self, _stop, self.owner, self._processes, self._connections)
        variables = os.environ | {
            "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
            "OPENBLAS_NUM_THREADS": "1",
        }
        for _ in range(count):
            ours, theirs = Pipe()
            self._connections.append(ours)
            with theirs:
                files = theirs.fileno(), memory
                command = [sys.executable, "-P", "-c", _PROGRAM, *map(str, (self.owner, *files))]
                process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    pass_fds=files,
                    env=variables,
                    process_group=0,
                )
                self._processes.append(process)

    def send(self, worker: int, request: object) -> None:
        try:
            self._connections[worker].send_bytes(pickle.dumps(request))
        except ConnectionError:
            raise self._death_of(worker) from None

    def receive(self, worker: int) -> Any:
        try:
            reply = pickle.loads(self._connections[worker].recv_bytes())
        except (EOFError, ConnectionError):
            raise self._death_of(worker) from None
        if isinstance(reply, WorkerError):
            raise WorkerError(f"worker {worker} of the batch failed:\n{reply}")
        return reply

    def _death_of(self, worker: int) -> WorkerError:
        code = self._processes[worker].wait(_SECONDS_TO_EXIT)
        how = f"exited with code {code}" if code >= 0 else f"was ended by signal {-code}"
        if code == -signal.SIGKILL:
            how = "was killed, perhaps for lack of memory"
        return WorkerError(f"worker {worker} of the batch {how}")


def _stop(
    owner: int, processes: list[subprocess.Popen[bytes]], connections: list[Connection]
) -> None:
    """A worker has nothing to save, so it is killed. A forked child leaves its parent's alone."""
    if os.getpid() == owner:
        for process in processes:
            process.kill()
        for process in processes:
            process.wait()
    for connection in connections:
        connection.close()
