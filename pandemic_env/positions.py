"""What the positions of both games share: their version, their errors, and lists of names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from pandemic_env.core import tally
from pandemic_env.core.bits import members, set_of
from pandemic_env.errors import PositionError, explain
from pandemic_env.files import check_version
from pandemic_env.models import Model
from pandemic_env.names import nearest, normalise

VERSION = 1
# Keys that only one game has, in a position or in its players.
_TELLTALES = {"board": {"cubes", "city", "hand"}, "dice": {"regions", "dice", "region"}}

Position = TypeVar("Position", bound=Model)


def parse_as(schema: type[Position], data: Any, phases: Sequence[str]) -> Position:
    """A wrong game, version or phase is named first, since it explains any other fault."""
    if isinstance(data, dict):
        _check_game(data, schema)
        _check_header(data, phases)
    try:
        position = schema.model_validate(data)
    except ValidationError as error:
        raise PositionError(f"bad position: {explain(error)}") from None
    _check_header(vars(position), phases)
    return position


def _check_game(data: dict[Any, Any], schema: type[Model]) -> None:
    players = data.get("players")
    parts = [data, *players] if isinstance(players, list) else [data]
    keys = {key for part in parts if isinstance(part, dict) for key in part}
    games = [game for game, telltales in _TELLTALES.items() if keys & telltales]
    if len(games) == 1 and not _TELLTALES[games[0]] & schema.model_fields.keys():
        key = min(keys & _TELLTALES[games[0]])
        raise PositionError(
            f"bad position: the key {key!r} belongs to the {games[0]} game, "
            f"which takes game={games[0]!r}"
        )


def _check_header(keys: dict[str, Any], phases: Sequence[str]) -> None:
    check_version(keys, VERSION, "the position", PositionError)
    phase = keys.get("phase")
    if phase is not None and normalise(str(phase)) not in phases:
        meant = nearest(normalise(str(phase)), phases, cutoff=0.8)
        advice = f"did you mean {meant!r}?" if meant else "use a save to keep a game at any prompt"
        raise PositionError(
            f"a game can start only in the phase {' or '.join(phases)}, "
            f"not in the phase {phase!r:.40}; {advice}"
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


def counts_in(heap: int, table: Sequence[str]) -> dict[str, int]:
    """The counts of a tally that aren't zero, by name."""
    return {table[kind]: tally.number(heap, kind) for kind in members(tally.kinds(heap))}


def listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"
