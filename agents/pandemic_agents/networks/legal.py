"""Working with the legal actions only, which are a few of the hundreds of ids."""

from typing import Final, cast

import numpy as np
import torch
from torch import Tensor

# Finite, so that an illegal action's share of the entropy is 0 and not NaN.
NEVER: Final = -1e9


def is_eager_on_cpu(tensor: Tensor) -> bool:
    """Whether it pays to look at the data for work to skip. A GPU would have to wait for that."""
    return tensor.is_cpu and not torch.compiler.is_compiling()


def legal_pairs(masks: Tensor) -> Tensor:
    """Each legal action's place in the flattened masks."""
    if is_eager_on_cpu(masks):
        return torch.from_numpy(np.flatnonzero(masks.numpy() != 0))  # NumPy is five times quicker.
    if torch.compiler.is_compiling():
        uncompiled = torch.compiler.disable(_pairs_of_any_length)  # type: ignore[no-untyped-call]
        return cast(Tensor, uncompiled(masks))
    return masks.flatten().nonzero()[:, 0]


def _pairs_of_any_length(masks: Tensor) -> Tensor:
    """Unless it is told that the length varies, torch first compiles the network for this one."""
    pairs = masks.flatten().nonzero()[:, 0].clone()
    torch._dynamo.maybe_mark_dynamic(pairs, 0)
    return pairs


class MaskedCategorical:
    """Each row's distribution over its legal actions, from logits for all the ids.

    What the logits hold at an illegal id, be it NaN or infinite, has no effect.

    Attributes:
        ids: [row, column]: the action of each column. Spare columns hold an illegal one, or -1.
        log_probs: [row, column], in float32.
    """

    def __init__(self, logits: Tensor, masks: Tensor) -> None:
        if is_eager_on_cpu(masks):
            pairs = legal_pairs(masks)
            self.ids, places = _table_of(pairs, *masks.shape)
            legal = logits.flatten().gather(0, pairs).float()
            table = legal.new_full((self.ids.numel(),), NEVER).scatter_(0, places, legal)
        else:
            self.ids = torch.arange(masks.shape[1], device=masks.device).expand_as(masks)
            table = torch.where(masks != 0, logits.float(), NEVER)
        self.log_probs = table.view(self.ids.shape).log_softmax(dim=1)

    def sample(self) -> tuple[Tensor, Tensor]:
        """An action for each row, and its log-probability."""
        if is_eager_on_cpu(self.log_probs):  # One random number a row, where a CPU's are dear.
            running = self.log_probs.softmax(dim=1).cumsum(dim=1)
            total = running[:, -1:]
            # Above 0 and at most the total, so it lands on an action whose probability is not 0.
            columns = torch.searchsorted(running, (1 - torch.rand_like(total)) * total)
            columns = columns.clamp_(max=running.shape[1] - 1)  # Only with logits that are NaN.
        else:  # A parallel running sum can rise at an illegal action, so this adds Gumbel noise.
            noise = -torch.rand_like(self.log_probs).clamp(1e-20, 1 - 1e-7).log().neg().log()
            columns = (self.log_probs + noise).argmax(dim=1, keepdim=True)
        return self.ids.gather(1, columns)[:, 0], self.log_probs.gather(1, columns)[:, 0]

    def mode(self) -> Tensor:
        return self.ids.gather(1, self.log_probs.argmax(dim=1, keepdim=True))[:, 0]

    def log_prob(self, actions: Tensor) -> Tensor:
        if not is_eager_on_cpu(actions):
            return self.log_probs.gather(1, actions[:, None])[:, 0]
        columns = (self.ids == actions[:, None]).max(dim=1, keepdim=True).indices
        return self.log_probs.gather(1, columns)[:, 0]

    def entropy(self) -> Tensor:
        return -(self.log_probs.softmax(dim=1) * self.log_probs).sum(dim=1)

    def mean_log_prob(self) -> Tensor:
        """The mean over the legal actions. It falls without limit as any of them is given up."""
        is_legal = self.log_probs > NEVER / 2
        return (self.log_probs * is_legal).sum(dim=1) / is_legal.sum(dim=1)


def _table_of(pairs: Tensor, rows: int, actions: int) -> tuple[Tensor, Tensor]:
    """A table of each row's legal ids, and where each pair stands in the flattened table."""
    games, ids = np.divmod(pairs.numpy(), actions)
    columns = np.arange(len(games)) - games.searchsorted(np.arange(rows))[games]
    width = columns.max() + 1
    table = np.full((rows, width), -1)
    table[games, columns] = ids
    return torch.from_numpy(table), torch.from_numpy(games * width + columns)
