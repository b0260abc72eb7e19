"""Mixtures: weighted lists of option sets, from which each game's seed draws one.

Nothing here knows a game's rules. A game supplies its `Vocabulary` and a function that resolves.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from numbers import Real
from typing import Annotated, Any, Generic, Protocol, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from pandemic_env.errors import OptionError, PandemicError, explain
from pandemic_env.names import NUMBER, lookup, normalise, with_known_keys
from pandemic_env.options import refuse_other_games
from pandemic_env.seeds import mix_point

# What an entry may hold besides options.
ENTRY_KEYS = ("preset", "weight", "name", "options", "game")
# Options of the environment rather than of one game.
SAME_IN_ALL = ("illegal_action", "render_mode")
_WEIGHT: TypeAdapter[float] = TypeAdapter(
    Annotated[float, NUMBER, Field(ge=0, allow_inf_nan=False)]
)


class Seating(Protocol):
    """The seats and sides of one set of options, or of all those in a mixture."""

    @property
    def agents(self) -> tuple[str, ...]: ...

    @property
    def sides(self) -> tuple[str, ...]: ...

    def side_of(self, agent: str) -> str: ...

    def as_dict(self) -> dict[str, Any]: ...


Resolved = TypeVar("Resolved", bound=Seating, covariant=True)


@dataclass(frozen=True)
class Entry(Generic[Resolved]):
    """One set of options. Without a `mix` there is only one, and it has no name."""

    options: Resolved
    weight: float = 1.0
    name: str = ""


class Mixture(Generic[Resolved]):
    """Resolved entries. `agents` and `sides` are their union, those of weight 0 included."""

    def __init__(self, entries: Iterable[Entry[Resolved]]) -> None:
        self.entries = tuple(entries)
        self._bounds = list(accumulate(entry.weight for entry in self.entries))
        if not 0 < self._bounds[-1] < math.inf:
            raise OptionError(f"mix: the weights add up to {self._bounds[-1]:g}")
        self._sides = {
            agent: entry.options.side_of(agent)
            for entry in self.entries
            for agent in entry.options.agents
        }
        self.sides = tuple(dict.fromkeys(self._sides.values()))
        self.agents = tuple(sorted(self._sides, key=lambda a: self.sides.index(self._sides[a])))
        self.illegal_action, self.render_mode = map(self._same_in_all, SAME_IN_ALL)

    def __repr__(self) -> str:
        return f"Mixture({list(self.entries)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mixture) and self.entries == other.entries

    def _same_in_all(self, option: str) -> Any:
        values = {getattr(entry.options, option) for entry in self.entries}
        if len(values) > 1:
            raise OptionError(f"mix: {option} must be the same in every entry; give it beside mix")
        return values.pop()

    @property
    def is_mixed(self) -> bool:
        return bool(self.entries[0].name)

    @property
    def options(self) -> "Resolved | Mixture[Resolved]":
        """What the user asked for: this mixture, or without a `mix` the one set of options."""
        return self if self.is_mixed else self.entries[0].options

    def side_of(self, agent: str) -> str:
        return self._sides[self.agents[lookup(agent, self.agents, "agent")]]

    def index(self, seed: int) -> int:
        """The place in `entries` that a game's seed draws."""
        if len(self._bounds) == 1:
            return 0
        return bisect_right(self._bounds, mix_point(seed) * self._bounds[-1])

    def draw(self, seed: int) -> Entry[Resolved]:
        return self.entries[self.index(seed)]

    def check_each(self, check: Callable[[Resolved], object]) -> None:
        """Try every entry that can be drawn, so that no fault waits for an unlucky seed."""
        for number, entry in enumerate(self.entries, 1):
            if not self.is_mixed:
                check(entry.options)
            elif entry.weight:
                with _blaming(number, entry.name):
                    check(entry.options)

    def as_dict(self) -> dict[str, Any]:
        """Plain options that resolve to the same again."""
        if not self.is_mixed:
            return self.entries[0].options.as_dict()
        listed = [{"name": e.name, "weight": e.weight} | e.options.as_dict() for e in self.entries]
        # A game that isn't the default is named once, beside the list.
        games = [entry.pop("game") for entry in listed if "game" in entry]
        return ({"game": games[0]} if games else {}) | {"mix": listed}


