"""Giving a worker the caller's values of the variables that a user's policy reads.

Pickle sends a function or a class by its name, and the worker imports its module afresh. Without
this, a setting that the caller changed after the import would silently return to its first value.
"""

import importlib
import inspect
import io
import os
import pickle
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, Final, Self

import cloudpickle

from pandemic_agents.errors import AgentError
from pandemic_agents.provenance.contents import Contents, Variable
from pandemic_agents.provenance.identity import digest_of, home_module, own_packages
from pandemic_agents.registry.loading import as_policy, runs_user_code
from pandemic_agents.settings.agent_names import Agent
from pandemic_agents.settings.arguments import without_arguments

MOST_BYTES: Final = 100_000_000


@dataclass(frozen=True)
class SentVariable:
    """A variable's place and digest. `pickled` is None if its value can't be sent."""

    place: Variable
    digest: str
    pickled: bytes | None = field(compare=False, repr=False)

    @classmethod
    def of(cls, variable: Variable) -> Self:
        pickled = _pickled(variable.value)
        digest = _digest(variable.value, with_generators=pickled is not None)
        return cls(variable._replace(value=None), digest, pickled)

    def restore(self) -> None:
        """Give it the caller's value, unless the import has already made an equal one."""
        place = self.place
        module = importlib.import_module(place.module)
        owner = reduce(getattr, filter(None, place.owner.split(".")), module)
        if self._is_held_by(owner):
            return
        if self.pickled is not None:
            setattr(owner, place.name, value := pickle.loads(self.pickled))
            # A function comes by its name, so it is that of the file, which may have been edited.
            if not inspect.isfunction(value) or self._is_held_by(owner):
                return
        raise AgentError(
            f"a worker can't play the policy as it is here: importing {place.module} gives another "
            f"{place.full_name}, and yours can't be sent, because it can't be pickled, is over "
            f"{MOST_BYTES // 10**6} MB, or its file has been edited. Let the module itself make "
            "the value that you want, or use one worker and no timeout"
        )

    def _is_held_by(self, owner: object) -> bool:
        name, held = self.place.name, vars(owner)
        return name in held and _digest(held[name], self.pickled is not None) == self.digest


Variables = tuple[SentVariable, ...]


def variables_of(agents: Iterable[Agent]) -> Variables:
    """The variables of the user's modules and classes that these agents use, as they are now."""
    found: dict[str, Variable] = {}
    for agent in {id(agent): agent for agent in agents if runs_user_code(agent)}.values():
        policy, home = as_policy(agent), home_module(agent)
        reader = Contents(own_packages(home), with_tensors=False)
        reader.digests(policy)
        if isinstance(agent, str | os.PathLike):
            path = without_arguments(os.fspath(agent))
            name = path.partition(":")[2].partition(".")[0]
            if name in (held := vars(sys.modules[home])):
                found[f"{home}.{name}"] = Variable(home, "", name, held[name])
                if path != os.fspath(agent):  # A worker calls it again, to make the policy.
                    reader.digests(held[name], name)
        found |= reader.variables
    return tuple(map(SentVariable.of, filter(_is_imported_by_workers, found.values())))


def _is_imported_by_workers(variable: Variable) -> bool:
    """Cloudpickle sends all other code by value, together with the variables that it uses."""
    owner: Any = sys.modules.get(variable.module)
    if variable.module == "__main__" or getattr(owner, "__spec__", None) is None:
        return False
    for name in filter(None, variable.owner.split(".")):
        owner = getattr(owner, name, None)
    return owner is not None and vars(owner).get(variable.name, variable) is variable.value


def _digest(value: object, with_generators: bool) -> str:
    return digest_of(Contents(with_generators=with_generators, with_variables=False).digests(value))


class _LimitedBuffer(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > MOST_BYTES:
            raise OverflowError
        return super().write(data)


def _pickled(value: object) -> bytes | None:
    try:
        cloudpickle.dump(value, buffer := _LimitedBuffer())
    except Exception:  # The user's own classes decide what pickling raises.
        return None
    return buffer.getvalue()
