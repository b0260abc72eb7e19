"""Learner processes on a Ray cluster, as Ray Train's workers. The driver is not one of them.

Ray Train places and watches the workers, and they average their gradients over their own group.
Everything else goes through one actor, so no machine needs another's files.
"""

import tempfile
from contextlib import ExitStack, closing
from datetime import timedelta
from itertools import count
from typing import Any, Final

import ray
from ray.exceptions import RayError, RayTaskError
from torch._C._distributed_c10d import Store

from pandemic_agents.distributed.cluster.coordinator import started_coordinator
from pandemic_agents.distributed.cluster.tasks import Cluster, explain, require_sources
from pandemic_agents.distributed.workers import using_cluster
from pandemic_agents.errors import ClusterError, WorkerDiedError
from pandemic_agents.provenance.fingerprint import fingerprint
from pandemic_agents.training.group import BrokenGroupError, Group
from pandemic_agents.training.ranks import Plan, Rank, died, pack, receive_plan, sendable, unpack

SECONDS_TO_EXIT: Final = 30


class RayRanks:
    """A phase that `size` workers run together. Each step brings rank 0's tensors back."""

    def __init__(self, plan: Plan, size: int, cluster: Cluster) -> None:
        self._learners = plan.learners
        self._steps = count()
        self._resources = ExitStack()
        self._is_waiting = True
        threads = plan.config.threads
        if not plan.uses_gpus:  # The workers share no cores but those that they hold.
            plan = plan._replace(config=plan.config.model_copy(update={"workers": size * threads}))
        try:
            self._start(plan, size)
            nodes = [self._receive() for _ in range(size)]
            self._coordinator.set.remote("started", True)
            self._receive()
        except BaseException:
            self.close()
            raise
        self._is_waiting = False
        # The workers sleep while the driver validates, so its games can use their cores.
        self._resources.enter_context(using_cluster(cluster.borrowing(nodes * threads)))

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        self._is_waiting = True
        self._coordinator.set.remote(f"step {next(self._steps)}", fraction)
        samples, scalars, tensors = self._receive()
        self._is_waiting = False
        for learner, groups in zip(self._learners, tensors, strict=True):
            learner.restore(groups)
        return samples, scalars

    def close(self) -> None:
        """Workers between steps are asked to end. In the middle of one, they are killed."""
        with self._resources:
            if not self._is_waiting:
                self._is_waiting = True
                self._coordinator.set.remote(f"step {next(self._steps)}", None)
                ray.wait([self._training], timeout=SECONDS_TO_EXIT)

    def _start(self, plan: Plan, size: int) -> None:
        packed = plan.packed()
        folder = self._resources.enter_context(
            tempfile.TemporaryDirectory(prefix="learners-", ignore_cleanup_errors=True)
        )
        self._coordinator = self._resources.enter_context(started_coordinator(size))
        self._coordinator.set.remote("plan", packed)
        resources = {"CPU": plan.config.threads, "GPU": int(plan.uses_gpus)}
        self._training = self._coordinator.train.remote(
            f"{__name__}:{_serve.__name__}", fingerprint(), size, resources, folder
        )

    def _receive(self) -> Any:
        """The next message from a worker. Raises a worker's error, or says what ended them."""
        try:
            message = ray.get(self._coordinator.next_message.remote())
            if message is None:
                ray.get(self._training)  # It has ended early, so this raises.
        except RayError as error:
            cause = error.cause if isinstance(error, RayTaskError) else error
            if isinstance(cause, WorkerDiedError):
                raise died("a learner process on Ray or its node died") from None
            if isinstance(cause, ClusterError):
                raise cause from None
            raise ClusterError(
                f"Ray Train failed: {explain(error)}. --resume continues from the last checkpoint"
            ) from error
        if isinstance(content := unpack(message), Exception):
            raise content
        return content


class _CoordinatorStore(Store):
    """Where the workers find each other's addresses.

    Torch's own store for several machines listens on every interface and looks up host names.
    """

    def __init__(self, coordinator: Any) -> None:
        super().__init__()
        self._coordinator = coordinator

    def set(self, key: str, value: str | bytes) -> None:
        ray.get(self._coordinator.set.remote(key, value))

    def get(self, key: str) -> bytes:
        value: bytes = ray.get(self._coordinator.get.remote(key))
        return value

    def wait(self, keys: list[str], timeout: timedelta | None = None) -> None:
        """There is no time limit, since Ray Train ends every worker if one dies."""
        for key in keys:
            self.get(key)

    def check(self, keys: list[str]) -> bool:
        return bool(ray.get(self._coordinator.has.remote(keys)))


def _serve(coordinator: Any, sources: str, rank: int, size: int) -> None:
    """The whole life of a worker."""
    address = ray.util.get_node_ip_address()

    def get(key: str) -> Any:
        return ray.get(coordinator.get.remote(key))

    def send(message: Any) -> None:
        ray.get(coordinator.post.remote(pack(message)))

    with ExitStack() as resources:
        try:
            require_sources(sources)
            plan = receive_plan(get("plan"), rank)
            send(ray.get_runtime_context().get_node_id())
            get("started")
            group = Group(_CoordinatorStore(coordinator), rank, size, address, plan.uses_gpus)
            resources.callback(group.close)
            phase = resources.enter_context(closing(Rank(plan, group)))
            if rank == 0:
                send("ready")
            for step in count():
                if (fraction := get(f"step {step}")) is None:
                    return
                samples, scalars = phase.step(fraction)
                if rank == 0:
                    send((samples, scalars, [learner.tensors() for learner in plan.learners]))
        except BrokenGroupError:
            raise  # The worker that left has sent its own error, or has died.
        except ModuleNotFoundError as error:
            send(ClusterError(f"on the node {address}: {explain(error)}"))
            raise
        except Exception as error:
            send(sendable(error, f"learner process {rank}, on the node {address}"))
            raise
