"""Our network as an RLlib module."""

import logging
from typing import Any, Final

import torch
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.torch import TorchRLModule
from torch import Tensor

from pandemic_agents.networks.base import Network
from pandemic_agents.networks.policy import NETWORKS

VALUES_AT_ONCE: Final = 1024

# RLlib warns of its own defaults in every process, before it applies the log level it is given.
for name in ("ray._common.deprecation", "ray.rllib.algorithms.algorithm_config"):
    logging.getLogger(name).setLevel(logging.ERROR)


class NetworkModule(TorchRLModule, ValueFunctionAPI):
    """`model_config` has the `game` and the network's `widths`. The network applies the masks."""

    def setup(self) -> None:
        self.network: Network = NETWORKS[self.model_config["game"]](self.model_config["widths"])

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Tensor]:
        return {Columns.ACTION_DIST_INPUTS: self._judge(batch)[0]}

    def _forward_train(self, batch: dict[str, Any], **_: Any) -> dict[str, Tensor]:
        log_odds, values = self._judge(batch)
        # The loss hands the embeddings to `compute_values`, which so needs no second pass.
        return {Columns.ACTION_DIST_INPUTS: log_odds, Columns.EMBEDDINGS: values}

    def compute_values(self, batch: dict[str, Any], embeddings: Tensor | None = None) -> Tensor:
        """Without embeddings, this is for the advantages of a whole rollout."""
        if embeddings is not None:
            return embeddings
        with torch.no_grad():
            parts = batch[Columns.OBS]["observation"].split(VALUES_AT_ONCE)
            return torch.cat([self.network.value(part) for part in parts])

    def _judge(self, batch: dict[str, Any]) -> tuple[Tensor, Tensor]:
        seen = batch[Columns.OBS]
        judged: tuple[Tensor, Tensor] = self.network(seen["observation"], seen["action_mask"])
        return judged
