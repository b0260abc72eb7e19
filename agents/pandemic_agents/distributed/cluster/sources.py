"""Finding the user's modules, which are sent to a cluster's nodes. Ours must be installed there."""

import sys
from pathlib import Path
from types import ModuleType

from pandemic_agents.provenance.user_code import is_our_module


def own_modules() -> list[str]:
    """The files and packages imported so far from the working directory or the script's folder."""
    user_folders = {Path.cwd().resolve(), Path(sys.argv[0]).resolve().parent}
    modules = [
        module
        for name, module in list(sys.modules.items())
        if "." not in name and not name.startswith("__") and not is_our_module(name)
    ]
    paths = {path for module in modules for path in _paths_of(module)}
    return sorted(str(path) for path in paths if path.parent in user_folders and path.exists())


def _paths_of(module: ModuleType | None) -> list[Path]:
    spec = getattr(module, "__spec__", None)
    if spec is None:
        return []
    if spec.submodule_search_locations is not None:
        return [Path(folder).resolve() for folder in spec.submodule_search_locations]
    return [Path(spec.origin).resolve()] if str(spec.origin).endswith(".py") else []
