"""`Rulebook`: the interface through which shared code reaches the board game or the dice game."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Final

from mypy_extensions import i64

from pandemic_env.core.chance import Purpose, Stream
from pandemic_env.core.footprints import Footprints
from pandemic_env.core.history import History
from pandemic_env.core.machine import Machine
from pandemic_env.core.offers import Offers
from pandemic_env.core.state import BaseState, BaseVariant
from pandemic_env.core.storage import Storage
from pandemic_env.core.tensors import Tensors
from pandemic_env.core.writer import Writer
from pandemic_env.engine.clock import Clock
from pandemic_env.formats.schemas import Model
from pandemic_env.formats.spelling import lookup, normalise
from pandemic_env.options.base import Options
from pandemic_env.options.mixture import Mixture
from pandemic_env.options.reader import OptionReader

GAMES: Final = ["board", "dice"]


class Rulebook:
    """The rules of one game, as the shared code calls them. Each game has one instance.

    Each method takes only the options, positions and states of that game. A state called `known`
    holds only what the seat `viewer` knows, and `asked` says whether that seat must decide now.
    """

    def __init__(
        self,
        name: str,
        option_reader: OptionReader,
        machine: Machine,
        storage: Storage,
        tensors: Tensors,
        history: History,
        endings: list[str],
        purposes: dict[str, Purpose],
    ) -> None:
        self.name = name
        self.option_reader = option_reader
        self.machine: Final = machine
        self.storage = storage
        self.tensors: Final = tensors
        self.history: Final = history
        self.endings = endings
        self.purposes = purposes  # the uses of chance

    def __reduce__(self) -> tuple[object, ...]:
        return rulebook_named, (self.name,)

    def resolve(self, preset: Any, options: dict[str, Any], position: Model | None) -> Options:
        """Check a preset and options. A position sets the number of players unless they do."""
        raise NotImplementedError

    def parse(self, position: Any) -> Model:
        """Check a position's keys and types. `begin` checks it against the rules."""
        raise NotImplementedError

    def variant(self, options: Options) -> BaseVariant:
        """The options in the form that the rules read."""
        raise NotImplementedError

    def outcome_name(self, variant: BaseVariant, purpose: str, typed: object) -> str:
        """The standard name of an item that a user typed in scripted chance."""
        raise NotImplementedError

    def blank(self, variant: BaseVariant) -> BaseState:
        """An empty state, for `begin`, `project` or `restore` to fill."""
        raise NotImplementedError

    def begin(self, state: BaseState, position: Model | None, offers: Offers) -> None:
        """Deal a game or lay a position out in a blank state, and run to the first decision."""
        raise NotImplementedError

    def copy(self, state: BaseState) -> BaseState:
        raise NotImplementedError

    def add_parts(self, state: BaseState, footprints: Footprints) -> None:
        """List the objects that most steps read, apart from those that every `BaseState` has."""

    def start_game(
        self, options: Options, seed: Any, position: Any, chance: Mapping[str, Any]
    ) -> Any:
        """The `Game` that a replay begins with."""
        raise NotImplementedError

    def sample_game(self, view: Any, seed: Any) -> Any:
        """The `Game` of `view.sample_world(seed)`."""
        raise NotImplementedError

    def clock(self, variant: BaseVariant) -> Clock:
        """A new clock for one game in the parallel environment."""
        return Clock(self.copy)

    def has_private_hands(self, variant: BaseVariant) -> bool:
        """Whether each seat hides its hand even from its own side."""
        return False

    def is_hidden_window(self, state: BaseState) -> bool:
        """Whether the prompt is a window, in a game where some seat can't tell who is asked."""
        return False

    def restore(self, variant: BaseVariant, values: Any) -> BaseState:
        """The state whose values `storage.dump` gave."""
        state = self.blank(variant)
        self.storage.fill(state, values)
        return state

    def project(self, state: BaseState, viewer: i64, known: BaseState) -> None:
        """Copy what a seat knows into `known`.

        `known` must be blank, or have been filled only by this method, so that it holds no secret.
        """
        raise NotImplementedError

    def tidy(self, known: BaseState) -> None:
        """Put a seat's knowledge in a canonical form, so that equal knowledge compares equal."""

    def sample(
        self, known: BaseState, viewer: i64, asked: bool, random: Stream, offers: Offers
    ) -> BaseState:
        """A random full state that fits a view. Its legal ids are put in `offers`."""
        raise NotImplementedError

    def encode(self, known: BaseState, viewer: i64, asked: bool, out: Writer) -> None:
        """Write a seat's observation, apart from the tensor `history`."""
        raise NotImplementedError

    def encode_history(self, known: BaseState, viewer: i64, out: Writer) -> None:
        """Write the tensor `history`, which follows all that `encode` writes."""
        raise NotImplementedError

    def observation_size(self, history: i64) -> i64:
        """The number of entries in an observation, with this value of the option `history`."""
        return self.tensors.size + history * self.history.width

    def encode_referee(self, state: BaseState, out: Writer) -> None:
        """Write the array of `Game.state`."""
        raise NotImplementedError

    def text(self, state: BaseState, viewer: i64, asked: bool) -> str:
        raise NotImplementedError

    def position(self, state: BaseState) -> dict[str, Any]:
        raise NotImplementedError

    def known_position(self, known: BaseState, viewer: i64) -> dict[str, Any]:
        """The position as a seat knows it. In a game with no secrets, that is the whole of it."""
        return self.position(known)

    def links(self, variant: BaseVariant) -> list[int]:
        """For each space, the set of those that are connected to it."""
        raise NotImplementedError

    def progress(self, state: BaseState, side: i64) -> i64:
        """The measure whose changes are the shaped reward.

        It reads only what every seat knows, except under the reward `privileged`.
        """
        raise NotImplementedError

    def survival(self, state: BaseState, side: i64) -> i64:
        """What the reward `survival` adds to `progress`."""
        raise NotImplementedError

    def rewarded_progress(self, state: BaseState, side: i64) -> i64:
        """The measure whose changes this game's option `reward` pays."""
        total: i64 = 0
        if state.seating.shaped:
            total = self.progress(state, side)
        if state.seating.survival:
            total += self.survival(state, side)
        return total

    def side_won(self, state: BaseState, side: i64) -> bool:
        raise NotImplementedError

    def cures(self, state: BaseState) -> i64:
        raise NotImplementedError

    def score(self, state: BaseState, side: i64) -> i64:
        return self.cures(state)

    def resolve_mix(
        self, preset: Any, options: Mapping[str, Any], position: Model | None = None
    ) -> Mixture[Options]:
        """Check options that may hold a `mix`. A position must fit every entry."""
        mix = self.option_reader.mixture(
            lambda name, given: self.resolve(name, given, position), preset, options
        )
        if mix.is_mixed and position is not None:
            mix.check_each(
                lambda entry: self.begin(self.blank(self.variant(entry)), position, Offers())
            )
        return mix


_IMPORTED: Final[dict[str, Rulebook]] = {}


def rulebook_named(game: object) -> Rulebook:
    """The rulebook of `board` or `dice`. A game's rules are imported on first use."""
    name = game if isinstance(game, str) and game in GAMES else GAMES[lookup(game, GAMES, "game")]
    if name not in _IMPORTED:
        _IMPORTED[name] = import_module(f"pandemic_env.{name}.rulebook").RULEBOOK
    return _IMPORTED[name]


def choose_game(options: Mapping[str, Any]) -> tuple[Rulebook, dict[str, Any]]:
    """The game that the option `game` names, the board game by default, and the other options."""
    others = {key: value for key, value in options.items() if normalise(str(key)) != "game"}
    named = [value for key, value in options.items() if key not in others]
    return rulebook_named(named[-1] if named else GAMES[0]), others
