"""Many games that are stepped together, with a row of each array for each game."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pandemic_env.core import seats
from pandemic_env.engine.batched_games import BatchedGames
from pandemic_env.engine.game import Game
from pandemic_env.engine.layout import layout
from pandemic_env.engine.rulebook import choose_game
from pandemic_env.engine.view import View
from pandemic_env.errors import IllegalMoveError, OptionError
from pandemic_env.formats.positions import PositionSource
from pandemic_env.options.base import Options
from pandemic_env.options.mixture import Mixture
from pandemic_env.options.seeds import fresh_game_seed, game_seed

MAX_BATCH_SIZE = 1_000_000
# What each array of `out` must be able to hold. A mask has only 0 and 1, so a bool array will do.
_OUT_TYPES = {"observations": np.uint8, "masks": np.bool_, "rewards": np.float32, "dones": np.bool_}

Arrays = tuple[NDArray[Any], ...]


class Finished(NamedTuple):
    """A game that ended in the last step."""

    row: int
    seed: int
    options: Options
    game: Game


class Batch:
    """Many games that are stepped together through NumPy arrays. It is the fastest environment.

    Each game has a row in every array, and the row is for whichever seat decides in that game now.
    A game that ends is replaced by a new one in the same step. `Batch` interleaves every seat's
    decisions. With opposing sides, or with fixed policies in some seats, use `SideBatch`.

    `agents`, `sides`, `state()`, `game(row)` and `finished` are the referee's data, so keep them
    from a policy. Even who is asked is a secret, since it can show who holds an Event.

    Args:
        preset: A named set of options, such as `introductory` or `standard` (the default).
        size: The number of games.
        seed: Decides the series of games that is dealt. With None they are random.
        game: `board` or `dice`.
        position: A position, or its file, in which every game starts. Each game's seed shuffles
            the cards that the position leaves open.
        **options: Values that replace the preset's, such as `players=2` or `reward="shaped"`.
            `help(pandemic_env.env)` and `help(pandemic_env.dice_env)` list all presets and options.

    Attributes:
        layout: The `Layout`, which describes the observations and the action ids.
        finished: The `row`, `seed`, `options` and final `game` of each game that the last step
            ended.
        substituted: The rows whose illegal action the last step replaced.
        AGENTS, SIDES: The names of all the seats and sides that any game can have.

    Raises:
        OptionError: If the size, the preset or an option is wrong.

    Example:
        >>> import numpy as np
        >>> from pandemic_env import Batch, random_actions
        >>> batch = Batch("introductory", size=8, seed=0, players=2)
        >>> observations, masks = batch.reset()
        >>> actions = random_actions(masks, np.random.default_rng(0))
        >>> observations, masks, rewards, dones = batch.step(actions)
        >>> observations.shape == (8, batch.layout.size), rewards.shape, dones.shape
        (True, (8, 5), (8,))
    """

    AGENTS = seats.AGENTS
    SIDES = seats.SIDES

    def __init__(
        self,
        preset: str | None = None,
        *,
        size: int = 256,
        seed: int | None = None,
        game: str = "board",
        position: PositionSource | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(size, int | np.integer) or not 1 <= size <= MAX_BATCH_SIZE:
            raise OptionError(f"size is a whole number from 1 to {MAX_BATCH_SIZE}, not {size!r}")
        self._rules, options = choose_game({"game": game} | options)
        self.layout = layout(self._rules.name)
        self.size = int(size)
        self._position = None if position is None else self._rules.parse(position)
        self.mix = self._rules.resolve_mix(preset, options, self._position)
        self._preset, self._common = preset, self._rules.option_reader.without(options, ["mix"])
        self._deal(self.mix, None if seed is None else game_seed("training", seed, 0))
        self._started = False

    def _deal(self, mix: Mixture[Options], first_seed: int | None) -> None:
        """Deal every row. Without a seed the games are random, so that copies deal other ones."""
        first = fresh_game_seed() if first_seed is None else first_seed
        self._games = BatchedGames(self._rules, mix, self._position, self.size, first)
        self._first_seed = first_seed
        self._scripted: set[int] = set()  # the rows that were loaded with scripted chance
        self.finished: list[Finished] = []
        self.substituted: list[int] = []  # the rows whose illegal action the last step replaced

    @property
    def options(self) -> Options | Mixture[Options]:
        """The options or the mix of new games. Each game's own are in `game(row).options`."""
        return self.mix.options

    def set_mix(self, mix: Any) -> None:
        """Change the mix from which later games draw their options, as for a curriculum.

        Games in play go on, and the batch keeps its preset and its other options.

        Args:
            mix: As the option `mix`, such as `{"introductory": 1, "heroic": 2}`. None for no mix.

        Raises:
            OptionError: If an entry is wrong.
        """
        chosen = self._rules.resolve_mix(self._preset, self._common | {"mix": mix}, self._position)
        if self._started:
            self._games.set_mix(chosen)
        else:
            self._deal(chosen, self._first_seed)
        self.mix = chosen

    def reset(self, seed: int | None = None, *, out: Arrays | None = None) -> Arrays:
        """Deal a new game in every row.

        Args:
            seed: Starts a new series of games. Without one, the present series goes on.
            out: Two arrays to write into and return, instead of new ones.

        Returns:
            The observations, uint8 `[size, layout.size]`, and the masks, int8
            `[size, layout.actions]`, which are 1 at the legal actions.
        """
        self._check_out(out, 2)
        if seed is not None:
            self._deal(self.mix, game_seed("training", seed, 0))
        elif self._first_seed is None:
            self._deal(self.mix, None)
        elif self._started:
            self._deal(self.mix, self._games.next_seed)
        self._started = True
        return _copied_to_out(self.observe(), out)

    def observe(self) -> tuple[NDArray[np.uint8], NDArray[np.int8]]:
        """The present observations and masks."""
        observations, masks, _, _ = self._advance([-1] * self.size)
        return observations, masks

    def step(self, actions: ArrayLike, *, out: Arrays | None = None) -> Arrays:
        """Take one action in each game. If this raises an error, no game has changed.

        Args:
            actions: An action id for each row, or -1 to leave that row as it is.
            out: Four arrays to write into and return, instead of new ones.

        Returns:
            The observations and masks, as from `reset`; the rewards, float32 with a column for each
            of `SIDES`; and the dones, bool `[size]`. In a row that is done, the reward is from the
            game that ended, and the observation and mask are from the new one.

        Raises:
            IllegalMoveError: If an action is illegal, unless `illegal_action="substitute"`.
        """
        self._check_out(out, 4)
        ids, substituted = self._checked_actions(actions)
        self._check_scripts(ids)
        if self._first_seed is None:
            self._games.next_seed = fresh_game_seed()
        observations, masks, rewards, ended = self._advance(ids, out)
        self._started, self.substituted = True, substituted
        self.finished = [Finished(row, game.seed, game.options, game) for row, game in ended]
        dones = np.zeros(self.size, np.bool_)
        for row, _ in ended:
            dones[row] = True
            self._scripted.discard(row)
        return _copied_to_out((observations, masks, rewards, dones), out)

    def _advance(
        self, actions: list[int], out: Arrays | None = None
    ) -> tuple[NDArray[np.uint8], NDArray[np.int8], NDArray[np.float32], list[tuple[int, Game]]]:
        observations = _buffer(out[0] if out else None, (self.size, self.layout.size), np.uint8)
        masks = _buffer(out[1] if out else None, (self.size, self.layout.actions), np.int8)
        rewards = np.zeros((self.size, len(self.SIDES)), np.float32)
        flat = observations.data.cast("B"), masks.data.cast("B")
        return observations, masks, rewards, self._games.step(actions, rewards, *flat)

    def _checked_actions(self, actions: ArrayLike) -> tuple[list[int], list[int]]:
        """The ids to play, and the rows in which one is a substitute."""
        array = np.asarray(actions)
        if array.shape != (self.size,) or array.dtype.kind not in "iu":
            found = f"{array.dtype} of shape {array.shape}"
            raise IllegalMoveError(f"actions must be {self.size} whole numbers, not {found}")
        ids: list[int] = array.tolist()
        illegal = self._games.illegal_rows(ids)
        for row in illegal:
            game = self._games.games[row]
            if self.mix.illegal_action == "raise":
                try:
                    game.apply(ids[row])
                except IllegalMoveError as error:
                    raise IllegalMoveError(f"row {row}: {error}") from None
            ids[row] = game.legal_actions()[0]
        return ids, illegal

    def _check_scripts(self, ids: list[int]) -> None:
        """Try the step on a copy of each scripted game, since a wrong script fails mid-step."""
        for row in sorted(self._scripted):
            if ids[row] != -1:
                try:
                    self._games.games[row].copy().apply(ids[row])
                except OptionError as error:
                    raise OptionError(f"row {row}: {error}") from None

    def _check_out(self, out: Arrays | None, arrays: int) -> None:
        if out is None:
            return
        widths = [(self.layout.size,), (self.layout.actions,), (len(self.SIDES),), ()]
        shapes = [(self.size, *width) for width in widths[:arrays]]
        if [getattr(array, "shape", None) for array in out] != shapes:
            raise OptionError(f"out must be {arrays} arrays of the shapes {shapes}")
        for array, (name, kind) in zip(out, _OUT_TYPES.items(), strict=False):
            if not (array.flags.writeable and np.can_cast(kind, array.dtype)):
                raise OptionError(
                    f"out's array for the {name} must be writable, and able to hold {kind.__name__}"
                )

    @property
    def agents(self) -> NDArray[np.int64]:
        """Who decides in each row, as an index into `AGENTS`."""
        return np.array(self._games.agents(), np.int64)

    @property
    def sides(self) -> NDArray[np.int64]:
        """The side that decides in each row, as an index into `SIDES`."""
        return np.array(self._games.sides(), np.int64)

    @property
    def turns(self) -> NDArray[np.int64]:
        """The number of turns that have begun in each row's game."""
        return np.array([game.turns for game in self._games.games], np.int64)

    def state(self) -> NDArray[np.uint8]:
        """Each row's whole state as an array, secrets included, for a central critic."""
        return np.frombuffer(self._games.states(), np.uint8).reshape(self.size, -1)

    def game(self, row: int) -> Game:
        """The `Game` in a row, secrets included. It is not a copy: copy it before playing on it."""
        if not isinstance(row, int | np.integer) or not 0 <= row < self.size:
            raise OptionError(f"a row is a whole number from 0 to {self.size - 1}, not {row!r}")
        return self._games.games[row]

    def view(self, row: int, news: bool = False) -> View:
        """The `View` of the seat that decides in a row. `news` is as in `Game.view`."""
        game = self.game(row)
        return game.view(game.agent, news)

    def load(self, row: int, game: Game) -> None:
        """Put a copy of a game in a row. `observe()` then gives the arrays that include it."""
        self.game(row)
        if not isinstance(game, Game) or game.result is not None:
            raise OptionError("a row takes a Game that isn't over")
        if game.rules is not self._rules:
            raise OptionError(
                f"this batch plays the {self._rules.name} game, not {game.rules.name}"
            )
        self._games.games[row] = game.copy()
        if game.origin.script is not None:
            self._scripted.add(row)
        self._started = True


def _buffer(given: NDArray[Any] | None, shape: tuple[int, int], kind: type) -> NDArray[Any]:
    """The caller's array if the engine can write straight into it, or else a new one."""
    if given is not None and given.dtype == kind and given.flags.c_contiguous:
        return given
    return np.empty(shape, kind)


def _copied_to_out(arrays: Arrays, out: Arrays | None) -> Arrays:
    if out is None:
        return arrays
    for target, array in zip(out, arrays, strict=True):
        if target is not array:
            target[...] = array
    return tuple(out)
