"""Sets and tallies as lists of names, the way that positions and texts give them."""

from collections.abc import Iterable, Sequence

from pandemic_env.core import tally
from pandemic_env.core.bits import members, set_of


def named_set(names: Iterable[str], known: Sequence[str]) -> int:
    """The set of those names that are among the known ones."""
    return set_of([known.index(name) for name in names if name in known])


def names_in(bits: int, known: Sequence[str]) -> list[str]:
    return [known[member] for member in members(bits)]


def counts_in(heap: int, known: Sequence[str]) -> dict[str, int]:
    """The counts of a tally that aren't zero, by name."""
    return {known[kind]: tally.number(heap, kind) for kind in members(tally.kinds(heap))}
