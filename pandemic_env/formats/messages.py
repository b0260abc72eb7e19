"""Error messages in plain words, for what Pydantic rejects and for input to the wrong game."""

from collections.abc import Mapping
from typing import Any, Final

from pydantic import ValidationError

# What was expected, for each type of fault in Pydantic's documentation that our schemas can give.
_EXPECTED: Final = {
    **dict.fromkeys(("dict_type", "model_type", "dataclass_type"), "keys with values"),
    **dict.fromkeys(("list_type", "tuple_type", "set_type", "frozen_set_type"), "a list"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "true or false"),
    **dict.fromkeys(("string_type", "string_unicode"), "text"),
    "int_parsing_size": "a smaller whole number",
    "finite_number": "a finite number",
    "greater_than": "more than {gt}",
    "greater_than_equal": "at least {ge}",
    "less_than": "less than {lt}",
    "less_than_equal": "at most {le}",
    "string_too_short": "text whose length is at least {min_length}",
    "string_too_long": "text whose length is at most {max_length}",
    "string_pattern_mismatch": "text of the form {pattern}",
    "too_short": "at least {min_length} of them",
    "too_long": "at most {max_length} of them",
    "literal_error": "{expected}",
}
_FAULTS_SHOWN: Final = 5
# Parts of a fault's location that aren't the user's keys: Pydantic adds them for a mapping's key
# and for each type of a union.
_NOT_KEYS: Final = ("[key]", "str", "int", "float", "bool")


def explain(error: ValidationError) -> str:
    """Say on one line where each fault is, what is wrong there, and what to write instead."""
    faults: dict[str, str] = {}
    for fault in error.errors():
        where = ".".join(str(part) for part in fault["loc"] if part not in _NOT_KEYS)
        # A list whose only item is wrong is also reported as too short, which would mislead.
        if not any(f"{other}.".startswith(f"{where}.") for other in faults):
            faults[where] = _in_plain_words(fault)
    told = [f"{where}: {what}" if where else what for where, what in faults.items()]
    if len(told) > _FAULTS_SHOWN:
        told[_FAULTS_SHOWN:] = [f"and {len(told) - _FAULTS_SHOWN:,} more"]
    return "; ".join(told)


def as_written(value: object) -> str:
    """A wrong value for a message, cut short if it is long."""
    return "an empty value" if value is None else f"{value!r:.60}"


def _in_plain_words(fault: Mapping[str, Any]) -> str:
    kind, given, limits = fault["type"], fault["input"], fault.get("ctx", {})
    if kind == "value_error":
        return str(limits["error"])
    if kind == "missing":
        return "this is required, but it is missing"
    if kind in ("extra_forbidden", "unexpected_keyword_argument", "invalid_key"):
        return "there is no such key, so remove it"
    if kind not in _EXPECTED:
        return f"{as_written(given)} can't be used here"
    expected = _EXPECTED[kind].format(**limits)
    found = limits.get("actual_length") or as_written(given)
    return f"expected {expected}, not {found}{_advice(expected, given)}"


def _advice(expected: str, given: object) -> str:
    is_single = isinstance(given, str | int | float)
    if expected == "a list" and (is_single or given is None):
        return (
            f": put it in brackets, as in [{given!s:.60}]" if is_single else ": write [] for none"
        )
    if expected == "keys with values":
        return ": write them as {key: value}"
    return ": put it in quotes" if expected == "text" and is_single else ""


def belongs_to(name: str, game: str) -> str:
    """The message for something that only the other game has."""
    return (
        f"{name!r} belongs to the {game} game: choose that game with --game {game} in a command, "
        f"`game: {game}` in a config or a suite, or game={game!r} in Python"
    )
