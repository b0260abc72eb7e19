"""Frames, which record what is under way in a game, and the base class of their kinds."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

NOBODY: Final = -1
NONE: Final = -1


@final
@mypyc_attr(acyclic=True)
class Frame:
    """Something under way: a step of the turn, a move with its picks so far, or a question.

    A frame holds only data. Its `kind` is the index of the object that holds its rules, and that
    object decides what the other fields mean.
    """

    def __init__(self, kind: i64, seat: i64) -> None:
        self.kind = kind
        self.seat = seat  # who answers its prompts
        self.step: i64 = 0
        self.pawn: i64 = NOBODY
        self.space: i64 = NONE
        self.colour: i64 = NONE
        self.cards: i64 = 0
        self.bonus: i64 = 0
        self.number: i64 = 0
        self.free = False  # whether it costs no action
        self.pending: i64 = NONE  # the answer that waits for a rival's consent

    def load(self, other: "Frame") -> None:
        """Make this a copy of `other`."""
        self.kind = other.kind
        self.seat = other.seat
        self.step = other.step
        self.pawn = other.pawn
        self.space = other.space
        self.colour = other.colour
        self.cards = other.cards
        self.bonus = other.bonus
        self.number = other.number
        self.free = other.free
        self.pending = other.pending


class BaseKind:
    """The rules of one kind of frame.

    Each game's kinds add the methods `run`, `offer` and `answer`, which take that game's state.
    """

    def __init__(self) -> None:
        self.continues = False  # whether its answers are further picks of the current move
        self.may_pause = False  # whether it reveals something, so a move in words may end here
        self.quiet = False  # whether the log leaves out an answer that was forced

    def lead(self, action: i64) -> str:
        """A word to put before the answer to make it read as a move, as in `discard paris`."""
        return ""
