"""Networks as users might write them, for the tests of `--network`."""

import torch
from torch import nn

from pandemic_agents.checkpoints.config import changes_in

TINY = {
    "workers": 1,
    "learners": 1,
    "imitation": {
        **{"teacher": "random", "samples": 128, "round_samples": 64, "memory": 256},
        **{"batch_size": 32, "minutes": None, "validations": 1, "games": 8},
    },
    "ppo": {
        **{"samples": 64, "minutes": None, "validations": 1},
        **{"games": 8, "steps": 8, "batch_size": 32},
    },
    "evaluation": {"validation_games": 2, "games": 2},
}


def tiny(*changes, without=()):
    """The settings of a tiny run, with changes. `without` lists keys to drop from `imitation`."""
    settings = changes_in(TINY)
    for key in without:
        del settings["imitation"][key]
    for each in changes:
        settings |= each
    return settings


class Plain(nn.Module):
    width = 4

    def __init__(self, layout):
        super().__init__()
        self.trunk = nn.Linear(layout.size, self.width)
        self.actor = nn.Linear(self.width, layout.actions)
        self.critic = nn.Linear(self.width, 1)

    def hidden(self, observations):
        return self.trunk(observations.float()).tanh()

    def forward(self, observations, masks):
        hidden = self.hidden(observations)
        return self.actor(hidden), self.critic(hidden).squeeze(-1)


class Other(Plain):
    pass


class Awkward(Plain):
    """Has each thing that a trainer or a checkpoint could mishandle."""

    def __init__(self, layout):
        super().__init__(layout)
        self.norm, self.dropout = nn.BatchNorm1d(4), nn.Dropout(0.2)
        self.first, self.tied, self.frozen, self.unused = (nn.Linear(4, 4) for _ in range(4))
        self.tied.weight = self.first.weight
        self.frozen.requires_grad_(False)
        self.transposed = nn.Parameter(torch.randn(4, 4).T)
        self.lazy = nn.LazyLinear(4)
        self.register_buffer("order", torch.randperm(4))
        self.register_buffer("floor", torch.tensor(-torch.inf))

    def hidden(self, observations):
        hidden = self.dropout(self.norm(self.trunk(observations.float())))[:, self.order]
        return self.lazy(self.frozen(self.tied(self.first(hidden))) @ self.transposed).tanh()

    def forward(self, observations, masks):
        logits, values = super().forward(observations, masks)
        return torch.where(masks > 0, logits, self.floor), values


class LikesIllegalActions(Plain):
    def forward(self, observations, masks):
        logits, values = super().forward(observations, masks)
        return logits + 1e12 * (masks == 0), values
