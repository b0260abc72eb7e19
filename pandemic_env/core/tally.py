"""Counts of up to 12 kinds of thing, each below 32, held in one word. Tallies add with `+`."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.core.bits import lowest

_WIDTH: Final = 5
_MOST: Final = 31


def of(kind: i64, number: i64 = 1) -> i64:
    return number << (_WIDTH * kind)


def number(tally: i64, kind: i64) -> i64:
    return (tally >> (_WIDTH * kind)) & _MOST


def total(tally: i64) -> i64:
    things: i64 = 0
    while tally:
        things += tally & _MOST
        tally >>= _WIDTH
    return things


def kinds(tally: i64) -> i64:
    """The set of kinds whose count isn't zero."""
    present: i64 = 0
    kind: i64 = 1
    while tally:
        if tally & _MOST:
            present |= kind
        tally >>= _WIDTH
        kind <<= 1
    return present


def listed(tally: i64) -> list[int]:
    """Each thing's kind, in rising order."""
    things: list[int] = []
    kind = 0
    while tally:
        things += [kind] * (tally & _MOST)
        tally >>= _WIDTH
        kind += 1
    return things


def from_list(things: list[int]) -> i64:
    tally: i64 = 0
    for kind in things:
        tally += of(kind)
    return tally


def one_of_each(present: i64) -> i64:
    tally: i64 = 0
    while present:
        tally += of(lowest(present))
        present &= present - 1
    return tally


def nth(tally: i64, index: i64) -> i64:
    """The kind of the thing at this index of `listed`."""
    kind: i64 = 0
    while index >= tally & _MOST:
        index -= tally & _MOST
        tally >>= _WIDTH
        kind += 1
    return kind


def without_first(tally: i64) -> i64:
    """The counts from kind 1 on, renumbered from 0."""
    return tally >> _WIDTH
