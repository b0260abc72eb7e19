"""Tallies: counts of several kinds of thing, such as dice by colour, packed into one integer.

The kinds are numbered from 0 to 11, and each count must stay below 32. The empty tally is 0. Add
tallies with `+`, and take a part away with `-`.

Example:
    >>> from pandemic_env.search import tally
    >>> dice = tally.of(0, 2) + tally.of(3)
    >>> tally.number(dice, 0), tally.total(dice), tally.listed(dice)
    (2, 3, [0, 0, 3])
"""

from typing import Final

from mypy_extensions import i64

from pandemic_env.core.bits import lowest

_WIDTH: Final = 5
_MOST: Final = 31


def of(kind: i64, number: i64 = 1) -> i64:
    """The tally that holds `number` things of one kind."""
    return number << (_WIDTH * kind)


def number(tally: i64, kind: i64) -> i64:
    """How many things of one kind a tally holds."""
    return (tally >> (_WIDTH * kind)) & _MOST


def total(tally: i64) -> i64:
    """How many things a tally holds, of all kinds together."""
    things: i64 = 0
    while tally:
        things += tally & _MOST
        tally >>= _WIDTH
    return things


def kinds(tally: i64) -> i64:
    """The bit set of the kinds whose count isn't zero."""
    present: i64 = 0
    kind: i64 = 1
    while tally:
        if tally & _MOST:
            present |= kind
        tally >>= _WIDTH
        kind <<= 1
    return present


def listed(tally: i64) -> list[int]:
    """The kind of each thing in a tally, in ascending order and with repeats."""
    things: list[int] = []
    kind = 0
    while tally:
        things += [kind] * (tally & _MOST)
        tally >>= _WIDTH
        kind += 1
    return things


def from_list(things: list[int]) -> i64:
    """The tally of a list of kinds, which may repeat. It is the inverse of `listed`."""
    tally: i64 = 0
    for kind in things:
        tally += of(kind)
    return tally


def one_of_each(present: i64) -> i64:
    """The tally with one thing of each kind in a bit set."""
    tally: i64 = 0
    while present:
        tally += of(lowest(present))
        present &= present - 1
    return tally


def nth(tally: i64, index: i64) -> i64:
    """The kind at this index of `listed(tally)`. The index must be below the total."""
    kind: i64 = 0
    while index >= tally & _MOST:
        index -= tally & _MOST
        tally >>= _WIDTH
        kind += 1
    return kind


def without_first(tally: i64) -> i64:
    """The counts from kind 1 on, renumbered from 0."""
    return tally >> _WIDTH
