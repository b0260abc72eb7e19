"""Keeping a game's log up to date as it goes on, so that each decision is put into words once."""

from collections.abc import Iterable

from pandemic_env.core.journal import Journal
from pandemic_env.core.machine import Machine
from pandemic_env.core.offers import Offers
from pandemic_env.core.state import BaseState

DECLINING = ("pass", "wait")


class Narrator:
    """Repeats a game's decisions on a second state, which keeps a journal.

    It holds every secret, as a `Game` does, so a policy must not be given it.
    """

    def __init__(
        self, machine: Machine, state: BaseState, offers: Offers, journal: Journal
    ) -> None:
        self._machine = machine
        self._state = state
        self._offers = offers
        self._entries = journal.entries
        self._declined: set[int] = set()  # the entries in which a seat declined a window
        self._last_move: dict[str, int] = {}
        self.decisions = 0

    @property
    def mark(self) -> int:
        """The index that the journal's next entry will have, to be given to `since` later."""
        return len(self._entries)

    def follow(self, actions: Iterable[int]) -> None:
        """Apply the ids that the game has taken since the last call."""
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
        """The seat's log from its own last move on, even if it has yet to finish that move."""
        return self.since(self._last_move.get(self._state.seating.agents[seat], 0), seat)
