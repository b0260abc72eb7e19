"""The errors that a user's input can cause."""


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
