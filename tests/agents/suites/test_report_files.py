"""A report's tables as Markdown and LaTeX, and its plots as SVG and PDF."""

import shutil
import string
import subprocess
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from suite_examples import DUEL, MARKUP, PUZZLE, Plays, Tags

from pandemic_agents import run_suite
from pandemic_agents.suites.report import files
from pandemic_agents.suites.report.exhibits import Exhibits
from pandemic_agents.suites.report.markup import Table, as_latex, as_markdown
from pandemic_agents.suites.report.numbers import Number

NAMES = [
    MARKUP,
    string.punctuation,
    "a|b\\|c\\",
    "**[x](y)** `z` ~~w~~ &amp;",
    "www.a.org",
    "São 東京",
]


def table_of(*cells):
    return Table("name", cells[0], [cells[0]], [[cell] for cell in cells])


@pytest.mark.parametrize("name", NAMES)
def test_markdown_shows_a_name_as_it_was_typed(name):
    page = Tags(MarkdownIt().enable(["table", "strikethrough"]).render(as_markdown(table_of(name))))
    assert set(page.tags) == {"p", "table", "thead", "tbody", "tr", "th", "td"}
    assert page.text.count(name) == 3  # As the title, the heading and the cell.


def test_markdown_escapes_what_pandoc_would_raise_or_lower():
    assert r"| a\^b\^ c\~d\~ |" in as_markdown(table_of("a^b^ c~d~"))


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("runs/my_run #1 & 5% of $x^2$", r"runs/my\_run \#1 \& 5\% of \$x\textasciicircum{}2\$"),
        (r"\input{secret}", r"\textbackslash{}input\{secret\}"),
        ("＼input｛x｝", r"\textbackslash{}input\{x\}"),
        ("[1em]*", "{[}1em{]}{*}"),
        ("São − a--b", r"S\~{a}o $-$ a-{}-b"),
        (Number("-1.5% (-2 to +3)"), r"$-$1.5\% ($-$2 to +3)"),
    ],
)
def test_latex_gets_a_name_as_text(cell, written):
    assert f"\n{written} \\\\\n" in as_latex(table_of(cell))


@pytest.mark.parametrize("write", [as_markdown, as_latex])
def test_a_line_break_in_a_name_starts_no_line(write):
    assert write(table_of("a\nb\rc\u2028d\ud83d")) == write(table_of("a b c d "))


def test_names_that_come_out_alike_get_files_of_their_own_inside_the_folder():
    exhibits = Exhibits(pdf=False)
    for name in ("seeds ../a", "seeds A!", "seeds a 2"):
        exhibits.table(Table(name, name, [], []))
    found = [path for path in exhibits.files if path.endswith(".md")]
    assert found == ["tables/seeds-a.md", "tables/seeds-a-2.md", "tables/seeds-a-2-2.md"]


def test_a_report_writes_all_that_it_shows(suite, out):
    agents = {"a": Plays(), "b": Plays(cures=False)}
    run_suite(suite(PUZZLE, games=10), agents, out, pdf=True)
    shown = Tags((out / "report.html").read_text(encoding="utf-8")).tags
    kinds = ("tables/*.md", "tables/*.tex", "plots/*.svg", "plots/*.pdf")
    assert [len(list(out.glob(kind))) for kind in kinds] == [shown["table"]] * 2 + [2, 2]
    # With all n games won, the Wilson interval starts at n / (n + 1.96²).
    assert "| puzzle | 100.0% (72.2% to 100.0%) |" in (out / "tables/win-rates.md").read_text()
    assert (out / "plots/losses.pdf").read_bytes().startswith(b"%PDF")
    assert ElementTree.parse(out / "plots/losses.svg").getroot().tag.endswith("svg")


@pytest.fixture
def report(out, monkeypatch):
    """Writes a report that shows only these tables, each with one cell, and an empty plot."""

    def write(pdf=False, **tables):
        def page(results, replays, exhibits):
            for name, cell in tables.items():
                exhibits.table(Table(name, name, [name], [[cell]]))
            return exhibits.plot("plot", Figure())

        monkeypatch.setattr(files, "report_page", page)
        return files.write_report(None, out, out, pdf)

    (out / "tables").mkdir(parents=True)
    return write


def tables_in(out):
    return {path.name: path.read_text() for path in out.glob("tables/*")}


def test_a_report_replaces_and_removes_only_the_unchanged_files_of_the_last(report, out):
    (out / "tables/a.md").write_text("the user's")  # As in a folder of a release without tables.
    (warning,) = report(a="first", b="first")
    assert warning.endswith("a.md is kept, and the report's is tables/a.new.md")
    for name in ("a.tex", "b.tex"):
        (out / "tables" / name).write_text("the user's")
    assert len(report(a="second")) == 2
    found = tables_in(out)
    assert [found.pop(name) for name in ("a.md", "a.tex", "b.tex")] == ["the user's"] * 3
    assert {name: "second" in text for name, text in found.items()} == {
        "a.new.md": True,
        "a.new.tex": True,
    }


def test_a_report_that_was_stopped_halfway_leaves_files_that_the_next_replaces(
    report, out, monkeypatch
):
    def write_all_but_latex(path, content):
        if path.suffix == ".tex":
            raise KeyboardInterrupt
        path.write_bytes(content)

    report(a="first")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(files, "write_atomically", write_all_but_latex)
        report(a="second")
    assert report(a="third") == []
    assert ["third" in text for text in tables_in(out).values()] == [True, True]


def test_a_folder_keeps_its_pdfs_until_the_user_removes_them(report, out):
    report(pdf=True)
    report()
    (out / "plots/plot.pdf").unlink()
    report()
    assert [path.name for path in out.glob("plots/*")] == ["plot.svg"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with booktabs")
def test_every_table_compiles_whatever_the_names(suite, out):
    agents = {name: [Plays(), Plays(cures=False)] for name in NAMES}
    duel = DUEL | {"name": MARKUP, "compare_with": "puzzle", "opponents": ["random"]}
    run_suite(suite(PUZZLE, duel), agents, out)
    inputs = "".join(rf"\input{{tables/{path.name}}}\par " for path in out.glob("tables/*.tex"))
    preamble = r"\documentclass{article}\usepackage{booktabs}"
    (out / "paper.tex").write_text(rf"{preamble}\begin{{document}}{inputs}\end{{document}}")
    flags = ["-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape"]
    done = subprocess.run(["pdflatex", *flags, "paper.tex"], cwd=out, capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]
