"""Ray Train's `TorchTrainer`, set up to contact nothing but the cluster and to keep no files.

Like `session`, this depends on the one release of Ray that the extra pins.
"""

import pkgutil
from typing import Any, Final

from ray import train
from ray.train.backend import Backend
from ray.train.torch import TorchConfig, TorchTrainer
from ray.train.v2._internal.callbacks import DatasetsCallback
from ray.train.v2._internal.callbacks.placement_group_callback import PlacementGroupCleanerCallback
from ray.train.v2._internal.exceptions import WorkerGroupStartupTimeoutError

from pandemic_agents.distributed.cluster.tasks import explain
from pandemic_agents.errors import ClusterError, WorkerDiedError

MINUTES_TO_FIND_ROOM: Final = 5
# For the environment of the process that calls `fit`.
SETTINGS: Final = {
    "RAY_CHDIR_TO_TRIAL_DIR": "0",
    "RAY_TRAIN_ENABLE_PREEMPTION_WATCHER": "0",
    "RAY_TRAIN_HEALTH_CHECK_INTERVAL_S": "1",
    "RAY_TRAIN_METRICS_ENABLED": "0",
    "RAY_TRAIN_WORKER_GROUP_START_TIMEOUT_S": str(60 * MINUTES_TO_FIND_ROOM),
}


class _NoDefaultGroup(TorchConfig):  # type: ignore[misc]
    """Leaves it to the workers to connect, and shows each only its own GPU.

    Ray Train's own group would listen on every interface, and on the address of the machine's name,
    which is often one that no other machine can reach.
    """

    @property
    def backend_cls(self) -> Any:
        return Backend


class _Trainer(TorchTrainer):  # type: ignore[misc]
    def _create_default_callbacks(self) -> list[Any]:
        """Leave out two that each start a process.

        There are no datasets. The cleaner needs Ray's dashboard, so `started_coordinator` does its
        work instead.
        """
        unwanted = DatasetsCallback, PlacementGroupCleanerCallback
        callbacks = super()._create_default_callbacks()
        return [each for each in callbacks if not isinstance(each, unwanted)]


def fit(
    work: str, arguments: tuple[Any, ...], size: int, resources: dict[str, int], folder: str
) -> None:
    """Call `work(*arguments, rank, size)` in each worker, as `Coordinator.train` describes."""

    def in_each_worker() -> None:
        pkgutil.resolve_name(work)(*arguments, train.get_context().get_world_rank(), size)

    scaling = train.ScalingConfig(
        num_workers=size, use_gpu=bool(resources["GPU"]), resources_per_worker=resources
    )
    # The driver holds the checkpoints, so workers that Ray Train started again would be behind.
    no_retries = train.FailureConfig(
        max_failures=0, controller_failure_limit=0, max_preemption_failures=0
    )
    run = train.RunConfig(
        name="learners",
        storage_path=folder,
        failure_config=no_retries,
        logging_config=train.LoggingConfig("CRITICAL"),
    )
    try:
        _Trainer(
            in_each_worker, torch_config=_NoDefaultGroup(), scaling_config=scaling, run_config=run
        ).fit()
    except train.TrainingFailedError as error:
        if isinstance(getattr(error, "controller_failure", None), WorkerGroupStartupTimeoutError):
            raise ClusterError(
                f"the Ray cluster had no room for {size} learners in {MINUTES_TO_FIND_ROOM} "
                "minutes: wait until its other jobs end, or lower `learners`"
            ) from None
        if isinstance(error, train.ControllerError) or "No module named" in str(error):
            raise ClusterError(f"Ray Train cannot run the learners: {explain(error)}") from None
        raise WorkerDiedError from None
