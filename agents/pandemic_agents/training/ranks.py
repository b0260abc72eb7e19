"""What each of several learner processes is sent and does, on this machine or on another."""

import io
import pickle
import random
import traceback
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import cloudpickle
import numpy as np
import torch

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.checkpoints.phases import SELF_PLAY
from pandemic_agents.errors import RunError
from pandemic_agents.registry.loading import portable
from pandemic_agents.training.games import portable_config, stream_seed
from pandemic_agents.training.group import Group
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.phase import Phase, PhaseKind


class Plan(NamedTuple):
    """A kind of phase and its arguments, which are the same in every process."""

    kind: PhaseKind
    config: Config
    learners: Sequence[Learner]
    seed: int

    @property
    def uses_gpus(self) -> bool:
        return self.learners[0].device.type == "cuda"

    def start(self, rank: int) -> Phase:
        """Make the phase, with random numbers that are this rank's own."""
        seed = stream_seed(self.seed, "rank", rank)
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        torch.manual_seed(seed)
        return self.kind(self.config, self.learners, self.seed)

    def packed(self) -> bytes:
        """A copy for another process, which needs none of this machine's files to use it."""
        try:
            return pack(self._replace(config=_with_agents_loaded(portable_config(self.config))))
        except (pickle.PicklingError, TypeError, RuntimeError) as error:
            raise RunError(
                f"the network or an agent cannot be sent to the other learner processes ({error}): "
                "make it picklable, or set learners=1"
            ) from error


class Rank:
    """One process's share of a phase. Each call returns once every process has got as far."""

    def __init__(self, plan: Plan, group: Group) -> None:
        self._group = group
        with group.current():
            self._phase = plan.start(group.rank)

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        with self._group.current():
            result = self._phase.step(fraction)
        self._group.barrier()  # Nothing is saved of a step that failed in another process.
        return result

    def close(self) -> None:
        self._phase.close()


def receive_plan(packed: bytes, rank: int) -> Plan:
    """Unpack a plan in a process that was started for it, and set that process up."""
    plan: Plan = unpack(packed)
    torch.set_num_threads(plan.config.threads)
    if rank:
        warnings.simplefilter("ignore")  # They would repeat rank 0's.
    return plan


def pack(value: Any) -> bytes:
    """Pickle a value for another process of this run, never for a file.

    Cloudpickle takes the classes of a script or a notebook along, and torch keeps tensors that
    share memory together.
    """
    buffer = io.BytesIO()
    torch.save(value, buffer, pickle_module=cloudpickle, pickle_protocol=pickle.HIGHEST_PROTOCOL)
    return buffer.getvalue()


def unpack(packed: bytes) -> Any:
    return torch.load(io.BytesIO(packed), weights_only=False)


def sendable(error: Exception, where: str) -> Exception:
    """The error with its traceback as a note, or its text if the error cannot be pickled."""
    note = f"In {where}:\n{''.join(traceback.format_exception(error))}"
    try:
        unpack(pack(error))
    except Exception:
        error = RunError(f"{where} failed: {type(error).__name__}: {error}")
    error.add_note(note)
    return error


def died(what: str) -> RunError:
    return RunError(
        f"{what}, perhaps for lack of memory: --resume continues from the last checkpoint"
    )


def _with_agents_loaded(config: Config) -> Config:
    """Each run folder that the config names is replaced by its network, as a policy."""

    def loaded(key: str, name: str) -> Any:
        is_unused = key == "imitation.teacher" and not config.imitation.samples
        return name if is_unused or name == SELF_PLAY else portable(name)

    return config.with_agents(loaded)
