"""Fitting the arithmetic to the machine."""

from typing import Final

import torch

from pandemic_agents.training.config import Config

# Just under the largest block from which glibc learns.
LARGE_BLOCK: Final = 31 << 20


def precision_of(config: Config, device: torch.device) -> torch.dtype:
    """The type in which the layers work. Weights, odds and losses are always float32."""
    halved = config.bfloat16 and device.type == "cpu" and cpu_has_bfloat16()
    return torch.bfloat16 if halved else torch.float32


def cpu_has_bfloat16() -> bool:
    """Without these instructions, bfloat16 is several times slower than float32."""
    return bool(torch.backends.mkldnn.enabled and torch.cpu._is_avx512_bf16_supported())


def keep_freed_memory() -> None:
    """Stop glibc from returning each large tensor to the system, to fault it in again next step.

    It keeps blocks up to the size of the largest that was ever freed. Elsewhere this does nothing.
    """
    torch.empty(LARGE_BLOCK, dtype=torch.uint8)
