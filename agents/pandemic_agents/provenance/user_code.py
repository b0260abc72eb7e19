"""Telling the user's own files from ours, Python's and those of installed libraries."""

import inspect
import os
import site
import sysconfig
from functools import cache
from pathlib import Path
from typing import Final

import pandemic_env

OUR_PACKAGES: Final = ("pandemic_env", "pandemic_agents")


def is_our_module(name: str) -> bool:
    return name.partition(".")[0] in OUR_PACKAGES


def file_of(module: object) -> str | None:
    """A module's file. It is read statically, since `getattr` would load a lazy module."""
    file = inspect.getattr_static(module, "__file__", None)
    return file if isinstance(file, str) else None


@cache
def is_users_file(path: str) -> bool:
    return not os.path.realpath(path).startswith(_other_folders())


@cache
def _other_folders() -> tuple[str, ...]:
    folders = [
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        pandemic_env.__path__[0],
        str(Path(__file__).parents[1]),
    ]
    return tuple(os.path.realpath(folder) + os.sep for folder in folders)
