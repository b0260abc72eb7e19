"""The actor that runs Ray Train for a driver, and passes messages between that and the workers."""

import os
import queue
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import ray
from ray._private import state
from ray.core.generated.gcs_pb2 import PlacementGroupTableData
from ray.util.placement_group import PlacementGroup

from pandemic_agents.distributed.cluster.tasks import on_node, require_sources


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


@contextmanager
def started_coordinator(workers: int) -> Iterator[Any]:
    """A new `Coordinator`. When the block ends, its workers end and their cores are free again."""
    # Each worker can be waiting in one call, and so can the driver and Ray Train.
    actor = ray.remote(num_cpus=0, max_concurrency=workers + 8)(Coordinator)
    here = on_node(ray.get_runtime_context().get_node_id(), or_elsewhere=False)
    coordinator = actor.options(scheduling_strategy=here).remote()
    try:
        yield coordinator
    finally:
        ray.kill(coordinator)
        for group in _placement_groups_under(coordinator):
            ray.util.remove_placement_group(group)


def _placement_groups_under(coordinator: Any) -> Iterator[Any]:
    """Those made by its controller. If that is killed, Ray keeps them until the driver ends."""
    address = state.actors(coordinator._actor_id.hex()).get("Address")
    for entry in state.state._connect_and_get_accessor().get_placement_group_table():
        group = PlacementGroupTableData.FromString(entry)
        creator = ray.ActorID(group.creator_actor_id)
        if group.state == group.REMOVED or creator.is_nil():
            continue
        if address and state.actors(creator.hex()).get("OwnerAddress") == address:
            yield PlacementGroup(ray.PlacementGroupID(group.placement_group_id))
