"""A game's set-up as a user gives it in a command, a config or a suite."""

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
    """A preset, options and a position, kept unresolved so that later settings can change them."""

    preset: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    position: Mapping[str, Any] | None = None

    @property
    def rules(self) -> Rulebook:
        return choose_game(self.options)[0]

    def resolve(self) -> Mixture[Options]:
        """Check the set-up, and return the options that its games are sampled from."""
        rules, options = choose_game(self.options)
        position = None if self.position is None else rules.parse(self.position)
        mix = rules.resolve_mix(self.preset, options, position)
        if position is not None:
            # Start a game now, so that a bad position is reported before any worker starts.
            Game.start(mix.draw(0).options, 0, position)
        return mix

    def portable(self) -> "Setup":
        """The same set-up with every option written out, so that it needs no components file."""
        return Setup(None, self.resolve().as_dict(), self.position)


def choose_setup(trained: Setup, preset: str | None, settings: Mapping[str, Any]) -> Setup:
    """Apply a user's preset and settings to `trained`, the set-up that a run was trained on.

    The settings are game options, and perhaps a `position`. A new preset or position drops the
    options of `trained`, but keeps its game (board or dice). A different game drops everything.
    """
    rules, others = choose_game({"game": trained.rules.name, **settings})
    setup = trained if keeps(trained, preset, settings) else Setup(preset, {"game": rules.name})
    if "position" in others:
        setup = replace(setup, position=read_position(others.pop("position")))
    names = ("game", *rules.option_reader.names)
    changes = {names[lookup(key, names, "option")]: value for key, value in others.items()}
    return replace(setup, options=rules.option_reader.changed(setup.options, changes))


def keeps(trained: Setup, preset: str | None, settings: Mapping[str, Any]) -> bool:
    """Whether `choose_setup` starts from `trained`, and only replaces some of its options."""
    rules, _ = choose_game({"game": trained.rules.name, **settings})
    return not preset and settings.get("position") is None and rules is trained.rules
