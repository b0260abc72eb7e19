"""Names in a config that stand for the user's own code, and carry that code while a run is open.

A file holds only the name. The code comes from the command line or from the caller each time, so
opening a file never imports anything.
"""

import inspect
import os
import re
from typing import Any, Self

from pandemic_agents.settings.agent_names import is_import_path


class CodeName(str):
    """A name of the form `module:name`, for a policy or for the class of a network.

    Attributes:
        code: The object, or the import path that the user gave for it. It is None if the name was
            read from a file, and then nothing may be imported.
    """

    code: Any = None

    @classmethod
    def of(cls, code: object) -> Self:
        """The name of an object or of an import path, carrying it."""
        name = cls(code if isinstance(code, str) else name_of(code))
        name.code = str(code) if isinstance(code, str) else code
        return name


class RunName(str):
    """The path of a run folder that holds the weights of the user's class `network`."""

    network: type

    @classmethod
    def of(cls, folder: str | os.PathLike[str], network: type) -> Self:
        name = cls(os.fspath(folder))
        name.network = network
        return name


def name_of(code: object) -> str:
    """`module:name` for a class or a function, and that of its class for any other object."""
    definition: Any = code if inspect.isclass(code) or inspect.isroutine(code) else type(code)
    module, name = definition.__module__, definition.__qualname__.rpartition("<locals>.")[2]
    return ":".join(re.sub(r"[^\w.]", "", str(part)) for part in (module, name))


def is_same_class(name: str, other: str) -> bool:
    """Modules are not compared, since a class of a script or a notebook may move to a file."""
    return re.split("[:.]", name)[-1] == re.split("[:.]", other)[-1]


def as_given(agent: object) -> object:
    """A setting's value for an agent that the user gave. Any other value is left for validation."""
    if isinstance(agent, CodeName | RunName):
        return agent
    if isinstance(agent, os.PathLike):
        return os.fspath(agent)
    if isinstance(agent, str):
        return CodeName.of(agent) if is_import_path(agent) else agent
    is_policy = callable(agent) or hasattr(agent, "start") or hasattr(agent, "act_batch")
    return CodeName.of(agent) if is_policy else agent


def as_read(name: str) -> str:
    """A name from a config. An import path that carries no code is marked, and never imported."""
    return CodeName(name) if type(name) is str and is_import_path(name) else name
