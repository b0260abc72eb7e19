"""Fetching a game's objects into the processor's cache, shortly before they are used.

A batch's games don't fit in the cache, and each is some thirty small objects that point to one
another. Waiting for those one by one would be the largest cost of a step.
"""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

_LINE: Final = 64  # the bytes in a cache line
_LINES: Final = 79  # the most that are kept for one row
_STRIDE: Final = _LINES + 1


@final
@mypyc_attr(acyclic=True)
class Footprints:
    """For each row of a batch, the cache lines in which its game lay when it was last listed.

    They are only hints. No address is ever read or written, so one that is out of date is harmless.
    """

    def __init__(self, rows: i64) -> None:
        # For each row, its number of lines and then their addresses.
        self._lines: Final = vec[i64]([0] * (rows * _STRIDE))
        self._first: i64 = 0

    def begin(self, row: i64) -> None:
        """Forget a row's lines. What is added from now on belongs to this row."""
        self._first = row * _STRIDE
        self._lines[self._first] = 0

    def add(self, thing: object) -> None:
        self._add_span(_address(thing), _size(thing))

    def add_bytes(self, content: bytes) -> None:
        self._add_span(_address(content), _size(content) + len(content))

    def add_list(self, things: list[Any]) -> None:
        """Add a list, and each object in it."""
        self.add(things)
        self._add_span(_address_of_items(things), 8 * i64(len(things)))
        for thing in things:
            self.add(thing)

    def add_numbers(self, numbers: vec[i64]) -> None:
        header: i64 = 24  # It holds the reference count.
        self._add_span(_address_of_numbers(numbers) - header, header + 8 * i64(len(numbers)))

    def _add_span(self, address: i64, size: i64) -> None:
        lines, first = self._lines, self._first
        kept = lines[first]
        for line in range(address & -_LINE, address + size, _LINE):
            if kept < _LINES and line != lines[first + kept]:
                kept += 1
                lines[first + kept] = line
        lines[first] = kept

    def fetch(self, row: i64) -> None:
        """Start to fetch a row's lines, without waiting for them."""
        lines, first = self._lines, row * _STRIDE + 1
        for index in range(first, first + lines[first - 1]):
            _prefetch(lines[index])


# Python has no way to say these. tools/mypyc_build/instructions.py gives each its body in C.
def _address(thing: object) -> i64:
    return 0


def _size(thing: object) -> i64:
    return 0


def _address_of_items(things: list[Any]) -> i64:
    return 0


def _address_of_numbers(numbers: vec[i64]) -> i64:
    return 0


def _prefetch(address: i64) -> None:
    pass
