"""Every random outcome of a game: seeded, keyed by purpose, and open to scripting."""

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
    """A bijection on 32 bits whose products fit a signed word."""
    x = ((x ^ (x >> 16)) * 0x21F0AAAD) & _LOW_32
    x = ((x ^ (x >> 15)) * 0x735A2D97) & _LOW_32
    return x ^ (x >> 15)


@final
@mypyc_attr(acyclic=True)
class Stream:
    """Random numbers fixed by the halves of a 64-bit seed and a label."""

    def __init__(self, low: i64, high: i64, label: i64) -> None:
        self._counter: i64 = _mix(low ^ _mix((high + _mix(label + 1)) & _LOW_32))
        self._key: i64 = _mix(high ^ _mix((self._counter + _GOLDEN) & _LOW_32))

    def below(self, limit: i64) -> i64:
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
    """The nth shuffle or roll for a purpose depends on the seed alone, whatever was played before.

    Shuffled items are listed from the bottom up, so the last one is drawn first.
    """

    def __init__(self) -> None:
        self.low: i64 = 0
        self.high: i64 = 0
        self._uses = _UNUSED  # never changed in place, so copies share it
        self.rolls: i64 = 0
        self.more_rolls: i64 = 0
        self.script: Script | None = None
        self.record: Script | None = None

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
        return self._settle(purpose, items)

    def shuffle_set(self, purpose: Purpose, chosen: i64) -> bytearray:
        """Order some of the items as a shuffle of all of them would.

        Two games on one seed then meet comparable reshuffles, though their piles differ.
        """
        items = zeros(len(purpose.items))
        kept: i64 = 0
        for item in self._stream(purpose).order(len(purpose.items)):
            items[kept] = item
            kept += chosen >> i64(item) & 1
        return self._settle(purpose, items[:kept])

    def roll(self, purpose: Purpose, faces: bytes) -> i64:
        """Roll a die whose faces are these items."""
        use = self._count_roll(purpose)
        face: i64 = faces[self._lot(purpose, use, len(faces))]
        if self.script is None and self.record is None:
            return face
        return self._follow(purpose, use, bytearray(faces + bytes([face])), 1)[-1]

    def draw(self, purpose: Purpose, heap: i64) -> i64:
        """Pick one of the things in a tally, each as likely as any other."""
        use = self._count_roll(purpose)
        item = tally.nth(heap, self._lot(purpose, use, tally.total(heap)))
        if self.script is None and self.record is None:
            return item
        return self._follow(purpose, use, bytearray([*tally.listed(heap), item]), 1)[-1]

    def _count_roll(self, purpose: Purpose) -> i64:
        """Rolls are many, so they are counted in two words. A game rolls for 8 purposes at most."""
        shift = (purpose.index & 3) * _ROLL_BITS
        word = self.more_rolls if purpose.index & 4 else self.rolls
        use = word >> shift & _MOST_ROLLS
        word += (((use + 1) & _MOST_ROLLS) - use) << shift
        if purpose.index & 4:
            self.more_rolls = word
        else:
            self.rolls = word
        return use

    def _lot(self, purpose: Purpose, use: i64, limit: i64) -> i64:
        label = _mix((purpose.index + 1) << _ROLL_BITS | use)
        return (
            _mix(self.high ^ _mix(self.low ^ _mix((self.high + label) & _LOW_32))) * limit
        ) >> 32

    def _stream(self, purpose: Purpose) -> Stream:
        use = i64(self._uses[purpose.index])
        return Stream(self.low, self.high, purpose.index * 256 + use + 256)

    def _settle(self, purpose: Purpose, items: bytearray) -> bytearray:
        use = i64(self._uses[purpose.index])
        self._uses = self._uses[:]
        self._uses[purpose.index] = u8((use + 1) & 255)
        return self._follow(purpose, use, items, 0)

    def _follow(self, purpose: Purpose, use: i64, items: bytearray, seen: i64) -> bytearray:
        """Follow the script, and record the top `seen` items, or with 0 all."""
        if self.script is not None and use < len(self.script.get(purpose.name, [])):
            items = _scripted(purpose, items, self.script[purpose.name][use])
        if self.record is not None:
            outcome = [purpose.items[item] for item in reversed(items[-seen:])]
            self.record.setdefault(purpose.name, []).append(outcome)
        return items


def _scripted(purpose: Purpose, items: bytearray, top_first: list[str]) -> bytearray:
    """Lift the named items to the top. The others keep their seeded order."""
    top = bytearray()
    for name in top_first:
        names = [purpose.items[item] for item in items]
        if name not in names:
            raise OptionError(f"chance: {name!r} is not among the items of this {purpose.name}")
        top.insert(0, items.pop(names.index(name)))
    return items + top
