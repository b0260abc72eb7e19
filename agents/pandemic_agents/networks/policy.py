"""A network as a policy."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

import numpy as np
import torch
from numpy.typing import NDArray

from pandemic_agents.checkpoints.config import Config, NetworkConfig
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.checkpoints.tensors import read_tensors, restore_weights
from pandemic_agents.errors import AgentError
from pandemic_agents.networks.base import Network
from pandemic_agents.networks.board import BoardNetwork
from pandemic_agents.networks.dice import DiceNetwork
from pandemic_env.engine.view import View

NETWORKS: Final[dict[str, Callable[[NetworkConfig], Network]]] = {
    "board": BoardNetwork,
    "dice": DiceNetwork,
}


def new_network(config: Config) -> Network:
    return NETWORKS[config.game](config.network)


class NetworkPolicy:
    """Plays the legal action that a network on the CPU scores highest, with no search."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.layout = network.layout

    @classmethod
    def load(cls, folder: Path) -> "NetworkPolicy":
        """The network of a run folder that played its validation games best."""
        record = read_record(folder)
        network = new_network(record.config)
        restore_weights(network, read_tensors(folder, record)["best"], folder)
        return cls(network)

    def __call__(self, view: View) -> int:
        seen = view.observe()
        return int(self.act_batch(seen["observation"][None], seen["action_mask"][None])[0])

    def act_batch(
        self, observations: NDArray[np.uint8], masks: NDArray[np.int8]
    ) -> NDArray[np.int64]:
        self.check_size(observations)
        with torch.inference_mode(), torch_threads(1):
            logits, _ = self.network(torch.as_tensor(observations), torch.as_tensor(masks))
        actions: NDArray[np.int64] = logits.numpy().argmax(axis=1)
        return actions

    def check_size(self, observations: NDArray[np.uint8]) -> None:
        if (size := observations.shape[-1]) != self.layout.size:
            raise AgentError(
                f"this network plays only the {self.layout.game} game, whose observations have "
                f"{self.layout.size} entries, not {size}"
            )


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Sums round differently on different numbers of threads, and a choice must not."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
