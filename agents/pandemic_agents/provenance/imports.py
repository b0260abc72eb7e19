"""Digests of the user's source files and of those that they import, found without running them."""

import ast
import hashlib
import importlib.metadata
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from pandemic_agents.provenance.user_code import is_our_module, is_users_file


def digests_of_sources(
    files: Iterable[str], modules: Iterable[str], own_packages: Collection[str]
) -> dict[str, str]:
    """A digest of each of the user's files, and each installed library's version, by name.

    Args:
        files: The files to begin with.
        modules: Modules to begin with, by name.
        own_packages: Installed packages whose files are treated as the user's.
    """
    waiting, contents, libraries = [Path(file) for file in files], dict[Path, bytes](), set[str]()

    def follow(module: str) -> None:
        package = module.partition(".")[0]
        if is_our_module(package) or package == "__main__":
            return
        for file in _files_of(module):
            if is_users_file(file) or package in own_packages:
                waiting.append(Path(file))
            elif package not in sys.stdlib_module_names:
                libraries.add(package)

    for module in modules:
        follow(module)
    while waiting:
        if (path := waiting.pop().resolve()) in contents or not path.is_file():
            continue
        contents[path] = path.read_bytes()
        for level, module in _imports_in(contents[path]):
            if level == 0:
                follow(module)
            elif level <= len(path.parents):
                folder = path.parents[level - 1]
                waiting += [folder / "__init__.py", *map(Path, _files_under([str(folder)], module))]
    # Only a file's name counts, so that a project may be moved. Several files may share one.
    by_name: dict[str, list[str]] = defaultdict(list)
    for path, text in contents.items():
        by_name[f"the file {path.name}"].append(hashlib.sha256(text).hexdigest()[:32])
    versions = {f"the version of {library}": _version_of(library) for library in libraries}
    return {name: " ".join(sorted(digests)) for name, digests in by_name.items()} | versions


def _imports_in(source: bytes) -> Iterator[tuple[int, str]]:
    """Each import's number of leading dots and its module, including imports inside functions."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # An extension module, or a file that is being edited.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:  # Each name may be a module, or something in one.
                yield node.level, ".".join(filter(None, [node.module, alias.name]))
        elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
            called = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
            if called in ("import_module", "__import__"):
                yield 0, str(node.args[0].value)


def _files_of(module: str) -> Iterator[str]:
    """The files of a module and of the packages that it lies in."""
    package, _, rest = module.partition(".")
    try:
        spec = find_spec(package) if package else None
    except (ImportError, ValueError):
        return
    if spec is not None:
        if spec.has_location and spec.origin:
            yield spec.origin
        yield from _files_under(list(spec.submodule_search_locations or ()), rest)


def _files_under(folders: list[str], module: str) -> Iterator[str]:
    for name in filter(None, module.split(".")):
        if (spec := PathFinder.find_spec(name, folders)) is None:
            return
        if spec.has_location and spec.origin:
            yield spec.origin
        folders = [str(Path(folder, name)) for folder in folders]


def _version_of(library: str) -> str:
    with suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version(library)
    return ""
