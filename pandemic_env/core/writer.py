"""The buffer that observations are written to."""

from typing import final

from librt.strings import BytesWriter
from mypy_extensions import i64, mypyc_attr, u8

from pandemic_env.core import tally
from pandemic_env.core.bits import lowest


@final
@mypyc_attr(acyclic=True)
class Writer:
    """Holds observations one after another. A BytesWriter is the quickest to index compiled."""

    def __init__(self) -> None:
        self._out = BytesWriter()
        self._start: i64 = 0

    def begin(self, blank: bytes) -> None:
        self._start = len(self._out)
        self._out.write(blank)

    def extend(self, blank: bytes) -> None:
        self._out.write(blank)

    def size(self) -> i64:
        return len(self._out)

    def take(self) -> bytes:
        """Give what has been written, and start again."""
        written = self._out.getvalue()
        self._out.truncate(0)
        return written

    def get(self, index: i64) -> i64:
        return i64(self._out[self._start + index])

    def put(self, index: i64, value: i64 = 1) -> None:
        self._out[self._start + index] = u8(value)

    def put_set(self, first: i64, bits: i64, value: i64 = 1) -> None:
        out, byte = self._out, u8(value)
        first += self._start
        while bits:
            out[first + lowest(bits)] = byte
            bits &= bits - 1

    def put_sets(self, first: i64, second: i64, bits: i64, one: i64, other: i64) -> None:
        """Mark one set in two planes, in a single pass."""
        out, first_byte, second_byte = self._out, u8(one), u8(other)
        first += self._start
        second += self._start
        while bits:
            member = lowest(bits)
            out[first + member] = first_byte
            out[second + member] = second_byte
            bits &= bits - 1

    def put_tally(self, first: i64, counts: i64, stride: i64 = 1) -> None:
        out = self._out
        first += self._start
        while counts:
            out[first] = u8(tally.number(counts, 0))
            counts = tally.without_first(counts)
            first += stride

    def add(self, index: i64, more: i64) -> None:
        # mypyc compiles `+=` on an item as a slow Python call.
        self.put(index, self.get(index) + more)

    def count_each(self, first: i64, items: bytes) -> None:
        out = self._out
        first += self._start
        for index in range(i64(len(items))):
            at: i64 = first + items[index]
            before = out[at]
            out[at] = before + 1
