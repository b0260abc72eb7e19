"""The buffer that observations are written to."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr, u8

from pandemic_env.core import tally
from pandemic_env.core.bits import lowest


@final
@mypyc_attr(acyclic=True)
class Writer:
    """A buffer for one or more observations, end to end. It starts as all zeros.

    It uses a `vec`, which is the container that compiled code indexes fastest.
    """

    def __init__(self, size: i64) -> None:
        self._out: Final = vec[u8]([0] * size)
        self._start: i64 = 0

    def move_to(self, start: i64) -> None:
        """Count all later indices from `start`, where the next observation begins."""
        self._start = start

    def written(self) -> vec[u8]:
        return self._out

    def get(self, index: i64) -> i64:
        return i64(self._out[self._start + index])

    def put(self, index: i64, value: i64 = 1) -> None:
        _store(self._out, self._start + index, u8(value))

    def put_set(self, first: i64, bits: i64, value: i64 = 1) -> None:
        """Write `value` at `first + member` for each member of a bit set."""
        _store_members(self._out, self._start + first, bits, u8(value))

    def put_tally(self, first: i64, counts: i64, stride: i64 = 1) -> None:
        """Write each kind's count in a tally at `first + kind * stride`."""
        out = self._out
        first += self._start
        while counts:
            out[first] = u8(tally.number(counts, 0))
            counts = tally.without_first(counts)
            first += stride

    def add(self, index: i64, more: i64) -> None:
        self.put(index, self.get(index) + more)

    def count_each(self, first: i64, items: bytes) -> None:
        """Add 1 at `first + item` for each item."""
        for index in range(i64(len(items))):
            self.add(first + items[index], 1)


# These are functions for speed: mypyc doesn't change the reference count of an argument.
def _store(out: vec[u8], index: i64, byte: u8) -> None:
    out[index] = byte


def _store_members(out: vec[u8], first: i64, bits: i64, byte: u8) -> None:
    while bits:
        out[first + lowest(bits)] = byte
        bits &= bits - 1
