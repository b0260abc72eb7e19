"""The files of the tables and plots that a page shows."""

import base64
import io
import itertools
from typing import Final

from matplotlib.figure import Figure

from pandemic_agents.suites.report.markup import Table, as_latex, as_markdown
from pandemic_env.formats.spelling import normalise

TABLES: Final = "tables"
PLOTS: Final = "plots"
LONGEST_NAME: Final = 80


class Exhibits:
    """Collects each table and plot as the page shows it, so that the files hold the same.

    Attributes:
        files: Each file's content, by its path within the suite's folder.
    """

    def __init__(self, pdf: bool) -> None:
        self.files: dict[str, bytes] = {}
        self._pdf = pdf
        self._stems: set[str] = set()

    def table(self, table: Table) -> Table:
        stem = self._new_stem(TABLES, table.name)
        self.files[f"{stem}.md"] = as_markdown(table).encode()
        self.files[f"{stem}.tex"] = as_latex(table).encode()
        return table

    def plot(self, name: str, figure: Figure) -> str:
        """Returns the plot as a data URL."""
        stem = self._new_stem(PLOTS, name)
        # With no date in them, the same results give the same bytes.
        svg = self.files[f"{stem}.svg"] = _saved(figure, "svg", Date=None, Creator=None)
        if self._pdf:
            self.files[f"{stem}.pdf"] = _saved(figure, "pdf", CreationDate=None)
        return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"

    def _new_stem(self, folder: str, name: str) -> str:
        """A path of plain letters, digits and hyphens. Names that come out alike get a number."""
        plain = f"{folder}/{normalise(name)[:LONGEST_NAME].strip('_').replace('_', '-')}"
        numbered = itertools.chain([plain], (f"{plain}-{n}" for n in itertools.count(2)))
        stem = next(each for each in numbered if each not in self._stems)
        self._stems.add(stem)
        return stem


def _saved(figure: Figure, form: str, **metadata: None) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format=form, metadata=metadata)
    return picture.getvalue()
