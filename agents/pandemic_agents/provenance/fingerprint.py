"""Identifying the version of our code that played a game."""

import hashlib
import platform
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any, Final

import pandemic_env
from pandemic_env.engine.layout import layout

SOURCE_SUFFIXES: Final = (".py", ".json", ".yaml", ".npz")
LIBRARIES: Final = ("pandemic-env", "numpy", "scipy", "torch")


@cache
def fingerprint() -> str:
    """A digest of our code and data. If it changes, the same seeds may give different games."""
    digest = hashlib.sha256()
    for root in (Path(pandemic_env.__path__[0]), Path(__file__).parents[1]):
        for path in sorted(root.rglob("*")):
            if path.suffix in SOURCE_SUFFIXES and path.relative_to(root).parts[0] != "configs":
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def versions(games: Iterable[str]) -> dict[str, Any]:
    """The versions of the libraries, sources and layouts, as results record them."""
    return {
        **{name: found.version for name in LIBRARIES for found in distributions(name=name)},
        "python": platform.python_version(),
        "sources": fingerprint(),
        "layouts": {game: layout(game).version for game in sorted(set(games))},
    }
