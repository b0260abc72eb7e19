"""Proximal policy optimisation (Schulman et al., 2017) with action masks, for any set of sides.

Each step collects a rollout, estimates its advantages, and updates every network from its own
sides' decisions. `Collector` has already credited each reward to the right decision.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.errors import DivergenceError
from pandemic_agents.networks.layers import rounded_up
from pandemic_agents.networks.legal import MaskedCategorical
from pandemic_agents.rollouts.collector import Decisions
from pandemic_agents.rollouts.rollout import Rollout
from pandemic_agents.training import group
from pandemic_agents.training.hardware import autocast, keep_freed_memory, precision_of
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.ppo_games import PpoGames
from pandemic_agents.training.ppo_log import describe_rollout

MAX_GRADIENT: Final = 0.5
SHAPES: Final = 16  # How many different numbers of rows a network acts on, at most.
LEAST_REST: Final = 0.25  # Rows that would fill no more of a last minibatch are left out.
LOSSES: Final = ("policy_loss", "value_loss", "entropy", "kl", "clip_fraction")


class Minibatch(NamedTuple):
    observations: Tensor
    masks: Tensor
    states: Tensor | None
    state_sides: Tensor | None  # Whose value the critic is to give.
    actions: Tensor
    old_log_probs: Tensor
    advantages: Tensor
    returns: Tensor
    weights: Tensor  # Each decision counts for those like it that were left out.


class Ppo:
    """Trains each learner on the decisions of its sides."""

    def __init__(self, config: Config, learners: Sequence[Learner], seed: int) -> None:
        keep_freed_memory()
        self._settings = config.ppo
        self._learners, self._device = learners, learners[0].device
        self._precision = precision_of(config, self._device)
        self._random = np.random.default_rng([seed, group.rank()])
        self._games = PpoGames(config, learners, seed)
        self._sample = (
            torch.compile(self._sample_actions) if config.compile else self._sample_actions
        )
        self._loss = torch.compile(self._ppo_loss) if config.compile else self._ppo_loss

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        settings = self._settings
        for learner in self._learners:
            learner.network.eval()  # Dropout would make the policy differ from the one that played.
        rollout = self._games.collect(self._act, fraction)
        values, log_probs = rollout.extras["values"], rollout.extras["log_probs"]
        shaping = 1 + (settings.final_shaping - 1) * min(2 * fraction, 1)
        advantages = rollout.advantages(values, settings.gamma, settings.gae_lambda, shaping)
        returns = values + advantages

        scalars: dict[str, float] = {}
        for number, learner in enumerate(self._learners):
            rows = np.flatnonzero(rollout.complete & self._games.plays(number, rollout.sides))
            figures = describe_rollout(self._games.layout, rollout, rows, returns, learner.sides)
            figures |= self._update(
                learner, rollout, rows, advantages, returns, log_probs, fraction
            )
            prefix = f"{learner.sides[0]}/" if number else ""
            scalars |= {prefix + name: value for name, value in figures.items()}
        return settings.games * settings.steps, scalars

    def close(self) -> None:
        self._games.close()

    # Acting

    @torch.no_grad()
    def _act(self, decisions: Decisions) -> tuple[NDArray[np.int64], dict[str, Any]]:
        """Sample an action for each decision. The inputs stay on the device, for the update."""
        inputs: dict[str, NDArray[Any]] = {
            "observations": decisions.observations,
            "masks": decisions.masks,
        }
        if decisions.states is not None:
            inputs |= {"states": decisions.states, "state_sides": decisions.sides}
        tensors = {name: self._on_device(array) for name, array in inputs.items()}
        results = np.empty((3, len(decisions.sides)), np.float32)
        for number, learner in enumerate(self._learners):
            rows = np.flatnonzero(self._games.plays(number, decisions.sides))
            if rows.size:
                own = self._with_rows(list(tensors.values()), rows)
                results[:, rows] = self._sample(learner, *own)[:, : len(rows)].cpu().numpy()
        if not np.isfinite(results).all():
            raise DivergenceError("the network's logits or values are not all finite numbers")
        actions, log_probs, values = results
        kept: dict[str, Any] = inputs if self._device.type == "cpu" else tensors
        return actions.astype(np.int64), kept | {"log_probs": log_probs, "values": values}

    def _sample_actions(
        self, learner: Learner, observations: Tensor, masks: Tensor, *critic_inputs: Tensor
    ) -> Tensor:
        """[3, row]: the actions, their log-probabilities and the values, for one copy back."""
        with autocast(self._device, self._precision):
            logits, values = learner.network(observations, masks)
            if learner.critic is not None:
                values = learner.critic(*critic_inputs, values)
        actions, log_probs = MaskedCategorical(logits, masks).sample()
        return torch.stack([actions.float(), log_probs, values.float()])

    def _with_rows(self, tensors: list[Tensor], rows: NDArray[np.intp]) -> list[Tensor]:
        """These rows, repeating the last so that the network meets only a few different shapes."""
        if len(rows) == len(tensors[0]) == self._games.batch_size:
            return tensors
        multiple = math.ceil(self._games.batch_size / SHAPES)
        index = rounded_up(self._on_device(rows), self._precision, multiple)
        return [tensor.index_select(0, index) for tensor in tensors]

    # Learning

    def _update(
        self,
        learner: Learner,
        rollout: Rollout,
        rows: NDArray[np.intp],
        advantages: NDArray[np.float32],
        returns: NDArray[np.float32],
        log_probs: NDArray[np.float32],
        fraction: float,
    ) -> dict[str, float]:
        """Take gradient steps on these rows of the rollout, and give the losses' means."""
        settings = self._settings
        if len(rows) > 1:
            own = advantages[rows]
            advantages = (advantages - own.mean()) / (own.std(ddof=1) + 1e-8)
        weights = np.ones(len(rollout), np.float32)
        if settings.keep_share < 1 and rows.size:
            chances = learning_chances(advantages[rows], log_probs[rows], settings.keep_share)
            weights[rows] = chances.mean() / chances
            rows = rows[self._random.random(len(rows)) < chances]
        for_critic = map(rollout.extras.get, ("states", "state_sides"))
        inputs = rollout.observations, rollout.masks, *for_critic
        targets = rollout.actions, log_probs, advantages, returns, weights
        data = [x if x is None else self._on_device(x) for x in (*inputs, *targets)]

        learning_rate = settings.learning_rate * (1 - fraction)
        remaining = torch.tensor(1 - fraction, device=self._device)
        figures = []
        for index in self._minibatches(rows):
            loss = None
            if index is not None:
                batch = Minibatch._make(x if x is None else x.index_select(0, index) for x in data)
                loss, parts = self._loss(learner, batch, remaining)
                figures.append(parts)
            learner.update(loss, learning_rate, MAX_GRADIENT)
        means = torch.stack(figures).mean(dim=0).tolist() if figures else []
        return dict(zip(LOSSES, means, strict=False))

    def _minibatches(self, rows: NDArray[np.intp]) -> Iterator[Tensor | None]:
        """Shuffled minibatches of one size. The last is filled up from the start of the order.

        Every process takes the number of steps that suits their mean number of rows, so one with
        more leaves some out, and one with none gets None.
        """
        count = float(group.average_(torch.tensor(float(len(rows)), device=self._device)))
        size = math.ceil(min(self._settings.batch_size / group.size(), count))
        for _ in range(self._settings.epochs if count else 0):
            steps = math.ceil(count / size - LEAST_REST)
            if rows.size:
                order = np.resize(self._random.permutation(rows), (steps, max(size, 2)))
                yield from self._on_device(order)
            else:
                yield from [None] * steps

    def _ppo_loss(
        self, learner: Learner, batch: Minibatch, remaining: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The loss, and the figures that `LOSSES` names. `remaining` is a share of the budget."""
        settings = self._settings
        with autocast(self._device, self._precision):
            logits, values = learner.network(batch.observations, batch.masks)
            value_loss = (values.float() - batch.returns).square()
            if learner.critic is not None:
                informed = learner.critic(batch.states, batch.state_sides, values.detach())
                value_loss = value_loss + (informed.float() - batch.returns).square()
        policy = MaskedCategorical(logits, batch.masks)
        log_ratio = policy.log_prob(batch.actions) - batch.old_log_probs
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - settings.clip_range, 1 + settings.clip_range)
        policy_loss = -torch.minimum(ratio * batch.advantages, clipped * batch.advantages)
        kl, was_clipped = (ratio - 1 - log_ratio).detach(), (clipped != ratio).float()
        parts = torch.stack([policy_loss, value_loss, policy.entropy(), kl, was_clipped])
        means = (parts * batch.weights).mean(dim=1)
        exploration = settings.entropy_weight * means[2]
        if settings.log_barrier_weight:  # The entropy does not bring back a very rare action.
            barrier = (policy.mean_log_prob() * batch.weights).mean()
            exploration = exploration + settings.log_barrier_weight * barrier
        loss = means[0] + settings.value_weight * means[1] - remaining * exploration
        return loss, means.detach()

    def _on_device(self, array: NDArray[Any] | Tensor) -> Tensor:
        return torch.as_tensor(array).to(self._device, non_blocking=True)


def learning_chances(
    advantages: NDArray[np.float32], log_probs: NDArray[np.float32], share: float
) -> NDArray[np.float32]:
    """Each decision's chance to be learned from, in proportion to about the size of its gradient.

    That is small where the advantage is, and where the action was all but certain.
    """
    sizes = (np.abs(advantages) + 0.2) * (np.sqrt(-np.expm1(np.minimum(log_probs, 0))) + 0.2)
    chances: NDArray[np.float32] = np.minimum(sizes * (share / sizes.mean()), 1)
    return chances
