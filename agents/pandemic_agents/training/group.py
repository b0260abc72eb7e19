"""The processes that train the same networks together, through `torch.distributed`.

A phase needs only `rank`, `size` and `average_`. The group is never made torch's default one, so a
program that has a process group of its own keeps it, and trains as if it had none.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, Final
from unittest.mock import patch

import torch
from torch import Tensor, distributed
from torch._C._distributed_c10d import PrefixStore, Store

from pandemic_agents.errors import RunError

LOOPBACK: Final = "127.0.0.1"
# Processes join only once all of them have started.
TIME_TO_JOIN: Final = timedelta(seconds=60)
# A process may be slow for good reason, as with a slow teacher. A dead one is noticed at once.
TIME_TO_ANSWER: Final = timedelta(days=7)
TIME_BETWEEN_SIGNAL_CHECKS: Final = timedelta(seconds=1)

_current: "Group | None" = None


class BrokenGroupError(RunError):
    """Another process has left the group. Whatever made it leave is the error to report."""


def rank() -> int:
    """This process's number in the group, from 0."""
    return _current.rank if _current else 0


def size() -> int:
    """The number of processes in the group."""
    return _current.size if _current else 1


def average_(tensor: Tensor) -> Tensor:
    """Replace a tensor by its mean over the processes, all of which must make this call."""
    return _current.sum_(tensor).div_(_current.size) if _current else tensor


class Group:
    """One process's connections to all the others: gloo's for the CPU, and NCCL's for GPUs.

    Args:
        store: Where the processes find each other's addresses.
        rank: This process's number.
        size: The number of processes, all of which must be making their `Group` now.
        address: The address of this machine on which to listen.
        uses_gpus: Whether each process has a GPU of its own.

    Raises:
        BrokenGroupError: Another process did not join in time.
    """

    def __init__(self, store: Store, rank: int, size: int, address: str, uses_gpus: bool) -> None:
        self.rank, self.size, self.uses_gpus = rank, size, uses_gpus
        self._store = store  # Torch does not keep a store that is written in Python alive.
        with _as_broken_group():
            self._gloo = _join_gloo(store, rank, size, address)
            self._nccl = _join_nccl(store, rank, size, address) if uses_gpus else None

    @contextmanager
    def current(self) -> Iterator[None]:
        """Within the block, `rank`, `size` and `average_` refer to this group."""
        global _current
        before, _current = _current, self
        try:
            yield
        finally:
            _current = before

    def sum_(self, tensor: Tensor) -> Tensor:
        """Replace a tensor by its sum over the processes."""
        dense = tensor.contiguous()
        with _as_broken_group():
            if tensor.is_cuda:
                self._nccl.allreduce([dense]).wait()  # type: ignore[union-attr]
            else:
                _wait_for(self._gloo.allreduce([dense]))
        return tensor if dense is tensor else tensor.copy_(dense)

    def barrier(self) -> None:
        """Return once every process has come this far."""
        self.sum_(torch.zeros(1))

    def abort(self) -> None:
        """Stop waiting for a dead process, which NCCL does not notice. Any thread may call this."""
        if nccl := self._nccl:
            nccl.abort()

    def close(self) -> None:
        """Close the connections. Any process that waits for this one gets a `BrokenGroupError`."""
        self.abort()
        self._gloo = self._nccl = None


@contextmanager
def _as_broken_group() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise BrokenGroupError(f"the learner processes lost their connection: {error}") from None


def _wait_for(work: Any) -> None:
    """Python handles a signal only between waits, and a second Ctrl-C must stop the run."""
    while not work.is_completed():
        with suppress(RuntimeError):
            work.wait(TIME_BETWEEN_SIGNAL_CHECKS)
    work.wait()


def _join_gloo(store: Store, rank: int, size: int, address: str) -> Any:
    gloo: Any = distributed.ProcessGroupGloo
    options = gloo._Options()
    # By default gloo looks up the machine's name, and listens wherever that leads.
    options._devices = [gloo.create_device(hostname=address)]
    options._threads, options._timeout = 1, TIME_TO_JOIN
    backend = gloo(PrefixStore("gloo", store), rank, size, options)
    backend._set_default_timeout(TIME_TO_ANSWER)
    return backend


def _join_nccl(store: Store, rank: int, size: int, address: str) -> Any:
    nccl: Any = distributed.ProcessGroupNCCL
    options = nccl.Options()
    options._timeout = TIME_TO_ANSWER
    # With 2, torch raises an error when a connection is lost. By default it ends the process.
    settings = {"TORCH_NCCL_ASYNC_ERROR_HANDLING": "2"}
    if address == LOOPBACK:
        settings["NCCL_SOCKET_IFNAME"] = "lo"
    with patch.dict(os.environ, settings):
        backend = nccl(PrefixStore("nccl", store), rank, size, options)
        backend.allreduce([torch.zeros(1, device="cuda")]).wait()  # NCCL connects at first use.
    return backend
