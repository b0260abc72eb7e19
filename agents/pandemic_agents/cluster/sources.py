"""The code that a cluster's nodes need: ours, which they install, and the user's, which is sent."""

import hashlib
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Final

import pandemic_agents
import pandemic_env

PACKAGES: Final = (pandemic_env, pandemic_agents)
SOURCE_SUFFIXES: Final = (".py", ".json", ".yaml", ".npz")


@cache
def fingerprint() -> str:
    """A digest of our code and data. With other rules or weights, a node plays other games."""
    digest = hashlib.sha256()
    for package in PACKAGES:
        root = Path(package.__path__[0])
        for path in sorted(root.rglob("*")):
            if path.suffix in SOURCE_SUFFIXES and path.relative_to(root).parts[0] != "configs":
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def own_modules() -> list[str]:
    """The files and packages imported so far from the working directory or the script's folder."""
    homes = {Path.cwd().resolve(), Path(sys.argv[0]).resolve().parent}
    modules = [
        module
        for name, module in list(sys.modules.items())
        if "." not in name and not name.startswith("__") and module not in PACKAGES
    ]
    places = {place for module in modules for place in _places_of(module)}
    return sorted(str(place) for place in places if place.parent in homes and place.exists())


def _places_of(module: ModuleType | None) -> list[Path]:
    spec = getattr(module, "__spec__", None)
    if spec is None:
        return []
    if spec.submodule_search_locations is not None:
        return [Path(folder).resolve() for folder in spec.submodule_search_locations]
    return [Path(spec.origin).resolve()] if str(spec.origin).endswith(".py") else []
