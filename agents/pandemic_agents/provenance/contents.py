"""Digests of everything that a policy holds, which are the same in every process that makes it.

A pickle can't serve as a digest: it names functions without their code, and its bytes depend on the
order of sets and on addresses.
"""

import copyreg
import dis
import functools
import gc
import hashlib
import io
import logging
import os
import random
import sys
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, Final, NamedTuple

import numpy as np

from pandemic_agents.provenance.user_code import file_of, is_users_file
from pandemic_env.policies import RandomPolicy

SCALARS: Final = (type(None), bool, int, float, complex, str, bytes, type(...))
# Objects from these modules, such as locks and connections, don't affect a policy's choices.
IGNORED_MODULES: Final = frozenset(
    {"_thread", "threading", "_contextvars", "_abc", "ssl", "_ssl", "sqlite3", "queue", "_queue"}
    | {"asyncio", "concurrent", "selectors", "select"}
)
GENERATORS: Final = (random.Random, np.random.RandomState, np.random.Generator)
# What Python adds to a class, and which depends on where the class stands in its file.
IGNORED_MEMBERS: Final = ("__dict__", "__weakref__", "__firstlineno__", "__slotnames__")
CACHED_FUNCTION: Final = type(functools.cache(len))
# The longest name of a part has this many dots, as in `policy.model.client.settings`.
MOST_DOTS: Final = 3


class Attribute(NamedTuple):
    """An attribute of an object, or a variable of a closure."""

    name: str
    value: Any


class Variable(NamedTuple):
    """A variable of one of the user's modules or classes. `owner` is "" or the class's name."""

    module: str
    owner: str
    name: str
    value: Any

    @property
    def full_name(self) -> str:
        return ".".join(filter(None, self[:3]))


