"""`help()` shows the same of a compiled module as of its source."""

import ast
import inspect
import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import pandemic_agents
import pandemic_env
from mypyc_build.docstrings import with_docstrings
from pandemic_env import _build

ROOT = Path(__file__).parents[2]
FOLDERS = {each.__name__: Path(each.__path__[0]) for each in (pandemic_env, pandemic_agents)}

needs_build = pytest.mark.skipif(not pandemic_env.COMPILED, reason="nothing is compiled")


def documented(node, found, name):
    """Each definition with a docstring, at or under a node: its name, its node and its object."""
    if ast.get_docstring(node):
        yield name, node, found
    if not isinstance(node, ast.FunctionDef):
        for child in node.body:
            if isinstance(child, ast.ClassDef | ast.FunctionDef):
                yield from documented(child, getattr(found, child.name), f"{name}.{child.name}")


@pytest.fixture(scope="module")
def definitions():
    return [
        definition
        for name, path in _build.modules(FOLDERS).items()
        for definition in documented(ast.parse(path.read_bytes()), import_module(name), name)
    ]


@needs_build
def test_every_docstring_of_the_sources_is_that_of_the_compiled_object(definitions):
    shown = {name: found.__doc__ for name, _, found in definitions}
    assert shown == {name: ast.get_docstring(node) for name, node, _ in definitions}
    assert {"pandemic_env.engine.game.Game.new", "pandemic_env.engine.game.Game.agent"} <= {*shown}


@needs_build
def test_a_compiled_function_shows_its_arguments_and_which_need_a_keyword(definitions):
    shown, written = {}, {}
    for name, node, found in definitions:
        if isinstance(node, ast.FunctionDef) and getattr(found, "__text_signature__", None):
            parameters = inspect.signature(found).parameters.values()
            shown[name] = [
                [p.name for p in parameters if p.kind is kind and p.name != "self"]
                for kind in (
                    inspect.Parameter.POSITIONAL_OR_KEYWORD,
                    inspect.Parameter.KEYWORD_ONLY,
                )
            ]
            written[name] = [
                [argument.arg for argument in arguments if argument.arg not in ("self", "cls")]
                for arguments in (node.args.args, node.args.kwonlyargs)
            ]
    assert shown == written
    assert "pandemic_env.engine.game.Game.new" in shown


MODULE_IN_C = """static struct PyModuleDef samplemodule = {
    PyModuleDef_HEAD_INIT,
    "sample",
    NULL, /* docstring */
};"""


@pytest.mark.parametrize(
    ("code", "source", "message"),
    [
        ("", "", "docstring of sample. .* mypyc has changed"),
        (MODULE_IN_C, "def f(): 'Text.'", "docstring of sample.f. "),
        (MODULE_IN_C, "class A: 'Text.'", "docstring of sample.A. "),
        (MODULE_IN_C, "class A:\n @property\n def p(self): 'Text.'", "docstring of sample.A.p. "),
        (MODULE_IN_C, "class A:\n def __init__(self): 'Text.'", "docstring of the class"),
    ],
    ids=["module", "function", "class", "property", "constructor"],
)
def test_the_build_stops_at_a_docstring_that_it_cannot_place(tmp_path, code, source, message):
    (tmp_path / "sample.py").write_text(source)
    with pytest.raises(SystemExit, match=message):
        with_docstrings(code, {"sample": tmp_path / "sample.py"})


EVERY_KIND = r'''"""A module."""
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol
from mypy_extensions import i64

def plain(text: str = "a\"b") -> None:
    r"""Quotes ", a backslash \n, a trigraph ??/, the end of a comment */ and São Paulo.

    Example:
        >>> plain()
    """
def native_default(a: int, b: i64 = 3, *, c: float = 0.5) -> None:
    """mypyc prints these arguments as positional-only."""
def unprintable_default(a: frozenset[int] = frozenset()) -> None:
    """mypyc prints no signature."""
@lru_cache(maxsize=2)
def cached(a: int) -> None:
    """A decorated function."""

class Native:
    """A class."""
    def __init__(self, size: i64 = 1) -> None:
        self.size = size
    def __call__(self, more: int) -> int:
        """A special method."""
        return self.size + more
    def method(self) -> None:
        """A method."""
    @staticmethod
    def static() -> None:
        """A static method."""
    @classmethod
    def of_class(cls) -> None:
        """A class method."""
    @property
    def read(self) -> int:
        """A property."""
        return 1
    @property
    def written(self) -> int:
        """A property with a setter."""
        return 1
    @written.setter
    def written(self, value: int) -> None:
        self.size = value

class Pair(NamedTuple):
    """A named tuple."""
    first: int
@dataclass
class Record:
    """A data class."""
    first: int
class Listener(Protocol):
    """A protocol."""
    def hear(self) -> None:
        """A protocol's method."""
'''
SETUP = """
from pathlib import Path
from setuptools import setup
from mypyc_build.translate import translate_to_c
sources = {f"sample.{name}": Path(f"sample/{name}.py") for name in ("kinds", "other")}
setup(name="sample", packages=[], ext_modules=translate_to_c(sources, "sample._native"))
"""
DESCRIBE = """
import inspect, json
from sample import kinds
classes = [kinds.Native, kinds.Pair, kinds.Record, kinds.Listener, kinds.Listener.hear]
functions = [kinds.plain, kinds.native_default, kinds.unprintable_default, kinds.cached]
members = "__call__", "method", "static", "of_class", "read", "written"
things = [kinds, *classes, *functions, *(getattr(kinds.Native, name) for name in members)]
signatures = map(inspect.signature, [kinds.plain, kinds.native_default, kinds.Native])
print(json.dumps({
    "compiled": not kinds.__file__.endswith(".py"),
    "docstrings": [inspect.cleandoc(thing.__doc__) for thing in things],
    "arguments": [[p.name, p.kind, p.default] for s in signatures for p in s.parameters.values()],
    "calls": [kinds.Native(2)(3), kinds.Native(2).__call__(more=3)],
}, default=str))
"""


@pytest.mark.slow
def test_every_kind_of_definition_keeps_its_docstring_and_only_a_change_compiles_again(tmp_path):
    def python(*arguments):
        variables = os.environ | {"PYTHONPATH": str(ROOT / "tools")}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=variables, text=True)

    def compile_and_date():
        python("-c", SETUP, "build_ext", "--inplace")
        (library,) = tmp_path.glob("sample/_native*")
        return library.stat().st_mtime_ns

    (tmp_path / "sample").mkdir()
    for name, source in {"__init__": "", "other": "", "kinds": EVERY_KIND}.items():
        (tmp_path / f"sample/{name}.py").write_text(source, encoding="utf-8")
    interpreted = json.loads(python("-c", DESCRIBE))
    first = compile_and_date()
    assert json.loads(python("-c", DESCRIBE)) == interpreted | {"compiled": True}
    assert compile_and_date() == first

    reworded = EVERY_KIND.replace("A static method.", "Other words.")
    (tmp_path / "sample/kinds.py").write_text(reworded, encoding="utf-8")
    compile_and_date()
    assert "Other words." in json.loads(python("-c", DESCRIBE))["docstrings"]
