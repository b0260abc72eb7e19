"""The baseline called `pretrained`, which hands each seat to the shipped network of its side."""

import json
from functools import cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.networks.policy import NetworkPolicy
from pandemic_agents.pretrained import folder_for
from pandemic_env.engine.view import View
from pandemic_env.options import BaseOptions
from pandemic_env.policies import give_caveat

# These options change nothing that a network sees or must do.
HARMLESS: Final = ("reward", "illegal_action", "render_mode")


class Pretrained:
    def __init__(self) -> None:
        self._players = NetworkPolicy.load(folder_for("players"))
        self._bioterrorist = NetworkPolicy.load(folder_for("bioterrorist"))
        self.layout = self._players.layout

    def __call__(self, view: View) -> int:
        action = (self._bioterrorist if view.side == "bioterrorist" else self._players)(view)
        if caveat := self.caveat(view.options, view.side):
            give_caveat(caveat)
        return action

    def act_batch(
        self, observations: NDArray[np.uint8], masks: NDArray[np.int8]
    ) -> NDArray[np.int64]:
        self._players.check_size(observations)
        his = self.layout.split(observations)["is_bioterrorist"].ravel() > 0
        actions = np.zeros(len(masks), np.int64)
        for network, rows in ((self._players, ~his), (self._bioterrorist, his)):
            if rows.any():
                actions[rows] = network.act_batch(observations[rows], masks[rows])
        return actions

    def caveat(self, options: BaseOptions, side: str) -> str | None:
        """How these games differ from the nearest that the side's network was trained on."""
        given = options.as_dict()
        unlike = min((_differences(given, known) for known in _trained_on(side)), key=len)
        if not unlike:
            return None
        return f"pretrained was not trained to play {side} with {', '.join(unlike)}"


@cache
def _trained_on(side: str) -> list[dict[str, Any]]:
    mix = read_record(folder_for(side)).config.setup.resolve()
    return [entry.options.as_dict() for entry in mix.entries]


def _differences(given: dict[str, Any], known: dict[str, Any]) -> list[str]:
    return [
        "other components" if key == "components" else f"{key}={json.dumps(value)}"
        for key, value in given.items()
        if key not in HARMLESS and value != known.get(key)
    ]
