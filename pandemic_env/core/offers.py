"""The set of action ids that a prompt allows."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from pandemic_env.core.bits import bit, count, has, lowest, nth
from pandemic_env.core.footprints import Footprints
from pandemic_env.core.writer import Writer

_WIDTH: Final = 60
_WORDS: Final = 8
_FULL: Final = (1 << _WIDTH) - 1
_EMPTY: Final = vec[i64]([0] * _WORDS)


@final
@mypyc_attr(acyclic=True)
class Offers:
    """The legal action ids at one prompt, as a bit set. Every id must be below 480.

    A whole bit set of cities or cards can be added in one step.
    """

    def __init__(self) -> None:
        self._words: Final = _EMPTY[:]
        # Set by a prompt whose answers all lead to the same outcome.
        self.indifferent = False

    def clear(self) -> None:
        words = self._words
        for word in range(i64(_WORDS)):
            words[word] = 0
        self.indifferent = False

    def load(self, other: "Offers") -> None:
        """Make this a copy of `other`."""
        for word in range(i64(_WORDS)):
            self._words[word] = other._words[word]
        self.indifferent = other.indifferent

    def add(self, action: i64) -> None:
        _include(self._words, action // _WIDTH, bit(action % _WIDTH))

    def add_set(self, first: i64, bits: i64) -> None:
        """Offer the id `first + member` for each member of a bit set."""
        word = first // _WIDTH
        shift = first % _WIDTH
        _include(self._words, word, (bits & (_FULL >> shift)) << shift)
        carried = bits >> (_WIDTH - shift)
        if carried:
            _include(self._words, word + 1, carried)

    def add_rotated(self, first: i64, bits: i64, start: i64, size: i64) -> None:
        """Offer `first + (member - start) % size` for each member of a bit set.

        This gives the ids of seats, which count from the seat that chooses.
        """
        self.add_set(first, (bits >> start | bits << (size - start)) & (bit(size) - 1))

    def allows(self, action: i64) -> bool:
        return 0 <= action < _WIDTH * _WORDS and has(self._words[action // _WIDTH], action % _WIDTH)

    def size(self) -> i64:
        total: i64 = 0
        for word in range(i64(_WORDS)):
            if self._words[word]:
                total += count(self._words[word])
        return total

    def forced(self) -> bool:
        """Whether there is nothing to decide: one id is legal, or all have the same outcome."""
        if self.indifferent:
            return True
        found = False
        for word in range(i64(_WORDS)):
            ids = self._words[word]
            if ids:
                if found or ids & (ids - 1):
                    return False
                found = True
        return found

    def at(self, index: i64) -> i64:
        """The id at this index of `ids()`."""
        for word in range(i64(_WORDS)):
            size = count(self._words[word])
            if index < size:
                return word * _WIDTH + nth(self._words[word], index)
            index -= size
        raise IndexError("no such offer")

    def ids(self) -> list[int]:
        """The legal ids, in ascending order."""
        found: list[int] = []
        for word in range(i64(_WORDS)):
            rest = self._words[word]
            while rest:
                found.append(word * _WIDTH + lowest(rest))
                rest &= rest - 1
        return found

    def add_to(self, footprints: Footprints) -> None:
        footprints.add(self)
        footprints.add_numbers(self._words)

    def write_mask(self, out: Writer) -> None:
        for word in range(i64(_WORDS)):
            out.put_set(word * _WIDTH, self._words[word])


def _include(words: vec[i64], word: i64, ids: i64) -> None:
    words[word] = words[word] | ids
