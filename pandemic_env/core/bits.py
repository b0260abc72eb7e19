"""Sets of small numbers (cities, cards, seats) held as the low 62 bits of a word.

Products are masked before use, so that compiled code, which wraps, agrees with interpreted code.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

_DE_BRUIJN: Final = 0x03F79D71B4CB0A89
_ZEROS: Final = bytes(256)


def _bit_numbers() -> vec[i64]:
    table = vec[i64]([0] * 64)
    for number in range(64):
        table[((_DE_BRUIJN << number) >> 58) & 63] = number
    return table


_BIT_NUMBER: Final = _bit_numbers()


def bit(member: i64) -> i64:
    return 1 << member


def has(bits: i64, member: i64) -> bool:
    return (bits >> member) & 1 != 0


def lowest(bits: i64) -> i64:
    """The least member of a set that isn't empty. `bits &= bits - 1` then drops it."""
    return _BIT_NUMBER[(((bits & -bits) * _DE_BRUIJN) >> 58) & 63]


def count(bits: i64) -> i64:
    bits -= (bits >> 1) & 0x1555555555555555
    bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F
    return ((bits * 0x0101010101010101) >> 56) & 127


def nth(bits: i64, index: i64) -> i64:
    for _each in range(index):
        bits &= bits - 1
    return lowest(bits)


def zeros(size: i64) -> bytearray:
    """Up to 256 of them, several times more quickly than `bytearray(size)` when compiled."""
    return bytearray(_ZEROS[:size])


def members(bits: i64) -> bytearray:
    """The members in rising order. It allocates: hot loops use `lowest`."""
    size = count(bits)
    found = zeros(size)
    for index in range(size):
        found[index] = lowest(bits)
        bits &= bits - 1
    return found


def set_of(numbers: list[int]) -> i64:
    bits: i64 = 0
    for number in numbers:
        bits |= bit(number)
    return bits
