"""Every `>>>` example in a docstring runs as a user would paste it, and prints what it shows.

The examples are read from the source files, since doctest's own search misses compiled properties.
Each docstring starts in an empty folder and with no names, so it must import what it uses.
"""

import ast
import doctest
from pathlib import Path

import pytest

from pandemic_agents.networks.policy import torch_threads

ROOT = Path(__file__).parents[1]
PACKAGES = [ROOT / "pandemic_env", ROOT / "agents/pandemic_agents"]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def examples_under(node, name, path):
    """A doctest for each docstring with an example, and for such a string under a constant."""
    for child in ast.iter_child_nodes(node):
        match child:
            case ast.Expr(ast.Constant(str(text))) if ">>>" in text:
                names = {"__name__": "__main__"}
                yield doctest.DocTestParser().get_doctest(
                    text, names, name, str(path), child.lineno - 1
                )
            case ast.ClassDef() | ast.FunctionDef():
                yield from examples_under(child, f"{name}.{child.name}", path)
            case _:
                yield from examples_under(child, name, path)


def examples_in(package):
    for path in sorted(package.rglob("*.py")):
        if b">>>" in (source := path.read_bytes()):
            module = ".".join(path.relative_to(package.parent).with_suffix("").parts)
            yield from examples_under(ast.parse(source), module.removesuffix(".__init__"), path)


def failures_of(example):
    report = []
    doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(example, out=report.append)
    return "".join(report)


@pytest.mark.parametrize(
    "example",
    [example for package in PACKAGES for example in examples_in(package)],
    ids=lambda example: example.name,
)
def test_an_example_prints_what_it_shows(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert example.examples, "`>>>` must begin a line"
    with torch_threads(1):
        if report := failures_of(example):
            pytest.fail(report, pytrace=False)


def test_a_wrong_example_is_found_wherever_it_is(tmp_path):
    (package := tmp_path / "sample").mkdir()
    (package / "__init__.py").write_text(
        '""">>> 1 + 1\n2"""\n'
        "class Counter:\n"
        "    @property\n"
        "    def size(self):\n"
        '        """\n        >>> 1 + 1\n        3\n        """\n'
        "def count():\n"
        '    """>>> count()"""\n'
    )
    failed = {example.name: bool(failures_of(example)) for example in examples_in(package)}
    assert failed == {"sample": False, "sample.Counter.size": True, "sample.count": True}
