"""The errors that a user's input can cause, and that of a batch's worker."""


class PandemicError(ValueError):
    """The base of every error that a user's input causes.

    The message names the cause. The call that raises it has changed nothing.
    """


class OptionError(PandemicError):
    """A bad preset, option, seed, agent name or chance script."""


class PositionError(PandemicError):
    """A position that is malformed or breaks the rules."""


class IllegalMoveError(PandemicError):
    """An action id, or a move in words, that is not legal at the current prompt."""


class FileFormatError(PandemicError):
    """A file that is missing, damaged, or in a newer format than this release reads."""


class WorkerError(RuntimeError):
    """A worker of a `Batch` died, or the batch was interrupted while it waited for its workers.

    The games in play are lost. `reset()` starts new workers, and deals new games.
    """
