"""Laying the named tensors of an observation end to end."""

from typing import final

from mypy_extensions import i64


@final
class Tensor:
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
    """Each method adds a tensor, and gives its offset."""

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

    def table(self, name: str, rows: int, width: int, high: int, meaning: str) -> i64:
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
