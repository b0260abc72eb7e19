"""What the positions of both games share: their version, their errors, and lists of names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from pandemic_env.core.bits import members, set_of
from pandemic_env.errors import PositionError, explain
from pandemic_env.names import Model, normalise

VERSION = 1

Position = TypeVar("Position", bound=Model)


def parse_as(schema: type[Position], data: Any, phases: Sequence[str]) -> Position:
    """A wrong version or phase is named first, since it explains any other fault."""
    if isinstance(data, dict):
        _check_header(data, phases)
    try:
        position = schema.model_validate(data)
    except ValidationError as error:
        raise PositionError(f"bad position: {explain(error)}") from None
    _check_header(vars(position), phases)
    return position


def _check_header(keys: dict[str, Any], phases: Sequence[str]) -> None:
    version, phase = keys.get("version", VERSION), keys.get("phase")
    if version != VERSION:
        raise PositionError(f"the position has version {version!r:.20}; this one reads {VERSION}")
    if phase is not None and normalise(str(phase)) not in phases:
        raise PositionError(
            f"a game can start only at an action prompt, not in the phase {phase!r:.40}; "
            "use a save to keep a game at any prompt"
        )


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
