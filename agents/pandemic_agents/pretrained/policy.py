"""The baseline called `pretrained`."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from pandemic_agents.networks.policy import TrainedPolicy
from pandemic_agents.pretrained import FOLDERS, board_name_for, name_for
from pandemic_env import Options, View, give_caveat, layout

# The entries of the tensor `rules` that are neither a mode nor a challenge.
OTHER_RULES: Final = {"private_hands", "key_windows", "shaped_reward", "goal_draft"}


class Pretrained:
    """A policy that plays each seat with the shipped network of that seat's set-up and side."""

    def __init__(self) -> None:
        self.name = "pretrained"
        self._networks = {name: TrainedPolicy(path, self.name) for name, path in FOLDERS.items()}
        self.digest = " ".join(network.digest for network in self._networks.values())

    def __call__(self, view: View) -> int:
        network = self._networks[name_for(view.options, view.side)]
        action = network(view)
        if caveat := network.caveat(view.options, view.side):
            give_caveat(caveat)
        return action

    def act_batch(
        self, observations: NDArray[np.uint8], masks: NDArray[np.int8]
    ) -> NDArray[np.int64]:
        if masks.shape[-1] == layout("dice").actions:
            return self._networks["dice"].act_batch(observations, masks)
        observations = self._networks["players"].own_part(observations, masks)
        names, actions = _names_for(observations), np.zeros(len(masks), np.int64)
        for name in np.unique(names):
            rows = names == name
            actions[rows] = self._networks[name].act_batch(observations[rows], masks[rows])
        return actions

    def caveat(self, options: Options, side: str) -> str | None:
        return self._networks[name_for(options, side)].caveat(options, side)


def _names_for(observations: NDArray[np.uint8]) -> NDArray[np.str_]:
    """The network for each observation of the board game, which shows its set-up and side."""
    tensors, (labels,) = layout().split(observations), layout().axes["rules"]
    facts = np.column_stack(
        [tensors["is_bioterrorist"], tensors["present"].sum(1), tensors["rules"]]
    )
    kinds, kind_of_row = np.unique(facts, axis=0, return_inverse=True)
    names = []
    for is_bioterrorist, players, *switches in kinds.tolist():
        rules = {label for label, is_on in zip(labels, switches, strict=True) if is_on}
        side = "bioterrorist" if is_bioterrorist else "players"
        names.append(board_name_for(side, rules - OTHER_RULES, players))
    return np.array(names, np.str_)[kind_of_row]
