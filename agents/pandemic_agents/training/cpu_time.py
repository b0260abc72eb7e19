"""The CPU time that a run uses, over all of its processes on this machine."""

from contextlib import suppress

import psutil  # type: ignore[import-untyped]


class CpuClock:
    """Counts the CPU seconds of this process and its descendants, on from `seconds_before`."""

    def __init__(self, seconds_before: float) -> None:
        self._offset = seconds_before - _seconds_used()
        self._last = seconds_before

    def read(self) -> float:
        # A process that has just ended may be missed until its parent has waited for it.
        self._last = max(self._last, self._offset + _seconds_used())
        return self._last


def _seconds_used() -> float:
    """A process's `children_` times are those of its descendants that have ended."""
    own, total = psutil.Process(), 0.0
    for process in (own, *own.children(recursive=True)):
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total
