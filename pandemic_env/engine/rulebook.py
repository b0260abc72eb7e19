"""All that the shared code needs of one game, and finding that game by its name."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Final

from mypy_extensions import i64

from pandemic_env.core.chance import Purpose, Stream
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
from pandemic_env.options.vocabulary import Vocabulary

GAMES: Final = ["board", "dice"]


class Rulebook:
    """Each method takes only the options, positions and states of its own game."""

    def __init__(
        self,
        name: str,
        vocabulary: Vocabulary,
        machine: Machine,
        storage: Storage,
        tensors: Tensors,
        endings: list[str],
        purposes: dict[str, Purpose],
    ) -> None:
        self.name = name
        self.vocabulary = vocabulary
        self.machine: Final = machine
        self.storage = storage
        self.tensors: Final = tensors
        self.endings = endings
        self.purposes = purposes  # the uses of chance

    def __reduce__(self) -> tuple[object, ...]:
        return rulebook_named, (self.name,)

    def resolve(self, preset: Any, options: dict[str, Any], position: Model | None) -> Options:
        """Check a preset and options. A position sets the number of players unless they do."""
        raise NotImplementedError

    def parse(self, position: Any) -> Model:
        """Check the form of a position."""
        raise NotImplementedError

    def variant(self, options: Options) -> BaseVariant:
        raise NotImplementedError

    def outcome_name(self, variant: BaseVariant, purpose: str, typed: object) -> str:
        """The item that a script of chance means."""
        raise NotImplementedError

    def blank(self, variant: BaseVariant) -> BaseState:
        raise NotImplementedError

    def begin(self, state: BaseState, position: Model | None, offers: Offers) -> None:
        """Deal a game or lay a position out in a blank state, and run to the first decision."""
        raise NotImplementedError

    def copy(self, state: BaseState) -> BaseState:
        raise NotImplementedError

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

    def restore(self, variant: BaseVariant, values: Any) -> BaseState:
        state = self.blank(variant)
        self.storage.fill(state, values)
        return state

    def project(self, state: BaseState, viewer: i64, known: BaseState) -> None:
        """Fill a state that has never held more than a view with what a seat knows."""
        raise NotImplementedError

    def tidy(self, known: BaseState) -> None:
        """Give equal knowledge one form, however it came about."""

    def sample(
        self, known: BaseState, viewer: i64, asked: bool, random: Stream, offers: Offers
    ) -> BaseState:
        """A whole state that gives this view, and the answers to its prompt."""
        raise NotImplementedError

    def encode(self, known: BaseState, viewer: i64, asked: bool, out: Writer) -> None:
        raise NotImplementedError

    def encode_referee(self, state: BaseState, out: Writer) -> None:
        raise NotImplementedError

    def text(self, state: BaseState, viewer: i64, asked: bool) -> str:
        raise NotImplementedError

    def position(self, state: BaseState) -> dict[str, Any]:
        raise NotImplementedError

    def known_position(self, known: BaseState, viewer: i64) -> dict[str, Any]:
        """The position of a view. A game with nothing face down has only the one position."""
        return self.position(known)

    def links(self, variant: BaseVariant) -> list[int]:
        """For each space, the set of those that are connected to it."""
        raise NotImplementedError

    def progress(self, state: BaseState, side: i64) -> i64:
        """The measure whose changes are the shaped reward. It reads only what every seat knows."""
        raise NotImplementedError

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
        mix = self.vocabulary.mixture(
            lambda name, given: self.resolve(name, given, position), preset, options
        )
        if mix.is_mixed and position is not None:
            mix.check_each(
                lambda entry: self.begin(self.blank(self.variant(entry)), position, Offers())
            )
        return mix


_IMPORTED: Final[dict[str, Rulebook]] = {}


def rulebook_named(game: object) -> Rulebook:
    """A game's rules are imported when they are first wanted."""
    name = game if isinstance(game, str) and game in GAMES else GAMES[lookup(game, GAMES, "game")]
    if name not in _IMPORTED:
        _IMPORTED[name] = import_module(f"pandemic_env.{name}.rulebook").RULEBOOK
    return _IMPORTED[name]


def choose_game(options: Mapping[str, Any]) -> tuple[Rulebook, dict[str, Any]]:
    """The game that the option `game` names, the board game by default, and the other options."""
    others = {key: value for key, value in options.items() if normalise(str(key)) != "game"}
    named = [value for key, value in options.items() if key not in others]
    return rulebook_named(named[-1] if named else GAMES[0]), others
