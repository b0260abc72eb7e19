"""Fitting the value network to the TD(lambda) returns of recent games."""

import random

import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from pandemic_agents.planner.values import Values
from pandemic_agents.training.muon import Muon
from value_learning.network import ValueNetwork
from value_learning.positions import Positions, targets

BATCH = 1024
AVERAGING = 0.99  # the decay of the moving average of the weights, for each batch
SAMPLE = 20_000  # about how many positions set the scale of the inputs


class Learner:
    """Keeps the latest rounds of games, and fits a network to them.

    A moving average of the network's weights gives the returns' estimates, and is the result.
    """

    def __init__(self, game_name: str, first: Positions, start: Values | None, kept: int) -> None:
        sample = torch.from_numpy(first.features[:: max(1, len(first.features) // SAMPLE)])
        self.network = ValueNetwork(game_name, sample)
        if start is not None:
            self.network.load(start)
        self.average = AveragedModel(self.network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGING))
        self.optimiser = Muon([self.network], torch.float32, fused=True)
        self.has_learnt, self.kept = start is not None, kept
        self.rounds: list[Positions] = []

    def add(self, positions: Positions) -> float:
        """Keep a round of games, and return the root mean square TD error on it, still unseen."""
        latest = Positions(*map(torch.from_numpy, positions))
        self.rounds = [*self.rounds, latest][-self.kept :]
        estimates = self._estimates(latest.features)
        return float(((targets(latest, estimates) - estimates)[:, 0] ** 2).nanmean().sqrt())

    def fit(self, learning_rates: list[float], weight_decay: float) -> None:
        """Make a pass at each learning rate: over the latest round, and then over random ones."""
        chosen = [self.rounds[-1], *random.choices(self.rounds, k=len(learning_rates) - 1)]
        for positions, rate in zip(chosen, learning_rates, strict=True):
            wanted = positions.wins
            if self.has_learnt:
                wanted = targets(positions, self._estimates(positions.features))
            for group in self.optimiser.param_groups:
                group["lr"] = rate
            (known,) = torch.where(~wanted[:, 0].isnan())
            for rows in known[torch.randperm(len(known))].split(BATCH):
                self._step(positions.features[rows], wanted[rows], rate * weight_decay)
            self.has_learnt = True

    def _step(self, features: torch.Tensor, wanted: torch.Tensor, decay: float) -> None:
        self.optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(self.network(features), wanted).backward()
        self.optimiser.step()
        with torch.no_grad():
            for matrix in self.optimiser.param_groups[1]["params"]:
                matrix *= 1 - decay
        self.average.update_parameters(self.network)

    @torch.no_grad()
    def _estimates(self, features: torch.Tensor) -> torch.Tensor:
        return torch.cat([self.average(rows) for rows in features.split(4 * BATCH)]).sigmoid()

    def values(self) -> Values:
        return self.average.module.values()