@dataclass(frozen=True)
class Vocabulary:
    """A game's options and presets by name, with which a `mix` is read as people write it."""

    options: Sequence[str]
    presets: Sequence[str]

    @property
    def names(self) -> tuple[str, ...]:
        """Every option that a face or a command takes."""
        return (*self.options, "mix")

    def mixture(
        self,
        resolve: Callable[[Any, dict[str, Any]], Resolved],
        preset: Any,
        options: Mapping[str, Any],
    ) -> Mixture[Resolved]:
        """An entry's own preset and options come before those given beside `mix`."""
        refuse_other_games([preset, *options], (*self.presets, *self.names))
        common = with_known_keys(options, self.names, "option")
        if (mix := common.pop("mix", None)) is None:
            return Mixture([Entry(resolve(preset, common))])
        if preset is not None:
            lookup(preset, self.presets, "preset")
        entries = []
        for number, own in enumerate(self._entries(mix), 1):
            name, weight, own_preset = (own.pop(key, None) for key in ("name", "weight", "preset"))
            with _blaming(number, name or own_preset):
                chosen, game = preset if own_preset is None else own_preset, own.pop("game", None)
                resolved = resolve(chosen, common | own)
                if game is not None and normalise(str(game)) != getattr(resolved, "game", None):
                    raise OptionError(f"game={game!r:.60} must be given beside mix")
                name = _describe(chosen, own, resolved) if name in (None, "") else str(name)
                entries.append(Entry(resolved, _checked_weight(weight), name))
        return Mixture(entries)

    def without(self, options: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
        """The options less those named, whether they stand beside `mix` or in its entries."""
        gone = set(names)
        kept = {normalise(key): options[key] for key in options if normalise(key) not in gone}
        if gone and kept.get("mix") is not None:
            entries = self._entries(kept["mix"])
            kept["mix"] = [{key: own[key] for key in own if key not in gone} for own in entries]
        return kept

    def changed(self, options: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        """Later changes replace the entries' values too, unless they come with a new `mix`."""
        return self.without(options, changes) | dict(changes)

    def _entries(self, mix: Any) -> list[dict[str, Any]]:
        """Each entry as one flat mapping."""
        entries = []
        for number, item in enumerate(self._items(mix), 1):
            with _blaming(number):
                entries.append(self._flat(item))
        if not entries:
            raise OptionError("mix: the list is empty")
        return entries

    def _items(self, mix: Any) -> Sequence[Any]:
        if isinstance(mix, Mixture):
            plain = mix.as_dict()
            return plain.get("mix") or [plain]
        if isinstance(mix, list | tuple):
            return mix
        if isinstance(mix, str) or (isinstance(mix, Mapping) and self._is_one_entry(mix)):
            return [mix]
        if isinstance(mix, Mapping):
            return [{key: value} for key, value in mix.items()]
        raise OptionError(f"mix: expected a list of presets or option sets, not {mix!r:.60}")

    def _is_one_entry(self, mapping: Mapping[Any, Any]) -> bool:
        return any(normalise(str(key)) in (*ENTRY_KEYS, *self.names) for key in mapping)

    def _flat(self, item: Any) -> dict[str, Any]:
        if isinstance(item, str):
            return {"preset": item}
        if isinstance(item, list | tuple) and len(item) == 2:
            weight, inner = item if isinstance(item[0], Real) else reversed(item)
            return _joined(self._plain(inner), {"weight": weight})
        if isinstance(item, Mapping) and len(item) == 1 and not self._is_one_entry(item):
            ((key, value),) = item.items()
            return self._headed(str(key), value)
        return self._plain(item)

    def _headed(self, heading: str, value: Any) -> dict[str, Any]:
        """`lab: 2`, `lab: {players: 2}` or `hard: {epidemics: 6}`."""
        is_preset = normalise(heading) in self.presets
        if isinstance(value, Mapping):
            return {"preset" if is_preset else "name": heading} | self._plain(value)
        if not is_preset:
            lookup(heading, (*self.presets, *self.options, *ENTRY_KEYS), "preset or option")
        return {"preset": heading, "weight": value}

    def _plain(self, item: Any) -> dict[str, Any]:
        if isinstance(item, str):
            return {"preset": item}
        if not isinstance(item, Mapping):
            raise OptionError(f"expected a preset's name or a set of options, not {item!r:.60}")
        refuse_other_games(item, self.names)
        own: dict[str, Any] = with_known_keys(item, (*ENTRY_KEYS, *self.names), "option")
        inner = own.pop("options", None) or {}
        if not isinstance(inner, Mapping):
            raise OptionError(f"options: expected a set of options, not {inner!r:.60}")
        own = _joined(own, with_known_keys(inner, ("preset", "game", *self.names), "option"))
        if "mix" in own:
            raise OptionError("an entry cannot have a mix of its own")
        return own


def _joined(one: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    if twice := sorted(one.keys() & other.keys()):
        raise OptionError(f"{twice[0]!r} is given twice")
    return one | other


def _checked_weight(weight: Any) -> float:
    try:
        return 1.0 if weight is None else _WEIGHT.validate_python(weight)
    except ValidationError as error:
        raise OptionError(f"weight: {explain(error)}") from None


def _describe(preset: str | None, own: Iterable[str], resolved: Seating) -> str:
    """A name such as `lab players=2`."""
    values = resolved.as_dict()
    words = [] if preset is None else [normalise(preset)]
    for option in own:
        value = values[option]
        if isinstance(value, list):
            value = "+".join(value) or "none"
        words.append(option if isinstance(value, dict) else f"{option}={value}".lower())
    return " ".join(words) or "default"


@contextmanager
def _blaming(number: int, name: object = None) -> Iterator[None]:
    """Say which entry an error is about."""
    try:
        yield
    except PandemicError as error:
        named = f" ({name!s:.60})" if name else ""
        raise type(error)(f"mix entry {number}{named}: {error}") from None
