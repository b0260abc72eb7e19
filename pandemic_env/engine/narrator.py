"""Telling a game as it goes on, so that each decision is put into words only once."""

from collections.abc import Iterable

from pandemic_env.core.journal import Journal
from pandemic_env.core.machine import Machine
from pandemic_env.core.offers import Offers
from pandemic_env.core.state import BaseState

DECLINING = ("pass", "wait")


class Narrator:
    """Follows a game on a second state, which keeps a journal. It is the referee's, like a game."""

    def __init__(
        self, machine: Machine, state: BaseState, offers: Offers, journal: Journal
    ) -> None:
        self._machine = machine
        self._state = state
        self._offers = offers
        self._entries = journal.entries
        self._declined: set[int] = set()  # the entries in which a window was passed over
        self._last_move: dict[str, int] = {}
        self.decisions = 0

    @property
    def mark(self) -> int:
        """The place in the story at which whatever happens next will be told."""
        return len(self._entries)

    def follow(self, actions: Iterable[int]) -> None:
        for action in actions:
            first = self.mark
            if self._declines_a_window(action):
                self._declined.add(first)
            self._machine.step(self._state, action, self._offers)
            if self.mark > first and self._entries[first].chosen:
                self._last_move[self._entries[first].agent] = first
            self.decisions += 1

    def _declines_a_window(self, action: int) -> bool:
        machine, s = self._machine, self._state
        in_window = machine.prompt(s) == "window"
        return in_window and machine.spell(s, s.stack[-1].seat, action) in DECLINING

    def since(self, mark: int, seat: int) -> tuple[str, ...]:
        """The seat's log from a mark on, without the windows in which nothing was played."""
        kept = [self._entries[at] for at in range(mark, self.mark) if at not in self._declined]
        told = [(entry.agent, entry.told_to(seat)) for entry in kept]
        return tuple(f"{agent}: {text}" if agent else text for agent, text in told if text)

    def news(self, seat: int) -> tuple[str, ...]:
        """The same from the seat's own last move on, which may be one that it has yet to finish."""
        return self.since(self._last_move.get(self._state.seating.agents[seat], 0), seat)
