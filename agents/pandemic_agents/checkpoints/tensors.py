"""Checkpoints on disk: a safetensors file and the JSON record that names it. No pickle."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Final

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from pandemic_agents.checkpoints.record import DRAFT_FILE, RECORD_FILE, Record, tensors_named_by
from pandemic_agents.errors import DivergenceError, RunError
from pandemic_env.formats.files import read_bytes, write_atomically, write_json

MAX_BYTES: Final = 4_000_000_000
NETWORK_GROUPS: Final = ("best", "latest")

Tensors = dict[str, Tensor]


def save_checkpoint(folder: Path, record: Record, groups: Mapping[str, Tensors]) -> None:
    """Save a checkpoint, so that a kill at any point leaves a record and its matching tensors.

    The new record is first written as a draft. The tensors are then written under a new name, and
    the draft replaces the old record. A tensors file is deleted only if a record or a draft names
    it, so files left by a kill are cleaned up and the user's own files are never touched.
    """
    for group, tensors in groups.items():
        (require_numbers if group in NETWORK_GROUPS else require_finite)(tensors.values())
    content = safetensors.torch.save(
        {
            f"{group}/{name}": tensor.detach().cpu().clone(memory_format=torch.contiguous_format)
            for group, tensors in groups.items()
            for name, tensor in tensors.items()
        }
    )
    record.digest = hashlib.sha256(content).hexdigest()
    draft, tensors_file = folder / DRAFT_FILE, folder / record.tensors_file
    previous = tensors_named_by(folder / RECORD_FILE)
    _delete(tensors_named_by(draft), keep=previous)
    write_json(draft, record.model_dump(mode="json"))
    write_atomically(tensors_file, content)
    draft.replace(folder / RECORD_FILE)
    _delete(previous, keep=[tensors_file])


def _delete(paths: list[Path], keep: list[Path]) -> None:
    for path in set(paths).difference(keep):
        path.unlink(missing_ok=True)


def all_finite(tensors: Iterable[Tensor]) -> bool:
    return all(tensor.isfinite().all() for tensor in tensors)


def require_finite(tensors: Iterable[Tensor]) -> None:
    if not all_finite(tensors):
        raise DivergenceError("the network's weights are not all finite numbers")


def require_numbers(tensors: Iterable[Tensor]) -> None:
    """Unlike `require_finite`, it allows infinity, which a buffer such as a mask may hold."""
    if any(tensor.isnan().any() for tensor in tensors):
        raise DivergenceError("the network's weights are not all finite numbers")


def require_sound(network: nn.Module) -> None:
    require_finite(network.parameters())
    require_numbers(network.buffers())


def read_tensors(folder: Path, record: Record) -> dict[str, Tensors]:
    """The checkpoint's tensors by group: `best`, and those of `Learner.tensors`."""
    path = folder / record.tensors_file
    if not path.is_file():
        raise RunError(f"{path} is missing")
    content = read_bytes(path, MAX_BYTES, RunError)
    if hashlib.sha256(content).hexdigest() != record.digest:
        raise RunError(f"{path} is damaged: its checksum differs from that in {RECORD_FILE}")
    try:
        tensors = safetensors.torch.load(content)
    except SafetensorError as error:
        raise RunError(f"{path} is damaged: {error}") from error
    groups: dict[str, Tensors] = defaultdict(dict)
    for key, tensor in tensors.items():
        group, _, name = key.partition("/")
        groups[group][name] = tensor
    return groups


def copy_weights(network: nn.Module) -> Tensors:
    return {name: tensor.detach().cpu().clone() for name, tensor in network.state_dict().items()}


def restore_weights(network: nn.Module, weights: Tensors, folder: Path) -> None:
    """Raises `RunError` if they don't fit the network, and `DivergenceError` if not finite."""
    if misfit := _misfit(network.state_dict(), weights):
        raise RunError(f"the tensors in {folder} do not fit {type(network).__name__}: {misfit}")
    network.load_state_dict(weights)
    try:
        require_sound(network)
    except DivergenceError:
        raise DivergenceError(
            f"{folder} has weights that are not finite numbers, because its training diverged: "
            "start a new run"
        ) from None


def _misfit(own: Mapping[str, Tensor], stored: Tensors) -> str | None:
    for name, tensor in own.items():
        if name not in stored:
            return f"they lack {name}"
        if stored[name].shape != tensor.shape:
            return f"{name} is {list(stored[name].shape)} there, and {list(tensor.shape)} in it"
    return next((f"it has no place for {name}" for name in sorted(stored) if name not in own), None)


def optimiser_tensors(optimiser: torch.optim.Optimizer) -> Tensors:
    state = optimiser.state_dict()["state"]
    return {f"{index}/{name}": tensor for index in state for name, tensor in state[index].items()}


def restore_optimiser(optimiser: torch.optim.Optimizer, tensors: Tensors) -> None:
    state: dict[int, Tensors] = defaultdict(dict)
    for key, tensor in tensors.items():
        index, _, name = key.partition("/")
        state[int(index)][name] = tensor
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
