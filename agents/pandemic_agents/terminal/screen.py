"""Showing briefings and news in the terminal."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Final

from rich.console import Console
from rich.table import Table
from rich.text import Text

from pandemic_env.briefings.briefing import Briefing, explained

# Black is shown as grey, which shows on dark and light backgrounds alike.
_TEXT_COLOURS: Final = {
    "blue": "dodger_blue1",
    "yellow": "gold3",
    "black": "grey58",
    "red": "red1",
    "purple": "medium_orchid",
}
_URGENT_NEWS: Final = r"(?i)\bepidemic\b|breaks? out|is cured|is eradicated|is spotted|is sighted"
_LONG_LAYER: Final = re.compile(r"(\d+) of \[(?:\w+, ){14,}\w+\]")
_MANY_SUSPECTS: Final = re.compile(r"(suspected in|could be in) ((?:\w+, ){14,}\w+)")
_NEW_TURN: Final = re.compile(r"(\w+) begins a turn")
_WIPE_SCROLLBACK: Final = "\x1b[3J"
# Stands for a space at which no line may break. Rich would break at a real no-break space.
_NO_BREAK: Final = "\N{OPEN BOX}"


class Screen:
    """Prints text in the diseases' colours, wrapped to the terminal's width."""

    def __init__(self, colours: Mapping[str, str]) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._colours = colours

    def _coloured(self, line: str, style: str = "") -> Text:
        text = Text(line, style)
        for word in re.finditer(r"\w+", line):
            if colour := self._colours.get(word[0].lower()):
                text.stylize(_TEXT_COLOURS[colour], *word.span())
        return text

    def _print_wrapped(self, text: Text) -> None:
        """Indent every line but the first, so that only a new item starts at the margin."""
        if not self._console.is_terminal:
            self._console.print(text.plain.replace(_NO_BREAK, " "), soft_wrap=True)
            return
        for number, line in enumerate(text.wrap(self._console, max(self._console.width - 2, 10))):
            line.rstrip()
            line.plain = line.plain.replace(_NO_BREAK, " ")
            self._console.print(Text("  " * (number > 0)) + line, soft_wrap=True)

    def say(self, *lines: str, style: str = "") -> None:
        for line in "\n".join(lines).splitlines():
            self._print_wrapped(self._coloured(line, style))

    def verbatim(self, line: str) -> None:
        """Print a line without wrapping it, so that it can be copied."""
        self._console.print(line, soft_wrap=True)

    def waiting(self, text: str) -> AbstractContextManager[object]:
        """Show a note while the block runs, and remove it afterwards."""
        return self._console.status(text) if self._console.is_terminal else nullcontext()

    def gap(self) -> None:
        self._console.print()

    def rule(self, title: str) -> None:
        self._console.rule(Text(title, "bold"), align="left", style="dim")

    def wipe(self) -> None:
        self._console.clear()
        if self._console.is_terminal:
            self._console.file.write(_WIPE_SCROLLBACK)
            self._console.file.flush()

    def columns(self, rows: Iterable[tuple[str, str]]) -> None:
        grid = Table.grid(padding=(0, 2))
        for row in rows:
            grid.add_row(Text(row[0], "bold"), Text(row[1]))
        self._console.print(grid)

    def news(self, lines: Sequence[str]) -> None:
        for paragraph in by_turn(lines):
            text = self._coloured(paragraph)
            text.highlight_regex(r"^\w+'s turn:", "bold")
            text.highlight_regex(_URGENT_NEWS, "bold reverse")
            self._print_wrapped(text)

    def board(self, lines: Sequence[str], in_full: bool = False) -> None:
        for line in lines:
            shown = line if in_full else _shortened(line)
            self.say(re.sub(r" (?=\d+(?:,|$))", _NO_BREAK, shown))

    def choices(self, briefing: Briefing) -> None:
        self.say(briefing.question(), style="bold")
        for choices, sense in briefing.groups():
            text = self._coloured(
                "  ".join(str(choice).replace(" ", _NO_BREAK) for choice in choices)
            )
            text.highlight_regex(r"\[\d+\]", "bold green")
            if sense is not None:
                text.append(f"  -- {explained(choices, sense)}", "italic")
            self._print_wrapped(text)


def _shortened(line: str) -> str:
    """Replace any list of 15 or more cities or cards with its length."""
    line = _MANY_SUSPECTS.sub(lambda at: f"{at[1]} any of {at[2].count(',') + 1} places", line)
    return _LONG_LAYER.sub(r"\1 cards", line)


def by_turn(lines: Sequence[str]) -> list[str]:
    """Group lines of news into a paragraph for each turn.

    A paragraph names the turn's player only at its start, and joins a roll's dice into one item.
    """
    paragraphs: list[tuple[str, list[str]]] = [("", [])]
    for line in lines:
        if begun := _NEW_TURN.fullmatch(line):
            paragraphs.append((begun[1], []))
        else:
            player, told = paragraphs[-1]
            words = re.sub(f"^{player}:? ", "", line)
            roller, rolls, face = words.partition("rolls ")
            if (
                rolls
                and not roller.startswith("a ")
                and told
                and told[-1].startswith(roller + rolls)
            ):
                told[-1] += f", {face}"
            else:
                told.append(words)
    return [
        f"{player}'s turn: " * bool(player) + "; ".join(told) for player, told in paragraphs if told
    ]
