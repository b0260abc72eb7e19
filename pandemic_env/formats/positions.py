"""What the positions of both games share: their files, version, errors and lists of names."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from pydantic import ValidationError

from pandemic_env.errors import FileFormatError, PositionError
from pandemic_env.formats.files import FilePath, check_version, read_json, read_yaml
from pandemic_env.formats.messages import belongs_to, explain
from pandemic_env.formats.schemas import Model
from pandemic_env.formats.spelling import nearest, normalise

VERSION = 1
# Keys that only one game has, in a position or in its players.
_OWN_KEYS = {"board": {"cubes", "city", "hand"}, "dice": {"regions", "dice", "region"}}

Position = TypeVar("Position", bound=Model)
# What a user may give wherever a position goes: its keys, or the path of a JSON or YAML file.
PositionSource: TypeAlias = Mapping[str, Any] | str | os.PathLike[str]


def read_position(source: PositionSource | None) -> Mapping[str, Any] | None:
    """Turn a path into the position that its file holds. Anything else is returned as it is.

    Call this before a position is stored or sent to a worker, since a file may change or move.
    """
    return _read_file(source) if isinstance(source, str | os.PathLike) else source


def _read_file(path: FilePath) -> dict[str, Any]:
    try:
        data = read_json(path) if Path(path).suffix.lower() == ".json" else read_yaml(path)
    except FileFormatError as error:
        raise PositionError(f"bad position: {error}") from None
    require(
        isinstance(data, dict),
        f"{path} must be a JSON or YAML file of keys and values, such as `players:`",
    )
    require(
        "moves" not in data,
        f"{path} is a saved game: open it with `pandemic-env play --resume` or Game.load",
    )
    check_version(data, VERSION, path, PositionError)
    return dict(data)


def parse_as(schema: type[Position], source: Any, phases: Sequence[str]) -> Position:
    """Check a position, or its file, against a game's schema.

    A wrong game, version or phase is reported first, since it would be the cause of any other
    fault.
    """
    data = read_position(source)
    heading = "bad position" if data is source else f"bad position in {source}"
    if isinstance(data, dict):
        _check_game(data, schema, heading)
        _check_header(data, phases)
    try:
        position = schema.model_validate(data)
    except ValidationError as error:
        raise PositionError(f"{heading}: {explain(error)}") from None
    _check_header(vars(position), phases)
    return position


def _check_game(data: dict[Any, Any], schema: type[Model], heading: str) -> None:
    players = data.get("players")
    parts = [data, *players] if isinstance(players, list) else [data]
    keys = {key for part in parts if isinstance(part, dict) for key in part}
    games = [game for game, own in _OWN_KEYS.items() if keys & own]
    if len(games) == 1 and not _OWN_KEYS[games[0]] & schema.model_fields.keys():
        key = min(keys & _OWN_KEYS[games[0]])
        raise PositionError(f"{heading}: the key {belongs_to(key, games[0])}")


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
    """Raise a `PositionError` with this fault unless the condition holds."""
    if not holds:
        raise PositionError(f"bad position: {fault}")


def each_once(names: Iterable[str], what: str) -> None:
    """Raise a `PositionError` if a name appears more than once."""
    for name, times in Counter(names).items():
        require(times == 1, f"the {what} {name!r} appears {times} times")


def unless_empty(**keys: Any) -> dict[str, Any]:
    """The keywords whose values aren't empty, zero or false."""
    return {key: value for key, value in keys.items() if value}


def listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"
