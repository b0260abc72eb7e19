"""The story of a game in words. It is written only when a game is played again to be told."""

from typing import final

from mypy_extensions import i64

from pandemic_env.core.bits import has
from pandemic_env.core.seats import EVERYONE


@final
class Entry:
    """A move or a happening, as words that each have an audience."""

    def __init__(self, agent: str, template: str) -> None:
        self.agent = agent  # who moved; empty for a happening
        self.template = template  # a happening's text with its blanks; empty for a move
        self.words: list[tuple[str, int]] = []
        self.chosen = False  # whether the mover had a choice, so that a replay must hold the move

    def told_to(self, viewer: i64) -> str:
        return " ".join([word for word, audience in self.words if has(audience, viewer)])


@final
class Journal:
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
        """Begin a move, unless this answer is a further pick of the one that the agent began."""
        if continues and agent == self._move.agent and (self._move.chosen or not chosen):
            return
        self._move = Entry(agent, "")
        self._move.chosen = chosen
        self.entries.append(self._move)

    def extend_move(self, words: str, audience: i64) -> None:
        self._move.words.append((words, audience))

    def lines(self, viewer: i64) -> list[str]:
        told = [(entry.agent, entry.told_to(viewer)) for entry in self.entries]
        return [f"{agent}: {text}" if agent else text for agent, text in told if text]
