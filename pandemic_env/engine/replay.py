"""Saves and replays: one format, which names moves and chance outcomes rather than ids."""

import os
from collections.abc import Iterator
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
    """A game up to some prompt. The seed matters only for what is played after that.

    A replay of version 1 has no answers to the few prompts that came with version 2. It keeps its
    own `moves`, and is played with a `pass` at each of those prompts, so it ends as it did.
    `final_game().replay()` gives the same game in the current version.
    """

    format: Literal["pandemic-env replay"] = "pandemic-env replay"
    version: Annotated[int, NUMBER, Field(ge=1, le=VERSION)] = VERSION
    game: Annotated[str, one_of(GAMES, "game")] = "board"
    options: dict[str, Any]
    # The values that were in play, since a later release may correct a stand-in.
    components: dict[str, Any] | None = None
    position: dict[str, Any] | None = None
    seed: int = 0
    chance: dict[str, Any]
    moves: list[tuple[str, str]]
    # Who sat where in a game at the terminal. They are only labels: nothing here loads one.
    seats: dict[str, str] | None = None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        data = read_json(path)
        check_version(data, VERSION, path)
        try:
            replay = cls.model_validate(data)
        except ValidationError as error:
            raise FileFormatError(f"{path} is not a replay: {explain(error)}") from None
        has_version = "version" in replay.model_fields_set
        return replay if has_version else replay.model_copy(update={"version": 1})

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.encoded())

    def encoded(self) -> bytes:
        return encode_json(self.model_dump(mode="json", exclude=None if self.seats else {"seats"}))

    def games(self) -> Iterator["Game"]:
        """The game at its start, and after each move."""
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
        rules, options = choose_game({"game": self.game} | self.options)
        if rules.name != self.game and "game" in self.model_fields_set:
            raise OptionError(f"game is {self.game!r}, but {rules.name!r} in the options")
        if self.components is None:
            return rules.resolve(None, options, None)
        with suppress(OptionError):  # They may name an Event that only the stored values have.
            if (
                given := rules.resolve(None, options, None)
            ).components_in_play() == self.components:
                return given
        return rules.resolve(None, options | {"components": self.components}, None)

    def final_game(self) -> "Game":
        *_, game = self.games()
        return game
