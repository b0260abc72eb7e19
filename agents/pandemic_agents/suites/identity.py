"""Whether a user's policy is the one that played a suite's games before."""

import hashlib
import inspect
import secrets
import sys
from dataclasses import dataclass

from pandemic_agents.provenance.user_code import is_our_module
from pandemic_agents.suites.contents import Contents
from pandemic_agents.suites.imports import digest_of_sources


@dataclass(frozen=True)
class Identity:
    """`sources` is a digest of the policy's files, and `contents` one of all that it holds.

    `unreadable` names the types of what it holds that could not be compared. Such a policy's
    identity is never the same twice.
    """

    sources: str
    contents: str
    unreadable: tuple[str, ...] = ()

    @classmethod
    def of(cls, policy: object, module: str | None = None) -> "Identity":
        """`module` is where the policy was imported from, if it was named as `module:callable`.

        Then its files say how it was made. So an object that can't be read is let through, and so
        is a random generator, which would differ in every run if it has no seed.
        """
        home = module or (policy if inspect.isroutine(policy) else type(policy)).__module__ or ""
        package = home.partition(".")[0]
        is_library = is_our_module(package) or package in sys.stdlib_module_names
        own = set() if is_library else {package}
        reader = Contents(own, with_generators=module is None)
        contents = reader.digest(policy)
        sources = digest_of_sources(reader.files, {home, *reader.modules}, own)
        if module is None and reader.unreadable:
            return cls(sources, secrets.token_hex(), tuple(sorted(reader.unreadable)))
        return cls(sources, contents)

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.sources} {self.contents}".encode()).hexdigest()
