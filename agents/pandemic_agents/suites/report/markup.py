"""A table as Markdown and as LaTeX. Whatever its cells hold stays text."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from anyascii import anyascii

from pandemic_agents.suites.report.numbers import Number

MARKDOWN_SPECIALS: Final = re.compile(r"[\\`*_\[\]<>|#~^&$!@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
LATEX_SPECIALS: Final = {
    **{letter: f"\\{letter}" for letter in "#$%&_{}"},
    # After the `\\` that ends a row, `[` and `*` would be read as its arguments.
    **{letter: f"{{{letter}}}" for letter in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "−": "$-$",
}
# The accents that LaTeX's default font encoding has, by their combining characters.
LATEX_ACCENTS: Final = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


@dataclass(frozen=True)
class Table:
    """A table of the report. Its files are named after `name`, and `title` says what it holds."""

    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds figures."""
        columns = range(len(self.header))
        return [any(isinstance(row[at], Number) for row in self.rows) for at in columns]


def as_markdown(table: Table) -> str:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(_markdown, cells))} |"

    rule = "".join("|---:" if is_numeric else "|---" for is_numeric in table.numeric) + "|"
    lines = [f"Table: {_markdown(table.title)}", "", line(table.header), rule]
    return "\n".join([*lines, *map(line, table.rows), ""])


def as_latex(table: Table) -> str:
    """A `tabular` for the package booktabs, with its title as a comment."""

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(_latex, cells)) + r" \\"

    columns = "".join("r" if is_numeric else "l" for is_numeric in table.numeric)
    head = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", line(table.header), r"\midrule"]
    foot = [r"\bottomrule", r"\end{tabular}", ""]
    return "\n".join([f"% {_latex(table.title)}", *head, *map(line, table.rows), *foot])


def printable(text: str) -> str:
    """The text on one line, with a space for each control character."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _markdown(text: str) -> str:
    return MARKDOWN_SPECIALS.sub(r"\\\g<0>", printable(text))


def _latex(text: str) -> str:
    """Plain ASCII, since pdfLaTeX stops at any letter that it has no font for."""
    if isinstance(text, Number):
        text = text.replace("-", "−")
    escaped = "".join(map(_latex_letter, unicodedata.normalize("NFC", printable(text))))
    return re.sub("-(?=-)", "-{}", escaped)  # Two hyphens would make a dash.


def _latex_letter(letter: str) -> str:
    if letter.isascii() or letter in LATEX_SPECIALS:
        return LATEX_SPECIALS.get(letter, letter)
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in LATEX_ACCENTS:
        return f"\\{LATEX_ACCENTS[accents[0]]}{{{base}}}"
    return "".join(map(_latex_letter, printable(anyascii(letter))))
