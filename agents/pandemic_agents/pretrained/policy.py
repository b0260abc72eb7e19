"""The baseline called `pretrained`."""

import numpy as np
from numpy.typing import NDArray

from pandemic_agents.networks.policy import TrainedPolicy
from pandemic_agents.pretrained import folder_for
from pandemic_env import Options, View, give_caveat


class Pretrained:
    """A policy that plays each seat with the shipped network of that seat's side."""

    def __init__(self) -> None:
        self._players = TrainedPolicy(folder_for("players"), "pretrained")
        self._bioterrorist = TrainedPolicy(folder_for("bioterrorist"), "pretrained")
        self.layout = self._players.layout
        self.name = "pretrained"
        self.digest = f"{self._players.digest} {self._bioterrorist.digest}"

    def __call__(self, view: View) -> int:
        action = self._network_for(view.side)(view)
        if caveat := self.caveat(view.options, view.side):
            give_caveat(caveat)
        return action

    def act_batch(
        self, observations: NDArray[np.uint8], masks: NDArray[np.int8]
    ) -> NDArray[np.int64]:
        self._players.check_size(observations)
        is_bioterrorist = self.layout.split(observations)["is_bioterrorist"].ravel() > 0
        actions = np.zeros(len(masks), np.int64)
        for network, rows in (
            (self._players, ~is_bioterrorist),
            (self._bioterrorist, is_bioterrorist),
        ):
            if rows.any():
                actions[rows] = network.act_batch(observations[rows], masks[rows])
        return actions

    def caveat(self, options: Options, side: str) -> str | None:
        return self._network_for(side).caveat(options, side)

    def _network_for(self, side: str) -> TrainedPolicy:
        return self._bioterrorist if side == "bioterrorist" else self._players
