"""What makes a user's policy the same as one that played before: its files and what it holds."""

import hashlib
import inspect
import json
import os
import secrets
import sys
from dataclasses import dataclass, field
from typing import Self

from pandemic_agents.provenance.contents import Contents
from pandemic_agents.provenance.imports import digests_of_sources
from pandemic_agents.provenance.user_code import is_our_module


@dataclass(frozen=True)
class Identity:
    """The digests of a policy's parts, each under a name that a message can show.

    Attributes:
        sources: Those of its files, and the versions of the libraries that they import.
        contents: Those of its attributes, and of the variables that it uses.
        unreadable: The types of what it holds that can't be compared, by the part's name. Such a
            part's digest is never the same twice.
        dict_sizes: The number of entries in each part that is a dict.
    """

    sources: dict[str, str]
    contents: dict[str, str]
    unreadable: dict[str, str] = field(default_factory=dict)
    dict_sizes: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, policy: object, given: object) -> Self:
        """The identity that `policy` has now. `given` is the policy, or the name that it came by.

        If it was named as `module:callable`, its files say how it was made. An object that can't be
        read is then ignored, and so is a random generator, which may have no seed.
        """
        is_named, home = isinstance(given, str | os.PathLike), home_module(given)
        own = own_packages(home)
        reader = Contents(own, with_generators=not is_named)
        contents = reader.digests(policy)
        if is_named and (arguments := str(given).partition("(")[2]):
            contents["its arguments"] = digest_of(arguments)[:32]  # The policy may not keep them.
        sources = digests_of_sources(reader.files, {home, *reader.modules}, own)
        unreadable = {} if is_named else reader.unreadable
        return cls(
            sources,
            contents | {part: secrets.token_hex(16) for part in unreadable},
            {part: type(value).__qualname__ for part, value in unreadable.items()},
            reader.dict_sizes,
        )

    @property
    def parts(self) -> dict[str, str]:
        return self.sources | self.contents

    @property
    def digest(self) -> str:
        return digest_of(self.parts)


def digest_of(data: object) -> str:
    """The SHA-256 of plain data, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def home_module(given: object) -> str:
    """The module that defines a policy, or that its name `module:callable` gives."""
    if isinstance(given, str | os.PathLike):
        return str(os.fspath(given)).partition(":")[0]
    return (given if inspect.isroutine(given) else type(given)).__module__ or ""


def own_packages(home: str) -> set[str]:
    """The package that a policy comes from counts as the user's own, even if it is installed."""
    package = home.partition(".")[0]
    return set() if is_our_module(package) or package in sys.stdlib_module_names else {package}
