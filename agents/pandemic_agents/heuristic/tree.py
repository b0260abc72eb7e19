"""The answers that a search has tried, from which any line can be read back."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

ROOT: Final = -1
_IDS: Final = 512


@final
class Tree:
    """A node is an answer, numbered in the order of trying."""

    def __init__(self) -> None:
        self._nodes = vec[i64]()
        self.ends = vec[i64]()  # the nodes after which the side has nothing more to do
        self.values = vec[float]()  # and what each of those is worth

    def size(self) -> i64:
        return len(self._nodes)

    def add(self, parent: i64, action: i64) -> i64:
        self._nodes = append(self._nodes, (parent - ROOT) * _IDS + action)
        return len(self._nodes) - 1

    def add_end(self, node: i64, value: float) -> None:
        self.ends = append(self.ends, node)
        self.values = append(self.values, value)

    def line(self, node: i64) -> list[int]:
        """The answers that lead to a node, first to last."""
        answers: list[int] = []
        while node != ROOT:
            answers.append(self._nodes[node] % _IDS)
            node = self._nodes[node] // _IDS + ROOT
        answers.reverse()
        return answers
