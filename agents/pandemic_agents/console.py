"""The terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Final

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

# Names come from users, so nothing printed is read as markup.
OUT: Final = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
ERR: Final = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


@contextmanager
def progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each number of newly played games."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    quiet = not ERR.is_terminal
    with Progress(
        *columns, console=ERR, transient=True, disable=quiet, speed_estimate_period=600
    ) as bar:
        yield partial(bar.advance, bar.add_task("Evaluating", total=games))
