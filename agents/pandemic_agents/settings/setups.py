"""A game as a user describes it, in a command, a config or a suite."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Final

from pandemic_env.engine.game import Game
from pandemic_env.engine.rulebook import Rulebook, choose_game
from pandemic_env.formats.positions import read_position
from pandemic_env.formats.spelling import lookup
from pandemic_env.options.base import Options
from pandemic_env.options.mixture import Mixture

MAX_GAMES: Final = 10_000_000


@dataclass(frozen=True)
class Setup:
    """A game as the user described it, so that a later option can still replace part of it."""

    preset: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    position: Mapping[str, Any] | None = None

    @property
    def rules(self) -> Rulebook:
        return choose_game(self.options)[0]

    def resolve(self) -> Mixture[Options]:
        rules, options = choose_game(self.options)
        position = None if self.position is None else rules.parse(self.position)
        mix = rules.resolve_mix(self.preset, options, position)
        if position is not None:
            Game.start(mix.draw(0).options, 0, position)  # Finds its faults before a worker does.
        return mix

    def portable(self) -> "Setup":
        """The same games with every option spelt out, and so a components file's values."""
        return Setup(None, self.resolve().as_dict(), self.position)


def choose_setup(trained: Setup, preset: str | None, settings: Mapping[str, Any]) -> Setup:
    """Apply a user's preset and settings, which are options and perhaps a `position`.

    Another preset or position keeps only the game of `trained`. Another game keeps nothing.
    """
    rules, others = choose_game({"game": trained.rules.name, **settings})
    setup = trained if keeps(trained, preset, settings) else Setup(preset, {"game": rules.name})
    if "position" in others:
        setup = replace(setup, position=read_position(others.pop("position")))
    names = ("game", *rules.vocabulary.names)
    changes = {names[lookup(key, names, "option")]: value for key, value in others.items()}
    return replace(setup, options=rules.vocabulary.changed(setup.options, changes))


def keeps(trained: Setup, preset: str | None, settings: Mapping[str, Any]) -> bool:
    """Whether `choose_setup` starts from `trained`, and only replaces some of its options."""
    rules, _ = choose_game({"game": trained.rules.name, **settings})
    return not preset and settings.get("position") is None and rules is trained.rules
