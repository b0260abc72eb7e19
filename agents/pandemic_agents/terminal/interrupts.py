"""Handling Ctrl-C so that it is never lost, and never cuts a move, a save or output short."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

_SECONDS_BETWEEN_CHECKS: Final = 0.1


class Interrupts:
    """Holds a Ctrl-C back until the game is waiting for a person or an agent."""

    def __init__(self) -> None:
        self._pressed = False
        self._waiting = False

    @contextmanager
    def held(self) -> Iterator[None]:
        """In this block, Ctrl-C raises `KeyboardInterrupt` only within `allowed`."""
        before = signal.getsignal(signal.SIGINT)
        if before is not signal.SIG_IGN:  # A shell's background job is meant to ignore it.
            signal.signal(signal.SIGINT, self._press)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)

    @contextmanager
    def allowed(self) -> Iterator[None]:
        """In this block, Ctrl-C raises `KeyboardInterrupt`, at once if one was held back."""
        try:
            self._waiting = True
            self._check()
            yield
        except Exception:
            # An agent may wrap the interrupt in an error of its own. So does `input()`, in a
            # `SystemError`, when it has a second signal to handle.
            self._check()
            raise
        finally:
            self._waiting = False

    @contextmanager
    def checked_often(self) -> Iterator[None]:
        """Wake `input()` now and then, so that it notices a Ctrl-C that it would have missed.

        Python handles a signal that comes after it has shown the prompt, but before it has begun
        to wait for a key, only once the wait has ended. The timer's own signal ends that wait.
        """
        before = signal.signal(signal.SIGALRM, self._check)
        signal.setitimer(signal.ITIMER_REAL, _SECONDS_BETWEEN_CHECKS, _SECONDS_BETWEEN_CHECKS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)

    def _press(self, *_: object) -> None:
        self._pressed = True
        self._check()

    def _check(self, *_: object) -> None:
        if self._pressed and self._waiting:
            raise KeyboardInterrupt
