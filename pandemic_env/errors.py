"""The errors that a user's input can cause."""

from pydantic import ValidationError


class PandemicError(ValueError):
    """Input that can't be used. The message names the cause, and nothing was changed."""


class OptionError(PandemicError):
    """A bad preset, option, seed, agent name or chance script."""


class PositionError(PandemicError):
    """A position that is malformed or breaks the rules."""


class IllegalMoveError(PandemicError):
    """An action id or a move in words that the prompt doesn't allow."""


class FileFormatError(PandemicError):
    """A file that is missing, damaged or of a newer format."""


def explain(error: ValidationError) -> str:
    """Say on one line where each fault is and what is wrong there."""
    faults = []
    for fault in error.errors():
        where = ".".join(str(part) for part in fault["loc"])
        what = fault["msg"].removeprefix("Value error, ")
        if fault["type"] not in ("value_error", "missing"):
            what += f", not {fault['input']!r:.60}"
        faults.append(f"{where}: {what}" if where else what)
    return "; ".join(faults)
