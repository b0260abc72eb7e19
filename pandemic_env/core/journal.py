"""The log of a game in words. Ordinary play writes none: a game is played again to fill one."""

from typing import final

from mypy_extensions import i64

from pandemic_env.core.bits import has
from pandemic_env.core.seats import EVERYONE


@final
class Entry:
    """One line of the log: a seat's move, or a happening, which is something that the rules did.

    Each piece of its text has an audience, the bit set of the seats that may read it.
    """

    def __init__(self, agent: str, template: str) -> None:
        self.agent = agent  # who moved; empty for a happening
        self.template = template  # a happening's text with its placeholders; empty for a move
        self.words: list[tuple[str, int]] = []
        self.chosen = False  # whether the mover had a choice, so that a replay must hold the move

    def told_to(self, viewer: i64) -> str:
        """The part of the text that this seat may read."""
        return " ".join([word for word, audience in self.words if has(audience, viewer)])


@final
class Journal:
    """The entries of a game's log, with the secrets of every seat."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._move = Entry("", "")

    def happening(self, template: str, text: str, audience: i64 = EVERYONE) -> None:
        entry = Entry("", template)
        entry.words.append((text, audience))
        self.entries.append(entry)

    def has_news(self) -> bool:
        """Whether something has happened since the last move began."""
        return len(self.entries) > 0 and self.entries[-1] is not self._move

    def answering(self, agent: str, continues: bool, chosen: bool) -> None:
        """Begin a new entry for a move, unless this answer is a further pick of the last move."""
        if continues and agent == self._move.agent and (self._move.chosen or not chosen):
            return
        self._move = Entry(agent, "")
        self._move.chosen = chosen
        self.entries.append(self._move)

    def extend_move(self, words: str, audience: i64) -> None:
        self._move.words.append((words, audience))

    def lines(self, viewer: i64) -> list[str]:
        """The log as one seat may read it."""
        told = [(entry.agent, entry.told_to(viewer)) for entry in self.entries]
        return [f"{agent}: {text}" if agent else text for agent, text in told if text]
