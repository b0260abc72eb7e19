"""Importing what the user names as `module:name`."""

import inspect
import pkgutil
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pandemic_agents.errors import AgentError
from pandemic_agents.settings.arguments import Arguments, arguments_in, without_arguments


def import_object(path: str, kind: str) -> object:
    """Import a `kind` of thing, such as `network`, which is named without arguments."""
    if path != without_arguments(path):
        raise AgentError(
            f"a {kind} takes no arguments, but {path:.200} has some: write a subclass that has them"
        )
    with explained_import(path, kind):
        return pkgutil.resolve_name(path)


def import_policy(path: str) -> object:
    """What `module:name` stands for. A class is called, and so is any name that has arguments."""
    arguments = arguments_in(path)
    with explained_import(path, "policy"):
        found = pkgutil.resolve_name(without_arguments(path))
        if arguments is None:
            return found() if inspect.isclass(found) else found
    try:
        with explained_import(path, "policy"):
            return found(*arguments.positional, **arguments.named)
    except AgentError as error:
        if isinstance(error.__cause__, TypeError) and (fault := _fault_in_call(found, arguments)):
            raise AgentError(f"cannot load {path}: {fault}") from None
        raise


def _fault_in_call(found: Any, arguments: Arguments) -> str | None:
    advice = "Arguments go to a class, or to a function that returns a policy"
    if not callable(found):
        return f"a {type(found).__name__} can't be called. {advice}"
    try:
        signature = inspect.signature(found)
    except (TypeError, ValueError):  # Native code may have none.
        return None
    try:
        signature.bind(*arguments.positional, **arguments.named)
    except TypeError as error:
        takes = f"{error}, as it takes ({', '.join(signature.parameters)})"
        return takes if inspect.isclass(found) else f"{takes}. {advice}"
    return None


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


def split_at_colon(text: str) -> tuple[str, str]:
    """What comes before and after the last colon, leaving aside any in the arguments."""
    found = re.fullmatch(r"(.*?):([\w.]+\s*\(.*)", text, re.DOTALL)
    before, after = found.groups() if found else text.rpartition(":")[::2]
    return before, after


def file_instead_of_module_message(text: str, kind: str) -> str:
    file, name = split_at_colon(text) if ":" in text else (text, kind)
    path = Path(file)
    message = f"{text} names a file, but a {kind} is named by its module: write {path.stem}:{name}"
    if path.parent != Path():
        message += f", and run the command in {path.parent} or add that folder to PYTHONPATH"
    return message