class Contents:
    """Reads a policy's attributes, its functions' code, and the variables that they refer to.

    It divides what it reads into named parts, such as `policy.weights` or `mine.SETTINGS`, so that
    a message can say where two policies differ.

    Args:
        own_packages: Installed packages whose code is read too, as the user's own files are.
        with_generators: Whether the state of a random generator counts.
        with_tensors: Whether the values in a tensor count.
        with_variables: Whether to read the variables of modules and classes.

    Attributes:
        modules: The modules that its functions and classes come from.
        files: The user's files among those modules.
        variables: The variables of the user's modules and classes that it uses, by full name.
        dict_sizes: The number of entries in each part that is a dict.
        unreadable: The objects that could not be read, by the name of their part. It leaves out
            those inside an object that has a `digest`, since that stands for them.
    """

    def __init__(
        self,
        own_packages: Iterable[str] = (),
        *,
        with_generators: bool = True,
        with_tensors: bool = True,
        with_variables: bool = True,
    ) -> None:
        self.modules: set[str] = set()
        self.files: set[str] = set()
        self.variables: dict[str, Variable] = {}
        self.dict_sizes: dict[str, int] = {}
        self.unreadable: dict[str, object] = {}
        self._own_packages, self._with_generators = set(own_packages), with_generators
        self._with_tensors, self._with_variables = with_tensors, with_variables
        # Where each object was first met. It is kept alive, so that no other takes its id.
        self._seen: dict[int, tuple[str, object]] = {}

    def digests(self, root: object, name: str = "policy") -> dict[str, str]:
        """The digest of each part of `root`, by the part's name."""
        return self._walk(root, name, False)

    def _walk(self, root: object, name: str, has_digest: bool) -> dict[str, str]:
        digests: dict[str, Any] = defaultdict(hashlib.sha256)
        objects_in, stack = Counter[str](), [(root, name, has_digest)]
        while stack:
            value, part, has_digest = stack.pop()
            kind = type(value)
            if kind in SCALARS:
                digests[part].update(_encoded(value))
            elif kind is Attribute or kind is Variable:
                stack.append((*self._enter(value, part), has_digest))
            elif kind is not tuple and id(value) in self._seen:
                digests[part].update(ascii(self._seen[id(value)][0]).encode())
            else:
                if kind is not tuple:
                    self._seen[id(value)] = f"{part} {objects_in[part]}", value
                    objects_in[part] += 1
                declared = "" if kind in (tuple, list, dict) else declared_digest(value)
                has_digest = has_digest or bool(declared)
                members = self._members(value, part, has_digest)
                if declared:
                    members.append(Attribute("digest", declared))
                unnamed = sum(type(each) not in (Attribute, Variable) for each in members)
                digests[part].update(f"{kind.__qualname__} of {unnamed};".encode())
                if Attribute in map(type, members):  # Several objects in a list share one part.
                    names = [each.name for each in members if type(each) is Attribute]
                    digests[part].update(ascii(names).encode())
                stack.extend((each, part, has_digest) for each in reversed(members))
        return {part: digest.hexdigest()[:32] for part, digest in digests.items()}

    def _enter(self, named: Any, outer: str) -> tuple[object, str]:
        """The value of an attribute or a variable, and the name of the part that it belongs to."""
        if type(named) is Variable:
            part = named.full_name
            if not self._with_variables:
                return None, outer
            self.variables[part] = named
        elif outer.count(".") < MOST_DOTS:
            part = f"{outer}.{named.name}"
        else:
            return named.value, outer
        if issubclass(type(named.value), dict):
            self.dict_sizes[part] = dict.__len__(named.value)
        return named.value, part

    def _members(self, value: Any, part: str, has_digest: bool) -> list[Any]:
        kind = type(value)
        if kind in (list, tuple):
            return list(value)
        if kind in (dict, MappingProxyType):
            return list(value.items())
        if isinstance(value, set | frozenset):
            return sorted(self._digest_of_member(each, part, has_digest) for each in value)
        if kind is CodeType:
            return [
                value.co_code,
                value.co_consts,
                value.co_names,
                value.co_varnames,
                value.co_freevars,
            ]
        if kind is MethodType:
            return [value.__func__, value.__self__]
        if isinstance(value, ModuleType):
            return self._members_of_module(value)
        if isinstance(value, type):
            return self._members_of_class(value)
        if kind is FunctionType:
            return self._members_of_function(value)
        if kind is CACHED_FUNCTION:
            return [value.__wrapped__, *self._results_cached_by(value)]
        try:
            return self._members_of_instance(value)
        except Exception:
            if not has_digest:
                self.unreadable[part] = value
            return [kind, *_attributes(getattr(value, "__dict__", None))]

    def _digest_of_member(self, member: object, part: str, has_digest: bool) -> str:
        """The digest of a set's member, which must not depend on the members read before it."""
        seen = len(self._seen)
        digests = self._walk(member, part, has_digest)
        while len(self._seen) > seen:
            self._seen.popitem()
        return repr(digests)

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

    def _members_of_module(self, module: ModuleType) -> list[Any]:
        variables = vars(module)
        if not self._is_own(module.__name__, variables.get("__file__")):
            return [module.__name__]
        return [
            Variable(module.__name__, "", name, value)
            for name, value in variables.items()
            if not name.startswith("__") and not isinstance(value, ModuleType)
        ]

    def _members_of_class(self, kind: type) -> list[Any]:
        if not self._is_own(kind.__module__):
            return [kind.__module__, kind.__qualname__]
        members = [
            Variable(kind.__module__, kind.__qualname__, name, value)
            for name, value in vars(kind).items()
            if name not in IGNORED_MEMBERS and (not name.startswith("__") or callable(value))
        ]
        return [kind.__qualname__, kind.__bases__, *members]

    def _members_of_function(self, function: FunctionType) -> list[Any]:
        """A library's function is known by its name, but may still wrap one of the user's."""
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        closure = [Attribute(name, each) for name, cell in cells for each in _value_in(cell)]
        given = [function.__defaults__, function.__kwdefaults__, *closure]
        parts, variables = [function.__qualname__, *given], function.__globals__
        if not self._is_own(variables.get("__name__"), variables.get("__file__")):
            return [variables.get("__name__"), *parts, vars(function).get("__wrapped__")]
        steps = [
            step for code in _codes_in(function.__code__) for step in dis.get_instructions(code)
        ]
        names = [step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
        if variables.get(function.__name__) is function:
            names.append(function.__name__)
        attributes = [step.argval for step in steps if step.opcode in dis.hasname]
        used = self._variables(variables, names, attributes, set())
        return [function.__code__, *parts, *_attributes(vars(function)), *used]

    def _variables(
        self, variables: Mapping[str, Any], names: list[str], attributes: list[str], seen: set[str]
    ) -> Iterator[Variable]:
        """The variables called `names`. Where one is a module of the user's, its `attributes`."""
        for name in dict.fromkeys(names):
            value = variables.get(name)
            if not isinstance(value, ModuleType):
                if name in variables and not name.startswith("__"):
                    yield Variable(str(variables.get("__name__")), "", name, value)
            elif value.__name__ not in seen:
                seen.add(value.__name__)
                if self._is_own(value.__name__, file_of(value)):
                    yield from self._variables(vars(value), attributes, attributes, seen)

    def _results_cached_by(self, function: Any) -> list[Any]:
        """What `functools.cache` holds for a function of the user's, such as weights it loaded."""
        if not (self._with_variables and self._is_own(function.__module__)):
            return []
        # Only the garbage collector can look inside. It also lists the cache's own types.
        return [each for each in gc.get_referents(function) if not isinstance(each, type)]

    def _members_of_instance(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind.__module__.partition(".")[0] in IGNORED_MODULES or self._is_ignored(value):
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
            if not self._with_tensors:
                return []
            plain = value.detach().cpu()
            plain = plain.dequantize() if plain.is_quantized else plain.to_dense()
            data = plain.contiguous().flatten().view(torch.uint8).numpy()
            return [str(value.dtype), tuple(value.shape), hashlib.sha256(data).digest()]
        return self._reduced(value)

    def _is_ignored(self, value: object) -> bool:
        if isinstance(value, GENERATORS):
            is_shared = value is random.random.__self__ or value is np.random.random.__self__  # type: ignore[attr-defined]
            return is_shared or not self._with_generators
        # A RandomPolicy is seeded afresh for every game.
        return (
            type(value) is RandomPolicy
            or type(value).__name__ == "_lru_list_elem"  # A link inside `functools.lru_cache`.
            or value is os.environ
            or isinstance(value, logging.Logger | logging.Handler)
        )

    def _reduced(self, value: Any) -> list[Any]:
        """What pickle would store of it, which lets a class leave out its caches."""
        reduce = copyreg.dispatch_table.get(type(value))
        reduced = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(reduced, str):  # The name of a global, such as a built-in function.
            self._is_own(getattr(value, "__module__", None) or "builtins")
            return [reduced, getattr(value, "__wrapped__", None)]
        state = [each for state in reduced[2:3] for each in _attributes(state)]
        return [type(value), *reduced[:2], *state, *(tuple(each or ()) for each in reduced[3:5])]


def _attributes(state: Any) -> list[Any]:
    """An object's state, with each attribute under its name if the state is a dict of them."""
    if type(state) is dict and all(type(name) is str for name in state):
        return [Attribute(*each) for each in state.items()]
    return [state]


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


def _value_in(cell: CellType) -> list[Any]:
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
