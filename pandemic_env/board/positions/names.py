"""Between the engine's sets and a position's lists of names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pandemic_env.board.data.world import COLOUR_NAMES, SPACE_NAMES
from pandemic_env.board.rules.pieces import Disease
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import has, members, set_of
from pandemic_env.errors import PositionError


def require(holds: object, fault: str) -> None:
    if not holds:
        raise PositionError(f"bad position: {fault}")


def each_once(names: Iterable[str], what: str) -> None:
    for name, times in Counter(names).items():
        require(times == 1, f"the {what} {name!r} appears {times} times")


def named_set(names: Iterable[str], table: Sequence[str]) -> int:
    """The set of those names that are in the table."""
    return set_of([table.index(name) for name in names if name in table])


def names_in(bits: int, table: Sequence[str]) -> list[str]:
    return [table[member] for member in members(bits)]


def unless_empty(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}


def disease_named(s: State, colour: str) -> Disease:
    require(COLOUR_NAMES.index(colour) < len(s.diseases), f"{colour} needs a challenge that has it")
    return s.diseases[COLOUR_NAMES.index(colour)]


def space_named(s: State, name: str) -> int:
    space = SPACE_NAMES.index(name)
    require(has(s.variant.map.spaces, space), f"{name} needs the hinterlands challenge")
    return space


def spaces_named(s: State, names: Iterable[str]) -> int:
    return set_of([space_named(s, name) for name in names])
