"""Muon for the linear layers' matrices and Adam for all other weights, as one optimiser."""

from collections.abc import Iterable
from typing import Any, Final

import torch
from torch import Tensor, nn

MOMENTUM: Final = 0.95
# A matrix with fewer rows or columns than this gains nothing, so it is left to Adam.
NARROWEST: Final = 16
# The quintic Newton-Schulz iteration of Jordan et al. (2024).
COEFFICIENTS: Final = (3.4445, -4.7750, 2.0315)
ITERATIONS: Final = 5


class Muon(torch.optim.Adam):
    """Moves each matrix of a linear layer along its orthogonalised momentum.

    A step has about the size of Adam's, so both share one learning rate. `torch.optim.Muon` takes
    matrices only, and always works in bfloat16, which is very slow on a CPU that lacks it.
    """

    def __init__(self, modules: Iterable[nn.Module], precision: torch.dtype, **adam: Any) -> None:
        together = nn.ModuleList(modules)
        layers = [layer for layer in together.modules() if isinstance(layer, nn.Linear)]
        hidden = {layer.weight for layer in layers if min(layer.weight.shape) >= NARROWEST}
        weights = [weight for weight in together.parameters() if weight.requires_grad]
        matrices = {"params": [each for each in weights if each in hidden], "precision": precision}
        others: dict[str, Any] = {"params": [each for each in weights if each not in hidden]}
        super().__init__([others, matrices], **adam)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        group = self.param_groups[1]
        for matrix in group["params"]:
            if (gradient := matrix.grad) is None:
                continue
            state = self.state[matrix]
            if "momentum" not in state:
                state["momentum"], state["step"] = torch.zeros_like(matrix), torch.zeros(())
            momentum = state["momentum"].lerp_(gradient, 1 - MOMENTUM)
            direction = _orthogonalised(gradient.lerp(momentum, MOMENTUM).to(group["precision"]))
            matrix.sub_(direction, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)
            matrix.grad = None  # Adam leaves a weight with no gradient alone.
        super().step()


def _orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with all its singular values moved close to 1."""
    is_tall = matrix.shape[0] > matrix.shape[1]
    wide = matrix.T if is_tall else matrix
    wide = wide / (wide.norm() + 1e-12)
    a, b, c = COEFFICIENTS
    for _ in range(ITERATIONS):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=b, alpha=c), wide, beta=a)
    result: Tensor = wide.T if is_tall else wide
    return result
