"""Importing what the user names as `module:name`."""

import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pandemic_agents.errors import AgentError


def import_object(path: str, kind: str) -> object:
    """Import a `kind` of thing, which is `policy` or `network`."""
    with explained_import(path, kind):
        return pkgutil.resolve_name(path)


@contextmanager
def explained_import(path: str, kind: str) -> Iterator[None]:
    """Turn whatever the user's code raises as it is loaded into an `AgentError`."""
    try:
        yield
    except SystemExit as error:
        raise AgentError(
            f"cannot load {path}: it called sys.exit({error.code!r}) while it was being loaded. "
            'Put the code that runs as a script under `if __name__ == "__main__":`'
        ) from error
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and path.partition(":")[0].endswith(".py"):
            raise AgentError(file_instead_of_module_message(path, kind)) from error
        raise AgentError(f"cannot load {path}: {type(error).__name__}: {error}") from error


def file_instead_of_module_message(text: str, kind: str) -> str:
    file, _, name = text.rpartition(":") if ":" in text else (text, "", kind)
    path = Path(file)
    message = f"{text} names a file, but a {kind} is named by its module: write {path.stem}:{name}"
    if path.parent != Path():
        message += f", and run the command in {path.parent} or add that folder to PYTHONPATH"
    return message
