"""The boxes that roles and Events come in."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.core.bits import bit

BASE: Final = "base"
ON_THE_BRINK: Final = "on_the_brink"


@final
class Catalogue:
    """Numbers one kind of card. New rows go last, since ids appear in observations."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._boxes: list[str] = []

    def add(self, name: str, box: str) -> i64:
        self.names.append(name)
        self._boxes.append(box)
        return len(self.names) - 1

    def pool(self, expansions: list[str]) -> i64:
        """The set of cards in the base box and these expansions."""
        found: i64 = 0
        for index, box in enumerate(self._boxes):
            if box == BASE or box in expansions:
                found |= bit(index)
        return found
