"""Saves and replays: one format, which names moves and chance outcomes rather than ids."""

import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, TypeAdapter, ValidationError

from pandemic_env.core.chance import Script
from pandemic_env.core.state import BaseVariant
from pandemic_env.engine.rulebook import GAMES, Rulebook, choose_game
from pandemic_env.errors import FileFormatError, OptionError, PandemicError, explain
from pandemic_env.files import check_version, encode_json, read_json, write_atomically
from pandemic_env.names import NUMBER, Model, normalise, one_of, with_known_keys

if TYPE_CHECKING:
    from pandemic_env.engine.game import Game

VERSION = 1
# The uses of chance that roll or draw one item at a time. The others are shuffles.
_SINGLE = {
    "board": {"hinterlands_die"},
    "dice": {"events", "bag", "infection_die", "player_die", "cure_die", "hot_zone_die"},
}
_Item = Annotated[str | int, NUMBER]
_SHUFFLES: TypeAdapter[list[list[_Item]]] = TypeAdapter(list[list[_Item]])


def _one_item(outcome: Any) -> Any:
    """It may be given bare."""
    items = outcome if isinstance(outcome, list | tuple) else [outcome]
    if len(items) > 1:
        raise OptionError("each roll or draw is one item, so list them with no inner brackets")
    return items


_ROLLS: TypeAdapter[list[list[_Item]]] = TypeAdapter(
    list[Annotated[list[_Item], BeforeValidator(_one_item)]]
)


def checked_script(rules: Rulebook, variant: BaseVariant, chance: Mapping[str, Any]) -> Script:
    if not isinstance(chance, Mapping):
        raise OptionError(f"chance maps each use of chance to its outcomes, not {chance!r:.60}")
    return {
        purpose: [
            [rules.outcome_name(variant, purpose, item) for item in items]
            for items in _outcomes(rules, purpose, outcomes)
        ]
        for purpose, outcomes in with_known_keys(chance, rules.purposes, "use of chance").items()
    }


def _outcomes(rules: Rulebook, purpose: str, outcomes: Any) -> list[list[_Item]]:
    try:
        return (_ROLLS if purpose in _SINGLE[rules.name] else _SHUFFLES).validate_python(outcomes)
    except ValidationError as error:
        raise OptionError(f"chance: {purpose}: {explain(error)}") from None


class Replay(Model):
    """A game up to some prompt. The seed matters only for what is played after that."""

    format: Literal["pandemic-env replay"] = "pandemic-env replay"
    version: int = VERSION
    game: Annotated[str, one_of(GAMES, "game")] = "board"
    options: dict[str, Any]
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
            return cls.model_validate(data)
        except ValidationError as error:
            raise FileFormatError(f"{path} is not a replay: {explain(error)}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.encoded())

    def encoded(self) -> bytes:
        return encode_json(self.model_dump(mode="json", exclude=None if self.seats else {"seats"}))

    def games(self) -> Iterator["Game"]:
        """The game at its start, and after each move."""
        from pandemic_env.engine.game import Game

        try:
            rules, options = choose_game({"game": self.game} | self.options)
            if rules.name != self.game and "game" in self.model_fields_set:
                raise OptionError(f"game is {self.game!r}, but {rules.name!r} in the options")
            game = Game.start(
                rules.resolve(None, options, None), self.seed, self.position, self.chance
            )
        except (PandemicError, TypeError) as error:
            raise FileFormatError(f"the start of the replay: {error}") from None
        yield game.copy()
        for number, (agent, move) in enumerate(self.moves, 1):
            try:
                if normalise(agent) != game.agent:
                    raise FileFormatError(f"it is {game.agent}'s decision, not {agent}'s")
                game.play(move, partial=number == len(self.moves))
            except PandemicError as error:
                raise FileFormatError(f"move {number} of the replay: {error}") from None
            yield game.copy()

    def final_game(self) -> "Game":
        *_, game = self.games()
        return game
