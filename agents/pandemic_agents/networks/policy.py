"""A network as a policy."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final

import numpy as np
import torch
from numpy.typing import NDArray

from pandemic_agents.checkpoints.config import Config, NetworkConfig
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.checkpoints.tensors import read_tensors, restore_weights
from pandemic_agents.errors import AgentError
from pandemic_agents.networks.architectures import complete_network
from pandemic_agents.networks.base import Network, best_actions
from pandemic_agents.networks.board import BoardNetwork
from pandemic_agents.networks.dice import DiceNetwork
from pandemic_env import Options, View, policy_side

# These options change nothing that a network sees or must do.
HARMLESS: Final = ("reward", "illegal_action", "render_mode")
NETWORKS: Final[dict[str, Callable[[NetworkConfig], Network]]] = {
    "board": BoardNetwork,
    "dice": DiceNetwork,
}


def new_network(config: Config) -> Network:
    return NETWORKS[config.game](complete_network(config.game, config.network))


class NetworkPolicy:
    """Plays the legal action that a network on the CPU scores highest, with no search."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.layout = network.layout

    def __call__(self, view: View) -> int:
        seen = view.observe()
        return int(self.act_batch(seen["observation"][None], seen["action_mask"][None])[0])

    def act_batch(
        self, observations: NDArray[np.uint8], masks: NDArray[np.int8]
    ) -> NDArray[np.int64]:
        self.check_size(observations)
        with torch.inference_mode(), torch_threads(1):
            logits, _ = self.network(torch.as_tensor(observations), torch.as_tensor(masks))
        return best_actions(logits, masks)

    def check_size(self, observations: NDArray[np.uint8]) -> None:
        if (size := observations.shape[-1]) != self.layout.size:
            raise AgentError(
                f"this network plays only the {self.layout.game} game, whose observations have "
                f"{self.layout.size} entries, not {size}"
            )


class TrainedPolicy(NetworkPolicy):
    """The network of a run folder that played its validation games best."""

    def __init__(self, folder: Path, name: str | None = None) -> None:
        record = read_record(folder)
        super().__init__(new_network(record.config))
        restore_weights(self.network, read_tensors(folder, record)["best"], folder)
        self.name, self.digest = name or str(folder), record.digest
        self.sides = (policy_side(record.config.side),)
        self._trained_on = [e.options.as_dict() for e in record.config.setup.resolve().entries]

    def caveat(self, options: Options, side: str) -> str | None:
        """How these games differ from the nearest that it was trained on."""
        if policy_side(side) not in self.sides:
            return f"{self.name} plays {side} here, but was trained as {self.sides[0]}"
        given = options.as_dict()
        if unlike := min((_differences(given, known) for known in self._trained_on), key=len):
            return f"{self.name} was not trained to play {side} with {', '.join(unlike)}"
        return None


def _differences(given: dict[str, Any], known: dict[str, Any]) -> list[str]:
    return [
        "other components" if key == "components" else f"{key}={json.dumps(value)}"
        for key, value in given.items()
        if key not in HARMLESS and value != known.get(key)
    ]


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Sums round differently on different numbers of threads, and a choice must not."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
