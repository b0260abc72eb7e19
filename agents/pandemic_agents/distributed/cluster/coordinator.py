"""The actor that runs Ray Train for a driver, and passes messages between that and the workers."""

import os
import queue
import threading
from collections.abc import Iterable
from typing import Any

import ray

from pandemic_agents.distributed.cluster.tasks import require_sources


class Coordinator:
    """Runs on the driver's node, with a thread for each call.

    Ray Train's controller and workers belong to this actor, so killing it ends them all, as does
    the end of the driver.
    """

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        self._changed = threading.Condition()
        self._messages: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()

    def train(
        self, work: str, sources: str, size: int, resources: dict[str, int], folder: str
    ) -> None:
        """Call `work(coordinator, sources, rank, size)` in each of `size` workers.

        Args:
            work: The function, as `module:name`.
            sources: The driver's fingerprint.
            size: The number of workers.
            resources: What each of them holds: `CPU` and `GPU`.
            folder: Where Ray Train may write, on this machine.

        Raises:
            ClusterError: The workers could not be started.
            WorkerDiedError: A worker died or raised an error, and the others have been ended.
        """
        try:
            require_sources(sources)
            from pandemic_agents.distributed.cluster.torch_trainer import SETTINGS, fit

            os.environ.update(SETTINGS)
            arguments = ray.get_runtime_context().current_actor, sources
            fit(work, arguments, size, resources, folder)
        finally:
            self._messages.put(None)

    def set(self, key: str, value: Any) -> None:
        with self._changed:
            self._values[key] = value
            self._changed.notify_all()

    def get(self, key: str) -> Any:
        """Wait until the key has been set, and return its value."""
        with self._changed:
            self._changed.wait_for(lambda: key in self._values)
            return self._values[key]

    def has(self, keys: Iterable[str]) -> bool:
        return all(key in self._values for key in keys)

    def post(self, message: bytes) -> None:
        """Leave a message for the driver."""
        self._messages.put(message)

    def next_message(self) -> bytes | None:
        """Wait for the oldest message that has not been taken. None means that `train` is over."""
        return self._messages.get()
