"""Runs the frames on a game's stack from one decision to the next."""

import operator
from typing import Any, Final

from mypy_extensions import i64

from pandemic_env.core.frames import BaseKind
from pandemic_env.core.offers import Offers
from pandemic_env.core.seats import EVERYONE
from pandemic_env.core.state import BaseState
from pandemic_env.errors import IllegalMoveError

_NOBODY_HEARS: Final = 0


def names_of_ids(ids: int, blocks: list[tuple[int, str, list[str]]]) -> list[str]:
    """The name of every id, which is empty for an unused one.

    Each block is given as its first id, a prefix such as `drive `, and the things that it names.
    """
    names = [""] * ids
    for first, verb, things in blocks:
        for index, thing in enumerate(things):
            if thing:
                names[first + index] = verb + thing
    return names


def whole_number(action: Any) -> int:
    if isinstance(action, bool):
        raise IllegalMoveError(f"an action is a whole number, not {action}")
    try:
        return action if isinstance(action, int) else operator.index(action)
    except TypeError:
        raise IllegalMoveError(f"an action is a whole number, not {action!r:.60}") from None


class Machine:
    """Advances a state by running the frame on top of its stack.

    Each game's subclass calls the methods of that frame's kind, and gives the words of its ids.
    """

    def __init__(self, blocks: dict[str, range], needs: dict[str, str], prompts: list[str]) -> None:
        self.blocks = blocks
        self.actions: i64 = max([ids.stop for ids in blocks.values()])
        self.needs = needs  # for error messages: what a move requires, by its first word
        self.prompts = prompts  # the name of each kind of frame

    def run(self, state: BaseState) -> None:
        """Run until a seat is asked something, even if it has no choice, or the game ends."""
        raise NotImplementedError

    def offer(self, state: BaseState, out: Offers) -> None:
        """Add the legal ids of the top frame's prompt to `out`."""
        raise NotImplementedError

    def take(self, state: BaseState, action: i64) -> None:
        """Pass a legal id to the top frame, without writing it in the journal."""
        raise NotImplementedError

    def kind(self, state: BaseState) -> BaseKind:
        """The kind of the top frame."""
        raise NotImplementedError

    def spell(self, state: BaseState, chooser: i64, action: i64) -> str:
        """The words of an id if this seat chooses it now. They are empty for an unused id."""
        raise NotImplementedError

    def spellings(self, words: str) -> list[str]:
        """The ways in which an id's words may be typed."""
        return [words]

    def audience(self, state: BaseState, action: i64) -> i64:
        """The bit set of the seats that learn of this answer."""
        return EVERYONE

    def with_lead(self, s: BaseState, chooser: i64, action: i64, name: str) -> str:
        """An id's name, after any word that the prompt puts first, such as `discard`."""
        if name and s.stack and s.stack[-1].seat == chooser:
            return f"{self.kind(s).lead(action)} {name}".strip()
        return name

    def prompt(self, s: BaseState) -> str:
        return self.prompts[s.stack[-1].kind]

    def checked_id(self, action: Any) -> i64:
        number = whole_number(action)
        if not 0 <= number < int(self.actions):
            raise IllegalMoveError(f"action {number} is outside 0 to {self.actions - 1}")
        return number

    def list_offers(self, s: BaseState, out: Offers) -> None:
        """Replace the content of `out` with the legal ids of the current prompt."""
        out.clear()
        if not s.ending:
            self.offer(s, out)

    def run_to_prompt(self, s: BaseState, out: Offers) -> None:
        self.run(s)
        self.list_offers(s, out)

    def answer(self, s: BaseState, action: i64, chosen: bool) -> None:
        """Give a legal answer to the current prompt. `chosen` is False for an automatic answer."""
        journal = s.journal
        if journal is not None:
            kind, seat = self.kind(s), s.stack[-1].seat
            resumes = kind.may_pause and journal.has_news()
            journal.answering(s.seating.agents[seat], kind.continues and not resumes, chosen)
            audience = _NOBODY_HEARS if kind.quiet and not chosen else self.audience(s, action)
            journal.extend_move(self.spell(s, seat, action), audience)
        self.take(s, action)

    def skip_forced(self, s: BaseState, out: Offers) -> None:
        """Answer each prompt that has no real choice, until one has or the game ends."""
        while not s.ending and out.forced():
            if s.clock is not None:
                s.clock.forced_prompt(s)
            self.answer(s, out.at(0), False)
            self.run_to_prompt(s, out)

    def advance(self, s: BaseState, out: Offers) -> None:
        """Run to the next decision, and put its legal ids in `out`."""
        self.run_to_prompt(s, out)
        self.skip_forced(s, out)

    def step(self, s: BaseState, action: i64, out: Offers) -> None:
        """Apply a legal action, and run on to the next decision."""
        self.answer(s, action, True)
        self.advance(s, out)
