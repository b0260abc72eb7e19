"""`Replay`: the one format of saves and replays. It holds moves and chance by name, not by id."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, ValidationError

from pandemic_env.engine.rulebook import GAMES, choose_game, rulebook_named
from pandemic_env.errors import FileFormatError, OptionError, PandemicError
from pandemic_env.formats.files import check_version, encode_json, read_json, write_atomically
from pandemic_env.formats.messages import explain
from pandemic_env.formats.schemas import NUMBER, Model, one_of
from pandemic_env.formats.spelling import normalise
from pandemic_env.options.base import Options

if TYPE_CHECKING:
    from pandemic_env.engine.game import Game

VERSION = 2


class Replay(Model):
    """The record of a game up to some prompt or to its end, including its secrets.

    Get one from `game.replay()` or `Replay.load(path)`.

    A replay of version 1 has no answers to the few prompts that came with version 2. It keeps its
    own `moves`, and is played with a `pass` at each of those prompts, so it ends as it did.
    `final_game().replay()` gives the same game in the current version.

    Attributes:
        format, version: The name and version of the file format.
        game: `board` or `dice`.
        options: The game's options, as plain data.
        components: The component values that were in play. They are stored because a later release
            may correct a stand-in.
        position: The position that the game started from, or None for the usual set-up.
        seed: The game's seed. It matters only for what is played after the last move.
        chance: The outcome of every shuffle and roll so far, as `Game.new` takes them.
        moves: The agent and the words of each move, in order.
        seats: In a save from the terminal, who takes each seat when the game goes on: `human`, a
            baseline, or `other` for any other agent.
        played_by: The name of whoever played each seat, or None if that was not recorded. The names
            are only text: no policy is loaded from them, and `==` ignores them.

    Example:
        >>> from pandemic_env import Game
        >>> game = Game.from_position({"players": [{}, {}]})
        >>> game.play("drive chicago")
        >>> replay = game.replay()
        >>> replay.moves
        [('player_0', 'drive chicago')]
        >>> [each.position()["players"][0]["city"] for each in replay.games()]
        ['atlanta', 'chicago']
    """

    format: Literal["pandemic-env replay"] = "pandemic-env replay"
    version: Annotated[int, NUMBER, Field(ge=1, le=VERSION)] = VERSION
    game: Annotated[str, one_of(GAMES, "game")] = "board"
    options: dict[str, Any]
    components: dict[str, Any] | None = None
    position: dict[str, Any] | None = None
    seed: int = 0
    chance: dict[str, Any]
    moves: list[tuple[str, str]]
    seats: dict[str, str] | None = None
    played_by: dict[str, str] | None = None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Replay):
            return NotImplemented
        return vars(self) | {"played_by": None} == vars(other) | {"played_by": None}

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a replay or a saved game. Its moves are checked later, when they are played.

        Args:
            path: A JSON file that `Replay.save` or `Game.save` wrote.

        Returns:
            The replay.

        Raises:
            FileFormatError: The file is missing, is not a replay, or has a newer version.

        Example:
            >>> from pandemic_env import Game, Replay
            >>> Game.new(players=2, seed=0).save("game.json")
            >>> Replay.load("game.json").options["players"]
            2
        """
        data = read_json(path)
        check_version(data, VERSION, path)
        try:
            replay = cls.model_validate(data)
        except ValidationError as error:
            raise FileFormatError(f"{path} is not a replay: {explain(error)}") from None
        if replay.played_by is None and replay.seats:
            replay = replay.with_names(replay.seats)
        has_version = "version" in replay.model_fields_set
        return replay if has_version else replay.model_copy(update={"version": 1})

    def with_names(self, played_by: Mapping[str, str]) -> Self:
        """A copy that records who played each seat.

        Args:
            played_by: A name for each seat, which may be any text.

        Returns:
            The same game, with these names as its `played_by`.

        Example:
            >>> from pandemic_env import Game
            >>> replay = Game.new(players=2, seed=0).replay()
            >>> replay.with_names({"player_0": "ours", "player_1": "heuristic"}).played_by
            {'player_0': 'ours', 'player_1': 'heuristic'}
        """
        # A path may hold bytes that are not Unicode, and a replay with those could not be read.
        names = {seat: str(n).encode(errors="replace").decode() for seat, n in played_by.items()}
        return self.model_copy(update={"played_by": names})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the replay to a JSON file. A file that exists is replaced."""
        write_atomically(path, self.encoded())

    def encoded(self) -> bytes:
        """The bytes that `save` writes."""
        left_out = {key for key in ("seats", "played_by") if not getattr(self, key)}
        if self.version == 1 and self.played_by == self.seats:  # `load` took them from `seats`.
            left_out.add("played_by")
        return encode_json(self.model_dump(mode="json", exclude=left_out))

    def games(self) -> Iterator["Game"]:
        """Play the replay from its start.

        Yields:
            A separate `Game` at the start, and another after each move.

        Raises:
            FileFormatError: The start is not valid, or a move is illegal.
        """
        try:
            options = self._resolved()
            rules = rulebook_named(options.game)
            game: Game = rules.start_game(options, self.seed, self.position, self.chance)
            self._migrate(game)
        except (PandemicError, TypeError) as error:
            raise FileFormatError(f"the start of the replay: {error}") from None
        yield game.copy()
        for number, (agent, move) in enumerate(self.moves, 1):
            try:
                if normalise(agent) != game.agent:
                    raise FileFormatError(f"it is {game.agent}'s decision, not {agent}'s")
                game.play(move, partial=number == len(self.moves))
                self._migrate(game)
            except PandemicError as error:
                raise FileFormatError(f"move {number} of the replay: {error}") from None
            yield game.copy()

    def _migrate(self, game: "Game") -> None:
        """Pass at each prompt that this replay's version has no answer to."""
        if self.version == VERSION:
            return
        migration = import_module(f"pandemic_env.{game.rules.name}.migration")
        while game.agent and migration.is_missing_from_version_1(game.true_state, game.offers):
            game.play("pass")

    def _resolved(self) -> Options:
        """The options, with the stored component values if those differ from today's."""
        rules, options = choose_game({"game": self.game} | self.options)
        if rules.name != self.game and "game" in self.model_fields_set:
            raise OptionError(f"game is {self.game!r}, but {rules.name!r} in the options")
        if self.components is None:
            return rules.resolve(None, options, None)
        with suppress(OptionError):  # The options may name an Event that only the replay defines.
            if (
                given := rules.resolve(None, options, None)
            ).components_in_play() == self.components:
                return given
        return rules.resolve(None, options | {"components": self.components}, None)

    def final_game(self) -> "Game":
        """The game after the last move, from which play can go on. It raises as `games` does."""
        *_, game = self.games()
        return game
