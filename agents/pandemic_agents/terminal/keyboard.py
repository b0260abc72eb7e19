"""Reading lines, with editing, history and completion where the terminal has them."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext
from importlib import import_module
from io import TextIOWrapper
from typing import Any

from pandemic_agents.terminal.interrupts import Interrupts


class Keyboard:
    """Reads the lines that people type."""

    def __init__(self) -> None:
        if isinstance(sys.stdin, TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        self.interrupts = Interrupts()
        self._words: list[str] = []
        self._readline = _line_editor() if sys.stdin.isatty() else None
        if self._readline:
            self._readline.set_completer(self._complete)
            libedit = "libedit" in (self._readline.__doc__ or "")
            self._readline.parse_and_bind("bind ^I rl_complete" if libedit else "tab: complete")

    def read(self, prompt: str, words: Iterable[str] = ()) -> str:
        """The next line, in which Tab completes any of `words`.

        Raises `EOFError` when the input ends, and `KeyboardInterrupt` on Ctrl-C.
        """
        self._words = sorted(set(words))
        checks = self.interrupts.checked_often() if self._readline else nullcontext()
        with checks, self.interrupts.allowed():
            line = input(prompt)
        if not sys.stdin.isatty():
            print(line)  # A terminal would have shown it.
        return line.strip()

    def forget(self) -> None:
        """Clear the history, in which the next person could see the last one's moves."""
        if self._readline:
            self._readline.clear_history()

    def _complete(self, start: str, index: int) -> str | None:
        matches = [f"{word} " for word in self._words if word.startswith(start.lower())]
        return matches[index] if index < len(matches) else None


def _line_editor() -> Any:
    try:
        return import_module("readline")
    except ImportError:
        return None
