"""PPO by Stable-Baselines3: sb3-contrib's MaskablePPO, unchanged, as a phase of a run.

SB3 plays the rollouts, stores them and learns from them. A custom policy class gives it the run's
network and optimiser, so the run saves and resumes those as it does for any other phase, and never
uses SB3's own files, which are pickles.
"""

from collections.abc import Callable, Sequence
from typing import Any, Final

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from torch import Tensor, nn

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.checkpoints.phases import PpoConfig
from pandemic_agents.errors import DivergenceError
from pandemic_agents.training.games import side_batch
from pandemic_agents.training.hardware import autocast, keep_freed_memory, precision_of
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.ppo_log import pass_share
from pandemic_agents.vec_env import BatchVecEnv
from pandemic_env.envs.driver import Masks

MASKED_LOGIT: Final = -1e8  # What SB3 gives an illegal action.
# Our name for each of SB3's scalars.
SCALARS: Final = {
    "train/approx_kl": "kl",
    "train/explained_variance": "explained_variance",
    "train/clip_fraction": "clip_fraction",
    "train/policy_gradient_loss": "policy_loss",
    "train/value_loss": "value_loss",
}


class Sb3Ppo:
    """The PPO phase of a run with `sb3: true`. Each step plays one rollout and learns from it.

    Args:
        config: The run's config, which has refused any setting that MaskablePPO can't honour.
        learners: The one learner, whose network and optimiser are trained in place.
        seed: Decides the games, the sampled actions and the minibatches.

    Attributes:
        model: The `MaskablePPO`.
    """

    def __init__(self, config: Config, learners: Sequence[Learner], seed: int) -> None:
        (learner,) = learners
        keep_freed_memory()
        self._settings = config.ppo
        self._learning_rate = config.ppo.learning_rate
        self._env = BatchVecEnv(side_batch(config, config.ppo.games, seed))
        settings = sb3_settings(config.ppo)
        # SB3 measures progress within one call of `learn`, so the schedule ignores it.
        settings["learning_rate"] = lambda _: self._learning_rate
        self.model = MaskablePPO(
            ModulePolicy,
            self._env,
            policy_kwargs={
                "network": learner.network,
                "optimiser": learner.optimiser,
                "current_masks": self._env.action_masks,
                "precision": precision_of(config, learner.device),
            },
            seed=seed,
            device=learner.device,
            **settings,
        )
        self.model.set_logger(Logger(folder=None, output_formats=[]))

    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        """Learn from one rollout, `fraction` of the way through. Returns samples, and scalars."""
        samples = self._settings.games * self._settings.steps
        self._learning_rate = self._settings.learning_rate * (1 - fraction)
        self.model.ent_coef = self._settings.entropy_weight * (1 - fraction)  # As in our own PPO.
        self.model.learn(samples, reset_num_timesteps=False)
        return samples, self._scalars()

    def close(self) -> None:
        self._env.close()

    def _scalars(self) -> dict[str, float]:
        model = self.model
        logged = model.logger.name_to_value
        scalars = {ours: float(logged[theirs]) for theirs, ours in SCALARS.items()}
        scalars["entropy"] = -float(logged["train/entropy_loss"])
        layout, rollout = self._env.batch.layout, model.rollout_buffer
        observations, actions = (
            rollout.observations.reshape(-1, layout.size),
            rollout.actions.ravel(),
        )
        if (share := pass_share(layout, observations, actions, slice(None))) is not None:
            scalars["pass_share"] = share
        if model.ep_info_buffer and model.ep_success_buffer:  # They hold the last 100 games.
            scalars["return"] = float(np.mean([game["r"] for game in model.ep_info_buffer]))
            scalars["win_rate"] = float(np.mean(model.ep_success_buffer))
        return scalars


def sb3_settings(settings: PpoConfig) -> dict[str, Any]:
    """The `ppo` section of a config, as MaskablePPO's keyword arguments."""
    return {
        "learning_rate": settings.learning_rate,
        "n_steps": settings.steps,
        "batch_size": settings.batch_size,
        "n_epochs": settings.epochs,
        "gamma": settings.gamma,
        "gae_lambda": settings.gae_lambda,
        "clip_range": settings.clip_range,
        "ent_coef": settings.entropy_weight,
        "vf_coef": settings.value_weight,
    }


class ModulePolicy(MaskableActorCriticPolicy):
    """An SB3 policy whose layers are any module with `forward(observations, masks)`.

    SB3's smaller hooks for custom layers give them no masks, so this replaces the methods that call
    the layers. Sampling, log-probabilities and entropy are SB3's own.

    Args:
        *args: The spaces and the schedule, which SB3 passes.
        network: The module. It gets uint8 observations and int8 masks, as in our own PPO.
        optimiser: The optimiser of the module's weights.
        current_masks: Gives the masks of the environment's present observations. SB3 asks for the
            values of those at the end of a rollout, and passes no masks.
        precision: The type in which the module's layers work.
    """

    def __init__(
        self,
        *args: Any,
        network: nn.Module,
        optimiser: torch.optim.Optimizer,
        current_masks: Callable[[], Masks],
        precision: torch.dtype = torch.float32,
    ) -> None:
        super().__init__(*args)
        self.network, self.optimizer = network, optimiser
        self._current_masks, self._precision = current_masks, precision

    def _build(self, lr_schedule: Any) -> None:
        """SB3's own layers and optimiser are not wanted."""

    def set_training_mode(self, mode: bool) -> None:
        """Keep dropout off. PPO's ratio needs the same policy in the update as in the rollout."""
        super().set_training_mode(False)

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        distribution, values = self._distribution_and_values(obs, action_masks)
        actions = distribution.get_actions(deterministic=deterministic)
        return actions, values, distribution.log_prob(actions)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        distribution, values = self._distribution_and_values(obs, action_masks)
        return values, distribution.log_prob(actions), distribution.entropy()

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        return self._distribution_and_values(obs, action_masks)[0]

    def predict_values(self, obs: Any) -> Tensor:
        return self._distribution_and_values(obs, self._current_masks())[1]

    def _distribution_and_values(
        self, observations: Tensor, action_masks: Any
    ) -> tuple[MaskableDistribution, Tensor]:
        """SB3 holds observations and stored masks as float32, in which their values are exact."""
        device = observations.device
        masks = torch.as_tensor(action_masks, device=device).to(torch.int8)
        with autocast(device, self._precision):
            logits, values = self.network(observations.to(torch.uint8), masks)
        # SB3 normalises the logits before it masks them, so an illegal action's must be harmless.
        logits = torch.where(masks.bool(), logits.float(), MASKED_LOGIT)
        # A view of a weight needs a gradient even while SB3 acts, and SB3 then fails to store it.
        values = values.to(torch.float32, copy=True)
        if not (logits.sum() + values.sum()).isfinite():
            raise DivergenceError("the network's logits or values are not finite numbers")
        distribution = self.action_dist.proba_distribution(action_logits=logits)
        distribution.apply_masking(masks)
        return distribution, values
