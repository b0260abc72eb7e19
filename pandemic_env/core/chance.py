"""Every shuffle and roll of a game. Each use of chance has its own stream, and can be scripted."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr, u8

from pandemic_env.core import tally
from pandemic_env.core.bits import zeros
from pandemic_env.errors import OptionError

_LOW_32: Final = 0xFFFFFFFF
_GOLDEN: Final = 0x9E3779B9
MAX_PURPOSES: Final = 24
_UNUSED: Final = vec[u8]([0] * MAX_PURPOSES)
_ROLL_BITS: Final = 15
_MOST_ROLLS: Final = (1 << _ROLL_BITS) - 1

# For each purpose, its outcomes in turn. An outcome names the items from the top down.
Script = dict[str, list[list[str]]]


def _mix(x: i64) -> i64:
    """Hash 32 bits to 32 bits, one to one. Its products fit in a signed 64-bit integer."""
    x = ((x ^ (x >> 16)) * 0x21F0AAAD) & _LOW_32
    x = ((x ^ (x >> 15)) * 0x735A2D97) & _LOW_32
    return x ^ (x >> 15)


@final
@mypyc_attr(acyclic=True)
class Stream:
    """A random number generator, seeded by the two halves of a 64-bit seed and by a label."""

    def __init__(self, low: i64, high: i64, label: i64) -> None:
        self._counter: i64 = _mix(low ^ _mix((high + _mix(label + 1)) & _LOW_32))
        self._key: i64 = _mix(high ^ _mix((self._counter + _GOLDEN) & _LOW_32))

    def below(self, limit: i64) -> i64:
        """A random whole number from 0 to `limit - 1`."""
        self._counter = (self._counter + _GOLDEN) & _LOW_32
        return (_mix(_mix(self._counter) ^ self._key) * limit) >> 32

    def order(self, size: i64) -> vec[u8]:
        """The numbers below `size`, shuffled."""
        order = vec[u8]([0] * size)
        for last in range(i64(1), size):
            other = self.below(last + 1)
            order[last] = order[other]
            order[other] = u8(last)
        return order

    def shuffle(self, items: bytearray) -> None:
        before = items[:]
        order = self.order(len(items))
        for place in range(len(order)):
            items[place] = before[order[place]]


def stream(seed: int, label: i64 = 0) -> Stream:
    return Stream(seed & _LOW_32, (seed >> 32) & _LOW_32, label)


@final
class Purpose:
    """One use of chance, with the names of the items that it shuffles."""

    def __init__(self, index: i64, name: str, items: list[str], single: bool = False) -> None:
        self.index = index
        self.name = name
        self.items = items
        self.single = single  # whether it rolls or draws one item at a time, and doesn't shuffle


@final
@mypyc_attr(acyclic=True)
class Chance:
    """The randomness of one game.

    The random numbers of the nth shuffle or roll for a purpose depend only on the seed, and not on
    what was played before. Shuffled items are listed from the bottom up, so the last is drawn
    first.
    """

    def __init__(self) -> None:
        self.low: i64 = 0
        self.high: i64 = 0
        self._uses = _UNUSED  # never changed in place, so copies share it
        self.rolls: i64 = 0
        self.more_rolls: i64 = 0
        self.script: Script | None = None  # outcomes to use in place of the seed's
        self.record: Script | None = None  # if set, each outcome is added to it

    @property
    def uses(self) -> bytes:
        """How many shuffles each purpose has had, in the form that is stored."""
        return bytes(list(self._uses))

    @uses.setter
    def uses(self, counts: bytes) -> None:
        self._uses = vec[u8]([u8(number) for number in counts])

    def seed(self, seed: int) -> None:
        self.low = seed & _LOW_32
        self.high = (seed >> 32) & _LOW_32

    def load(self, other: "Chance") -> None:
        self.low = other.low
        self.high = other.high
        self._uses = other._uses
        self.rolls = other.rolls
        self.more_rolls = other.more_rolls
        self.script = other.script

    def shuffle(self, purpose: Purpose, items: bytearray) -> bytearray:
        self._stream(purpose).shuffle(items)
        return self._finish_shuffle(purpose, items)

    def shuffle_set(self, purpose: Purpose, chosen: i64) -> bytearray:
        """Shuffle the items in a bit set, by shuffling all the items and keeping only those.

        Two games with one seed then put the cards that their piles share in the same order.
        """
        items = zeros(len(purpose.items))
        kept: i64 = 0
        for item in self._stream(purpose).order(len(purpose.items)):
            items[kept] = item
            kept += chosen >> i64(item) & 1
        return self._finish_shuffle(purpose, items[:kept])

    def roll(self, purpose: Purpose, faces: bytes) -> i64:
        """Roll a die whose faces are these items."""
        use = self._count_roll(purpose)
        face: i64 = faces[self._random_below(purpose, use, len(faces))]
        if self.script is None and self.record is None:
            return face
        return self._script_and_record(purpose, use, bytearray(faces + bytes([face])), 1)[-1]

    def draw(self, purpose: Purpose, counts: i64) -> i64:
        """Pick one of the things in a tally, each as likely as any other."""
        use = self._count_roll(purpose)
        item = tally.nth(counts, self._random_below(purpose, use, tally.total(counts)))
        if self.script is None and self.record is None:
            return item
        return self._script_and_record(purpose, use, bytearray([*tally.listed(counts), item]), 1)[
            -1
        ]

    def _count_roll(self, purpose: Purpose) -> i64:
        """Count a roll, and return how many came before it for this purpose.

        The counts are packed into two integers, which limits a game to 8 purposes that roll.
        """
        shift = (purpose.index & 3) * _ROLL_BITS
        word = self.more_rolls if purpose.index & 4 else self.rolls
        use = word >> shift & _MOST_ROLLS
        word += (((use + 1) & _MOST_ROLLS) - use) << shift
        if purpose.index & 4:
            self.more_rolls = word
        else:
            self.rolls = word
        return use

    def _random_below(self, purpose: Purpose, use: i64, limit: i64) -> i64:
        label = _mix((purpose.index + 1) << _ROLL_BITS | use)
        return (
            _mix(self.high ^ _mix(self.low ^ _mix((self.high + label) & _LOW_32))) * limit
        ) >> 32

    def _stream(self, purpose: Purpose) -> Stream:
        use = i64(self._uses[purpose.index])
        return Stream(self.low, self.high, purpose.index * 256 + use + 256)

    def _finish_shuffle(self, purpose: Purpose, items: bytearray) -> bytearray:
        use = i64(self._uses[purpose.index])
        self._uses = self._uses[:]
        self._uses[purpose.index] = u8((use + 1) & 255)
        return self._script_and_record(purpose, use, items, 0)

    def _script_and_record(
        self, purpose: Purpose, use: i64, items: bytearray, seen: i64
    ) -> bytearray:
        """Apply any scripted outcome, and record the top `seen` items, or all if `seen` is 0."""
        if self.script is not None and use < len(self.script.get(purpose.name, [])):
            items = _scripted(purpose, items, self.script[purpose.name][use])
        if self.record is not None:
            outcome = [purpose.items[item] for item in reversed(items[-seen:])]
            self.record.setdefault(purpose.name, []).append(outcome)
        return items


def _scripted(purpose: Purpose, items: bytearray, top_first: list[str]) -> bytearray:
    """Move the named items to the top. The others keep the order that the seed gave them."""
    top = bytearray()
    for name in top_first:
        names = [purpose.items[item] for item in items]
        if name not in names:
            raise OptionError(f"chance: {name!r} is not among the items of this {purpose.name}")
        top.insert(0, items.pop(names.index(name)))
    return items + top
