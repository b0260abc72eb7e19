"""Laying the named tensors of an observation end to end."""

from typing import final

from mypy_extensions import i64


@final
class Tensor:
    """One named part of an observation, as `layout().tensors` lists them.

    Attributes:
        name: Its key in `layout().split(...)` and in `layout().axes`.
        scope: `space` if its last axis runs over the spaces, `seat` if its first runs over the
            seats, `referee` if only `game.state()` has it, and otherwise `global`.
        shape: The lengths of its axes.
        offset: The index of its first entry in the flat observation.
        size: The number of its entries.
        high: The largest value that an entry can have.
        meaning: What it holds, in words.
    """

    def __init__(
        self, name: str, scope: str, shape: tuple[int, ...], offset: int, high: int, meaning: str
    ) -> None:
        self.name = name
        self.scope = scope
        self.shape = shape
        self.offset = offset
        self.high = high
        self.meaning = meaning
        self.size = 1
        for length in shape:
            self.size *= length


@final
class Tensors:
    """Builds a game's list of tensors. Each method adds one at the end, and returns its offset."""

    def __init__(self, version: int, spaces: int, seats: int) -> None:
        self.version = version
        self.listed: list[Tensor] = []
        self.size: i64 = 0  # of an observation
        self.state_size: i64 = 0  # with the referee's tensors, which come last
        self._spaces = spaces
        self._seats = seats

    def space(self, name: str, planes: int, high: int, meaning: str) -> i64:
        shape = (planes, self._spaces) if planes > 1 else (self._spaces,)
        return self._add(name, "space", shape, high, meaning)

    def seat(self, name: str, width: int, high: int, meaning: str) -> i64:
        shape = (self._seats, width) if width > 1 else (self._seats,)
        return self._add(name, "seat", shape, high, meaning)

    def row(self, name: str, width: int, high: int, meaning: str) -> i64:
        return self._add(name, "global", (width,), high, meaning)

    def matrix(self, name: str, rows: int, width: int, high: int, meaning: str) -> i64:
        return self._add(name, "global", (rows, width), high, meaning)

    def referee(self, name: str, width: int, high: int, meaning: str) -> i64:
        return self._add(name, "referee", (width,), high, meaning)

    def _add(self, name: str, scope: str, shape: tuple[int, ...], high: int, meaning: str) -> i64:
        tensor = Tensor(name, scope, shape, self.state_size, high, meaning)
        self.listed.append(tensor)
        self.state_size += tensor.size
        if scope != "referee":
            self.size = self.state_size
        return tensor.offset
