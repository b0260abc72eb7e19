"""The boxes that roles and Events come in."""

from collections.abc import Iterable, Sequence
from typing import Final, final

from mypy_extensions import i64

from pandemic_env.core.bits import set_of

BASE: Final = "base"
ON_THE_BRINK: Final = "on_the_brink"
IN_THE_LAB: Final = "in_the_lab"
STATE_OF_EMERGENCY: Final = "state_of_emergency"


@final
class Catalogue:
    """The names and boxes of one kind of card, numbered in the order in which they are added.

    Add new cards last, since the numbers are part of action ids and observations.
    """

    def __init__(self) -> None:
        self.names: list[str] = []
        self._boxes: list[str] = []

    def add(self, name: str, box: str) -> i64:
        self.names.append(name)
        self._boxes.append(box)
        return len(self.names) - 1

    def pool(self, expansions: Sequence[str]) -> list[str]:
        """The cards in the base box and these expansions."""
        boxes = (BASE, *expansions)
        return [name for index, name in enumerate(self.names) if self._boxes[index] in boxes]

    def set_of(self, names: Iterable[str]) -> i64:
        return set_of([self.names.index(name) for name in names])
