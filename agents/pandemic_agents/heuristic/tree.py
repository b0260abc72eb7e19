"""The search tree, from which the plan that leads to any node can be read back."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

ROOT: Final = -1
_IDS: Final = 512  # more than any action id, so that a parent and an action fit in one integer


@final
class Tree:
    """A node is an action that was tried. Nodes are numbered in the order of adding."""

    def __init__(self) -> None:
        self._nodes = vec[i64]()
        self.leaves = vec[i64]()  # the nodes after which the side has nothing more to do
        self.leaf_values = vec[float]()  # the value of each leaf

    def size(self) -> i64:
        return len(self._nodes)

    def add(self, parent: i64, action: i64) -> i64:
        self._nodes = append(self._nodes, (parent - ROOT) * _IDS + action)
        return len(self._nodes) - 1

    def add_leaf(self, node: i64, value: float) -> None:
        self.leaves = append(self.leaves, node)
        self.leaf_values = append(self.leaf_values, value)

    def plan(self, node: i64) -> list[int]:
        """The actions from the root to a node."""
        actions: list[int] = []
        while node != ROOT:
            actions.append(self._nodes[node] % _IDS)
            node = self._nodes[node] // _IDS + ROOT
        actions.reverse()
        return actions
