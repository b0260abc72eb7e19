"""A digest of everything that a policy holds, which is the same in every process that makes it.

A pickle won't do: it names functions without their code, and its bytes depend on the order of sets
and on addresses.
"""

import copyreg
import dis
import functools
import hashlib
import io
import logging
import os
import random
import sys
import weakref
from collections.abc import Iterable, Iterator, Mapping
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, Final

import numpy as np

from pandemic_agents.provenance.user_code import file_of, is_users_file
from pandemic_env.policies import RandomPolicy

SCALARS: Final = (type(None), bool, int, float, complex, str, bytes, type(...))
# Objects from these modules serve a policy, and have no bearing on its choices.
PLUMBING: Final = frozenset(
    {"_thread", "threading", "_contextvars", "_abc", "ssl", "_ssl", "sqlite3", "queue", "_queue"}
    | {"asyncio", "concurrent", "selectors", "select"}
)
GENERATORS: Final = (random.Random, np.random.RandomState, np.random.Generator)
# What Python adds to a class, and which depends on where the class stands in its file.
BOOKKEEPING: Final = ("__dict__", "__weakref__", "__firstlineno__", "__slotnames__")


class Contents:
    """Reads a policy's attributes, its functions' code, and the variables that they refer to.

    `modules` are those that its functions and classes come from. `unreadable` names the types of
    the objects that could not be looked into.

    Args:
        own_packages: Installed packages whose code is read too, as the user's own files are.
        with_generators: Whether the state of a random generator counts.
    """

    def __init__(self, own_packages: Iterable[str], with_generators: bool) -> None:
        self.modules: set[str] = set()
        self.files: set[str] = set()
        self.unreadable: set[str] = set()
        self._own_packages, self._with_generators = set(own_packages), with_generators
        # Each object is kept alive, so that no other takes its id.
        self._seen: dict[int, tuple[int, object]] = {}

    def digest(self, root: object) -> str:
        digest, stack = hashlib.sha256(), [root]
        while stack:
            value = stack.pop()
            if type(value) in SCALARS:
                digest.update(_encoded(value))
            elif type(value) is not tuple and id(value) in self._seen:
                digest.update(f"again {self._seen[id(value)][0]};".encode())
            else:
                if type(value) is not tuple:
                    self._seen[id(value)] = len(self._seen), value
                parts = self._parts(value)
                digest.update(f"{type(value).__qualname__} of {len(parts)};".encode())
                stack.extend(reversed(parts))
        return digest.hexdigest()

    def _parts(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind in (list, tuple):
            return list(value)
        if kind in (dict, MappingProxyType):
            return list(value.items())
        if isinstance(value, set | frozenset):
            return sorted(map(self._digest_apart, value))
        if kind is CodeType:
            return [
                value.co_code,
                value.co_consts,
                value.co_names,
                value.co_varnames,
                value.co_freevars,
            ]
        if kind is CellType:
            return _contents_of_cell(value)
        if kind is MethodType:
            return [value.__func__, value.__self__]
        if isinstance(value, ModuleType):
            return self._parts_of_module(value)
        if isinstance(value, type):
            return self._parts_of_class(value)
        if declared := declared_digest(value):
            return [declared, *self._settings_and_code(value)]
        if kind is FunctionType:
            return self._parts_of_function(value)
        return self._parts_of_instance(value)

    def _digest_apart(self, member: object) -> str:
        """That of a set's member, which must not depend on the members that came before it."""
        known = len(self._seen)
        digest = self.digest(member)
        while len(self._seen) > known:
            self._seen.popitem()
        return digest

    def _is_own(self, module: object, file: object = None) -> bool:
        """Note where some code comes from, and tell whether it is the user's."""
        name = str(module)
        self.modules.add(name)
        package = name.partition(".")[0]
        file = file or file_of(sys.modules.get(name)) or file_of(sys.modules.get(package))
        if not isinstance(file, str):  # Built in, or typed at a prompt.
            return package not in sys.stdlib_module_names
        own = is_users_file(file) or package in self._own_packages
        if own:
            self.files.add(file)
        return own

    def _parts_of_module(self, module: ModuleType) -> list[Any]:
        variables = vars(module)
        if not self._is_own(module.__name__, variables.get("__file__")):
            return [module.__name__]
        return [
            (name, value)
            for name, value in variables.items()
            if not name.startswith("__") and not isinstance(value, ModuleType)
        ]

    def _parts_of_class(self, kind: type) -> list[Any]:
        if not self._is_own(kind.__module__):
            return [kind.__module__, kind.__qualname__]
        members = [
            (name, value)
            for name, value in vars(kind).items()
            if name not in BOOKKEEPING and (not name.startswith("__") or callable(value))
        ]
        return [kind.__qualname__, kind.__bases__, *members]

    def _parts_of_function(self, function: FunctionType) -> list[Any]:
        """A library's function is known by its name, but may still wrap one of the user's."""
        given = [function.__defaults__, function.__kwdefaults__, function.__closure__]
        parts, variables = [function.__qualname__, *given], function.__globals__
        if not self._is_own(variables.get("__name__"), variables.get("__file__")):
            return [variables.get("__name__"), *parts, vars(function).get("__wrapped__")]
        steps = [
            step for code in _codes_in(function.__code__) for step in dis.get_instructions(code)
        ]
        names = [step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
        attributes = [step.argval for step in steps if step.opcode in dis.hasname]
        used = self._variables(variables, names, attributes, set())
        return [function.__code__, *parts, vars(function), *used]

    def _variables(
        self, variables: Mapping[str, Any], names: list[str], attributes: list[str], seen: set[str]
    ) -> Iterator[tuple[str, Any]]:
        """The variables with these names. For one of the user's modules, these attributes of it."""
        for name in dict.fromkeys(names):
            value = variables.get(name)
            if not isinstance(value, ModuleType):
                if name in variables and not name.startswith("__"):
                    yield name, value
            elif value.__name__ not in seen:
                seen.add(value.__name__)
                if self._is_own(value.__name__, file_of(value)):
                    yield from self._variables(vars(value), attributes, attributes, seen)

    def _settings_and_code(self, policy: Any) -> Iterator[Any]:
        """What still counts of a policy with a `digest`: its code and its plain public settings."""
        self._is_own(type(policy).__module__)
        yield type(policy).__qualname__
        attributes = getattr(policy, "__dict__", {})
        for name, value in attributes.items():
            if type(value) in SCALARS and not name.startswith("_"):
                yield name, value
        for value in (policy, getattr(policy, "func", None), *attributes.values()):
            function = value.__func__ if isinstance(value, MethodType) else value
            if isinstance(function, FunctionType):
                variables = function.__globals__
                if self._is_own(variables.get("__name__"), variables.get("__file__")):
                    yield function.__code__
        if isinstance(policy, functools.partial):
            arguments = [*enumerate(policy.args), *policy.keywords.items()]
            yield from (each for each in arguments if type(each[1]) in SCALARS)

    def _parts_of_instance(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind.__module__.partition(".")[0] in PLUMBING or self._has_no_bearing(value):
            return []
        if isinstance(value, io.IOBase) and hasattr(value, "name"):
            return [value.name if isinstance(value.name, str) else None]
        if isinstance(value, weakref.ref):
            return [value()]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
            plain = value.detach().cpu()
            plain = plain.dequantize() if plain.is_quantized else plain.to_dense()
            data = plain.contiguous().flatten().view(torch.uint8).numpy()
            return [str(value.dtype), tuple(value.shape), hashlib.sha256(data).digest()]
        return self._reduced(value)

    def _has_no_bearing(self, value: object) -> bool:
        if isinstance(value, GENERATORS):
            is_shared = value is random.random.__self__ or value is np.random.random.__self__  # type: ignore[attr-defined]
            return is_shared or not self._with_generators
        # A runner seeds a RandomPolicy afresh for every game.
        return (
            type(value) is RandomPolicy
            or value is os.environ
            or isinstance(value, logging.Logger | logging.Handler)
        )

    def _reduced(self, value: Any) -> list[Any]:
        """What pickle would store of it, which lets a class leave out its caches."""
        try:
            reduce = copyreg.dispatch_table.get(type(value))
            reduced = reduce(value) if reduce else value.__reduce_ex__(4)
            if isinstance(reduced, str):  # A global, such as a function under `functools.cache`.
                self._is_own(getattr(value, "__module__", None) or "builtins")
                return [reduced, getattr(value, "__wrapped__", None)]
            items = [tuple(each or ()) for each in reduced[3:5]]
        except Exception:
            self.unreadable.add(type(value).__qualname__)
            return [type(value), getattr(value, "__dict__", None)]
        return [type(value), *reduced[:3], *items]


def declared_digest(policy: object) -> str:
    """The `digest` that a policy gives itself, if any."""
    try:
        digest = getattr(policy, "digest", "")
    except Exception:  # Any object that a policy holds is asked, and a proxy may raise anything.
        return ""
    return str(digest) if type(digest) in SCALARS and digest else ""


def _encoded(scalar: Any) -> bytes:
    if isinstance(scalar, bytes):
        return b"bytes " + hashlib.sha256(scalar).digest()
    text = hex(scalar) if type(scalar) is int else ascii(scalar)  # A huge int has no repr.
    return f"{text};".encode()


def _contents_of_cell(cell: CellType) -> list[Any]:
    try:
        return [cell.cell_contents]
    except ValueError:  # The variable has not been assigned yet.
        return []


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)
