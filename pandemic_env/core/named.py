"""Converting bit sets and tallies to and from names, for positions and text."""

from collections.abc import Iterable, Sequence

from pandemic_env.core import tally
from pandemic_env.core.bits import members, set_of


def named_set(names: Iterable[str], known: Sequence[str]) -> int:
    """The bit set of the names' indices in `known`. A name that is not there is ignored."""
    return set_of([known.index(name) for name in names if name in known])


def names_in(bits: int, known: Sequence[str]) -> list[str]:
    """The names of a bit set's members."""
    return [known[member] for member in members(bits)]


def counts_in(counts: int, known: Sequence[str]) -> dict[str, int]:
    """The counts of a tally that aren't zero, by name."""
    return {known[kind]: tally.number(counts, kind) for kind in members(tally.kinds(counts))}
