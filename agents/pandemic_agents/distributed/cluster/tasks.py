"""Independent jobs as Ray tasks."""

import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any, Final

import ray
from ray.exceptions import RayError, RayTaskError, WorkerCrashedError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from pandemic_agents.errors import AgentError, ClusterError, WorkerDiedError
from pandemic_agents.provenance.fingerprint import fingerprint
from pandemic_env.errors import PandemicError

RETRIES: Final = 3
# How many jobs are submitted at once: enough to keep a large cluster busy, but few enough to bound
# the memory of results that arrive out of order.
JOBS_AHEAD_A_CORE: Final = 8
LEAST_JOBS_AHEAD: Final = 64


class Cluster:
    """The Ray cluster that this process is connected to.

    Args:
        limit: The most jobs that run at once.
        borrowed: The node of each core that this program's actors hold but are not using.
    """

    def __init__(self, limit: int | None = None, borrowed: Sequence[str] = ()) -> None:
        self._limit, self._borrowed = limit, borrowed
        self._task = ray.remote(max_retries=RETRIES, retry_exceptions=[WorkerDiedError])(_run)

    @property
    def nodes(self) -> int:
        return sum(node["Alive"] for node in ray.nodes())

    @property
    def cores(self) -> int:
        cores = int(ray.cluster_resources().get("CPU", 0))
        return min(cores, self._limit or cores)

    def room_for(self, cores: int, gpus: int) -> int:
        """How many actors fit, if each holds this many cores and GPUs of one node."""
        needs = {name: need for name, need in {"CPU": cores, "GPU": gpus}.items() if need}
        room = sum(
            min(int(node["Resources"].get(name, 0)) // need for name, need in needs.items())
            for node in ray.nodes()
            if node["Alive"]
        )
        return min(room, self.cores // cores) if cores else room

    def borrowing(self, nodes: Sequence[str]) -> "Cluster":
        """This cluster, but with a core on each of these nodes that is held by an idle actor.

        Ray would keep a job waiting until that actor has ended, so the job is told where to run.
        """
        return Cluster(self._limit, nodes)

    def spread(self, work: Callable[[Any], Any], jobs: Sequence[Any]) -> Iterator[Any]:
        """Start the jobs, and yield their results in order. `work` is sent once to each node.

        Ray runs a job again if its worker or node dies, and keeps only one result for it.
        """
        shared = ray.put(_pickled(work))
        slots = self._slots()
        starting = (
            slot.remote(fingerprint(), shared, job) for slot, job in zip(cycle(slots), jobs)
        )
        return _outcomes(deque(islice(starting, len(slots))), starting)

    def as_finished(self, tasks: Sequence[tuple[Callable[[Any], Any], Any]]) -> Iterator[Any]:
        """Like `spread`, but each job has its own function, and results come as they are ready."""
        works = {id(work): work for work, _ in tasks}
        shared = {key: ray.put(_pickled(work)) for key, work in works.items()}
        waiting = iter(tasks)
        running: dict[Any, Any] = {}

        def start_in(slots: Sequence[Any]) -> None:
            for slot, (work, job) in zip(slots, waiting, strict=False):
                running[slot.remote(fingerprint(), shared[id(work)], job)] = slot

        start_in(self._slots())
        while running:
            # A wait costs time for each running job, so all that are ready are taken at once.
            ray.wait(list(running), num_returns=1)
            ready, _ = ray.wait(list(running), num_returns=len(running), timeout=0)
            start_in([running.pop(task) for task in ready])
            yield from map(_outcome_of, ready)

    def _slots(self) -> list[Any]:
        """A way to submit a job, for each of the jobs that may be submitted at once."""
        # The borrowed cores serve only if there are more of them than of the others.
        if self._borrowed and 2 * len(self._borrowed) > ray.cluster_resources().get("CPU", 0):
            places = [on_node(node, or_elsewhere=True) for node in self._borrowed]
            return [self._task.options(num_cpus=0, scheduling_strategy=each) for each in places]
        return [self._task] * (self._limit or max(JOBS_AHEAD_A_CORE * self.cores, LEAST_JOBS_AHEAD))


def on_node(node: str, or_elsewhere: bool) -> Any:
    """Ray's strategy for running on the node with this id, `or_elsewhere` if that has died."""
    return NodeAffinitySchedulingStrategy(node, soft=or_elsewhere)


def _outcomes(running: deque[Any], starting: Iterator[Any]) -> Iterator[Any]:
    """Yield the results in order, and submit a new job for each one that finishes.

    If the caller stops early, the jobs already submitted run until they finish or this process
    disconnects. They are not cancelled, because Ray can abort the whole process if a task ends just
    as it is cancelled.
    """
    while running:
        outcome = _outcome_of(running.popleft())
        running.extend(islice(starting, 1))
        yield outcome


def _outcome_of(task: Any) -> Any:
    try:
        return ray.get(task)
    except RayError as error:
        cause = error.cause if isinstance(error, RayTaskError) else error
        if isinstance(cause, WorkerCrashedError | WorkerDiedError):
            message = f"a job's worker died each of the {RETRIES + 1} times it ran"
            raise ClusterError(message) from error
        if isinstance(cause, PandemicError):
            raise cause from None
        raise ClusterError(f"a job failed on Ray: {explain(error)}") from error


def explain(error: BaseException) -> str:
    """Summarise a Ray error, which holds whole tracebacks, in one line."""
    lines = [line for line in str(error).splitlines() if line.strip()] or [type(error).__name__]
    if missing := next((line for line in lines if "No module named" in line), None):
        return f"{missing}. Every node needs the same install as this machine"
    return (
        lines[-1]
        if isinstance(error, RayTaskError)
        else " ".join(dict.fromkeys([lines[0], lines[-1]]))
    )


def _pickled(work: Callable[[Any], Any]) -> bytes:
    try:
        pickled: bytes = ray.cloudpickle.dumps(work)
    except (pickle.PicklingError, TypeError) as error:
        raise AgentError(
            f"a policy cannot be sent to the workers ({error}): name it as module:callable"
        ) from error
    return pickled


def _run(sources: str, work: bytes, job: Any) -> Any:
    """Each job gets a fresh copy of `work`, so no outcome depends on where a job ran."""
    require_sources(sources)
    try:
        return pickle.loads(work)(job)
    except WorkerDiedError:
        raise  # The job's own worker process died, and Ray runs the job again.
    except (PandemicError, ModuleNotFoundError) as error:
        raise ClusterError(f"on the node {ray.util.get_node_ip_address()}: {error}") from None


def require_sources(sources: str) -> None:
    if sources != fingerprint():
        raise ClusterError(
            f"the node {ray.util.get_node_ip_address()} has other sources of pandemic-env than "
            "this machine: install the same on every node"
        )
