"""Fitting the arithmetic to the machine."""

from typing import Final

import torch

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.errors import ConfigError

# Just under the largest block from which glibc learns.
LARGE_BLOCK: Final = 31 << 20


def find_device(name: str) -> torch.device:
    try:
        device = torch.device(name.strip().lower())
    except RuntimeError as error:
        raise ConfigError(f"unknown device {name!r}: use cpu, cuda or cuda:N") from error
    if device.type not in ("cpu", "cuda"):
        raise ConfigError(f"device {name!r} is not supported: use cpu, cuda or cuda:N")
    if device.type == "cuda" and (lack := _why_no_gpu(device.index or 0)):
        raise ConfigError(
            f"device {name!r} needs a CUDA GPU, and torch {torch.__version__} {lack}: "
            "use --device cpu"
        )
    return device


def _why_no_gpu(index: int) -> str | None:
    if not torch.backends.cuda.is_built():  # type: ignore[no-untyped-call]
        return "was built without CUDA"
    # With a driver that is too old, torch counts GPUs that it cannot use.
    found = torch.cuda.device_count() if torch.cuda.is_available() else 0
    return f"finds {found or 'none'}" if index >= found else None


def precision_of(config: Config, device: torch.device) -> torch.dtype:
    """The type in which the layers work. Weights, probabilities and losses are always float32."""
    if device.type == "cuda":
        is_quick = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_quick = device.type == "cpu" and cpu_has_bfloat16()
    return torch.bfloat16 if config.bfloat16 and is_quick else torch.float32


def autocast(device: torch.device, precision: torch.dtype) -> torch.autocast:
    """A context in which any network's layers work in this precision."""
    kind = "cuda" if device.type == "cuda" else "cpu"
    return torch.autocast(kind, torch.bfloat16, enabled=precision == torch.bfloat16)


def cpu_has_bfloat16() -> bool:
    """Without these instructions, bfloat16 is several times slower than float32."""
    return bool(torch.backends.mkldnn.enabled and torch.cpu._is_avx512_bf16_supported())


def keep_freed_memory() -> None:
    """Stop glibc from returning each large tensor to the system, to fault it in again next step.

    It keeps blocks up to the size of the largest that was ever freed. Elsewhere this does nothing.
    """
    torch.empty(LARGE_BLOCK, dtype=torch.uint8)
