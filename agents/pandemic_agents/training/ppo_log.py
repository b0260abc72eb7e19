"""The figures that show how PPO's games are going."""

from collections.abc import Sequence
from typing import Any, SupportsFloat

import numpy as np
import torch
from numpy.typing import NDArray

from pandemic_agents.rollouts.rollout import Rollout
from pandemic_env import Layout
from pandemic_env.envs.seating import side_aliases

ACTION_PROMPTS = ("action", "bioterrorist_action")


def describe_rollout(
    layout: Layout,
    rollout: Rollout,
    rows: NDArray[np.intp],
    returns: NDArray[np.float32],
    sides: Sequence[str],
) -> dict[str, float]:
    """Figures for one learner's rows of a rollout. Those that have no data are left out."""
    figures: dict[str, SupportsFloat] = {}
    own = [name for side in sides for name in side_aliases(side)]
    if ended := [each for each in rollout.episodes if each.side in own and each.from_deal]:
        figures["win_rate"] = np.mean([episode.won for episode in ended])
        figures["return"] = np.mean([episode.total_reward for episode in ended])
    if len(rows) > 1 and (variance := returns[rows].var()) > 0:
        errors = (returns - rollout.extras["values"])[rows]
        figures["explained_variance"] = 1 - errors.var() / variance
    if (share := pass_share(layout, rollout.observations, rollout.actions, rows)) is not None:
        figures["pass_share"] = share
    return {name: float(value) for name, value in figures.items()}


def pass_share(
    layout: Layout, observations: Any, actions: NDArray[Any], rows: NDArray[np.intp] | slice
) -> float | None:
    """The share of passes at these rows' prompts for an action. In a window, a pass is usual."""
    (prompts,) = layout.axes["prompt"]
    asked = torch.as_tensor(layout.split(observations)["prompt"])
    columns = [asked[:, prompts.index(name)] for name in ACTION_PROMPTS if name in prompts]
    chosen = actions[rows][torch.stack(columns).any(dim=0).cpu().numpy()[rows] != 0]
    return float(np.mean(chosen == layout.action_names.index("pass"))) if chosen.size else None
