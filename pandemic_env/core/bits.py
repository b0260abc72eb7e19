"""Bit sets: sets of numbers from 0 to 61, such as cities, cards or seats, held in one integer.

Compiled integers wrap at 64 bits and interpreted ones don't, so each product here is masked before
use. That makes both give the same results.
"""

from collections.abc import Iterable
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

_DE_BRUIJN: Final = 0x03F79D71B4CB0A89
_ZEROS: Final = bytes(256)


def _bit_numbers() -> vec[i64]:
    numbers = vec[i64]([0] * 64)
    for number in range(64):
        numbers[((_DE_BRUIJN << number) >> 58) & 63] = number
    return numbers


_BIT_NUMBER: Final = _bit_numbers()


def bit(member: i64) -> i64:
    """The bit set with just one member. Combine sets with `|`, `&` and `& ~`.

    Args:
        member: A number from 0 to 61, such as a city's.

    Returns:
        The integer `1 << member`.

    Example:
        >>> from pandemic_env.search import bit, members
        >>> list(members(bit(2) | bit(5)))
        [2, 5]
    """
    return 1 << member


def has(bits: i64, member: i64) -> bool:
    """Whether a bit set holds a member.

    Args:
        bits: A bit set, such as a hand's City cards.
        member: A number from 0 to 61.

    Returns:
        True if that bit is set.

    Example:
        >>> from pandemic_env.search import has, set_of
        >>> has(set_of([2, 5]), 5), has(set_of([2, 5]), 3)
        (True, False)
    """
    return (bits >> member) & 1 != 0


def lowest(bits: i64) -> i64:
    """The smallest member of a bit set. `bits &= bits - 1` then removes that member.

    Args:
        bits: A bit set that is not empty.

    Returns:
        The member's number.

    Example:
        >>> from pandemic_env.search import lowest, set_of
        >>> lowest(set_of([5, 2]))
        2
    """
    return _BIT_NUMBER[(((bits & -bits) * _DE_BRUIJN) >> 58) & 63]


def count(bits: i64) -> i64:
    """The size of a bit set.

    Args:
        bits: A bit set.

    Returns:
        The number of its members.

    Example:
        >>> from pandemic_env.search import count, set_of
        >>> count(set_of([2, 5]))
        2
    """
    bits -= (bits >> 1) & 0x1555555555555555
    bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F
    return ((bits * 0x0101010101010101) >> 56) & 127


def nth(bits: i64, index: i64) -> i64:
    """The member at this index of `members(bits)`."""
    for _each in range(index):
        bits &= bits - 1
    return lowest(bits)


def zeros(size: i64) -> bytearray:
    """A bytearray of up to 256 zeros. Compiled, it is several times faster than `bytearray(n)`."""
    return bytearray(_ZEROS[:size])


def members(bits: i64) -> bytearray:
    """The members of a bit set, to loop over.

    This makes a new object on each call. In compiled inner loops, `lowest` is faster.

    Args:
        bits: A bit set.

    Returns:
        The members in ascending order, as a bytearray, which reads like a list of ints.

    Example:
        >>> from pandemic_env.search import members
        >>> list(members(0b100100))
        [2, 5]
    """
    size = count(bits)
    found = zeros(size)
    for index in range(size):
        found[index] = lowest(bits)
        bits &= bits - 1
    return found


def set_of(numbers: Iterable[int]) -> i64:
    """The bit set of some numbers.

    Args:
        numbers: Numbers from 0 to 61. Repeats count once.

    Returns:
        The integer that has those bits set.

    Example:
        >>> from pandemic_env.search import set_of
        >>> bin(set_of([2, 5]))
        '0b100100'
    """
    bits: i64 = 0
    for number in numbers:
        bits |= bit(number)
    return bits
