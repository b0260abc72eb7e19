"""Running a phase of training in as many learner processes as suit it: here, or on Ray."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

import torch
from joblib import cpu_count

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.distributed.workers import MAX_WORKERS, current_cluster
from pandemic_agents.errors import ConfigError
from pandemic_agents.training.hardware import find_device
from pandemic_agents.training.imitation import Imitation
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.local_ranks import LocalRanks
from pandemic_agents.training.phase import Phase, PhaseKind
from pandemic_agents.training.ranks import Plan

if TYPE_CHECKING:
    from pandemic_agents.distributed.cluster.tasks import Cluster

# With less than this to do, a process costs more in waiting for the others than it gains.
LEAST_GAMES: Final = 32
LEAST_ROWS: Final = 128


def open_phase(kind: PhaseKind, config: Config, learners: Sequence[Learner], seed: int) -> Phase:
    """Start a phase in its learner processes, each with a copy of the networks.

    Args:
        kind: The phase's class, or another callable that makes it.
        config: The run's config, whose `learners` is the number of processes.
        learners: The networks to train. After each step they have the new weights and
            optimiser state.
        seed: The seed that every process gives to `kind`. Each also seeds torch, NumPy and
            `random` from this and its rank.

    Returns:
        The phase, which must be closed. Its `step` raises the error of whichever process failed,
        or `RunError` if one died.

    Raises:
        ConfigError: There are too few games, GPUs or cores of the cluster for `config.learners`.
        RunError: The network cannot be pickled, or a process died as it started.
    """
    plan = Plan(kind, config, learners, seed)
    size = count_learners(kind, config)
    if size == 1:
        return plan.start(rank=0)
    if cluster := _cluster_for(config):
        from pandemic_agents.training.ray_ranks import RayRanks

        return RayRanks(plan, size, cluster)
    return LocalRanks(plan, size)


def count_learners(kind: PhaseKind, config: Config) -> int:
    """The number of learner processes for a phase. Raises `ConfigError` as `open_phase` does."""
    imitates = kind is Imitation
    # SB3 has no group of processes. Imitation needs a cluster's cores for its teacher.
    if current_cluster() if imitates else config.sb3:
        return 1
    name, settings = ("imitation", config.imitation) if imitates else ("ppo", config.ppo)
    room, limit = _room_for_learners(config)
    if config.learners is None:
        work = min(settings.games // LEAST_GAMES, settings.batch_size // LEAST_ROWS)
        return max(1, min(room, work, MAX_WORKERS))
    for key, total in {"games": settings.games, "batch_size": settings.batch_size}.items():
        if total < config.learners:
            raise ConfigError(
                f"{config.learners} learners cannot share a {name}.{key} of {total}: "
                "raise that, or lower `learners`"
            )
    if limit and config.learners > max(room, 1):
        raise ConfigError(f"`learners` is {config.learners}, but {limit}")
    return config.learners


def _room_for_learners(config: Config) -> tuple[int, str | None]:
    """How many processes the hardware suits, and the reason if it cannot take more."""
    on_gpus = _names_all_gpus(config)
    if cluster := _cluster_for(config):
        room = cluster.room_for(config.threads, gpus=int(on_gpus))
        needs = f"each needs {'a GPU and ' * on_gpus}`threads` cores"
        return room, f"{needs}, and the Ray cluster has room for {room}"
    if on_gpus:
        gpus = torch.cuda.device_count()
        return gpus, f"each needs a GPU, and torch finds {gpus}"
    if find_device(config.device).type == "cuda":
        return 1, f"{config.device} is one GPU: use `device: cuda` for several"
    return min(cpu_count(), config.workers or MAX_WORKERS) // config.threads, None


def _cluster_for(config: Config) -> "Cluster | None":
    """The cluster on which the learners run. This machine's GPUs serve if that offers none."""
    cluster = current_cluster()
    if cluster is None or find_device(config.device).type == "cpu":
        return cluster
    return cluster if _names_all_gpus(config) and cluster.room_for(0, gpus=1) else None


def _names_all_gpus(config: Config) -> bool:
    return find_device(config.device) == torch.device("cuda")
