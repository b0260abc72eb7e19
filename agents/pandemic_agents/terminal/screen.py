"""Laying a briefing out in the terminal."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Final

from rich.console import Console
from rich.table import Table
from rich.text import Text

from pandemic_env.briefings.briefing import Briefing, explained

# Black is drawn grey, which shows on dark and light backgrounds alike.
_INKS: Final = {
    "blue": "dodger_blue1",
    "yellow": "gold3",
    "black": "grey58",
    "red": "red1",
    "purple": "medium_orchid",
}
_ALARMS: Final = r"(?i)\bepidemic\b|breaks? out|is cured|is eradicated|is spotted|is sighted"
_LONG_LAYER: Final = re.compile(r"(\d+) of \[(?:\w+, ){14,}\w+\]")
_MANY_SUSPECTS: Final = re.compile(r"(suspected in|could be in) ((?:\w+, ){14,}\w+)")
_NEW_TURN: Final = re.compile(r"(\w+) begins a turn")
_WIPE_SCROLLBACK: Final = "\x1b[3J"
# Stands for a space at which no line may break. Rich would break at a real no-break space.
_GLUE: Final = "\N{OPEN BOX}"


class Screen:
    def __init__(self, colours: Mapping[str, str]) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._colours = colours

    def _painted(self, line: str, style: str = "") -> Text:
        text = Text(line, style)
        for word in re.finditer(r"\w+", line):
            if colour := self._colours.get(word[0].lower()):
                text.stylize(_INKS[colour], *word.span())
        return text

    def _hang(self, text: Text) -> None:
        """Wrap with an indent, so that each item starts at the margin."""
        if not self._console.is_terminal:
            self._console.print(text.plain.replace(_GLUE, " "), soft_wrap=True)
            return
        for number, line in enumerate(text.wrap(self._console, max(self._console.width - 2, 10))):
            line.rstrip()
            line.plain = line.plain.replace(_GLUE, " ")
            self._console.print(Text("  " * (number > 0)) + line, soft_wrap=True)

    def say(self, *lines: str, style: str = "") -> None:
        for line in "\n".join(lines).splitlines():
            self._hang(self._painted(line, style))

    def verbatim(self, line: str) -> None:
        """Unwrapped, so that it can be copied."""
        self._console.print(line, soft_wrap=True)

    def waiting(self, text: str) -> AbstractContextManager[object]:
        """A note that goes away again."""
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
            text = self._painted(paragraph)
            text.highlight_regex(r"^\w+'s turn:", "bold")
            text.highlight_regex(_ALARMS, "bold reverse")
            self._hang(text)

    def board(self, lines: Sequence[str], in_full: bool = False) -> None:
        for line in lines:
            shown = line if in_full else _shortened(line)
            self.say(re.sub(r" (?=\d+(?:,|$))", _GLUE, shown))

    def choices(self, briefing: Briefing) -> None:
        self.say(briefing.question(), style="bold")
        for choices, sense in briefing.groups():
            text = self._painted("  ".join(str(choice).replace(" ", _GLUE) for choice in choices))
            text.highlight_regex(r"\[\d+\]", "bold green")
            if sense is not None:
                text.append(f"  -- {explained(choices, sense)}", "italic")
            self._hang(text)


def _shortened(line: str) -> str:
    """A list of most of the world's cities is given by its length."""
    line = _MANY_SUSPECTS.sub(lambda at: f"{at[1]} any of {at[2].count(',') + 1} places", line)
    return _LONG_LAYER.sub(r"\1 cards", line)


def by_turn(lines: Sequence[str]) -> list[str]:
    """A paragraph for each turn, in which its own player goes unnamed and a roll is one item."""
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
