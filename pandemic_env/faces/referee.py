"""One game after another: the seeds, reset options and checks that the single-game faces share."""

import operator
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from pandemic_env.board.game import Game
from pandemic_env.board.layout import layout
from pandemic_env.board.options import OPTION_NAMES, Options, resolve, resolve_for_pawns
from pandemic_env.board.positions.schema import Position, parse
from pandemic_env.errors import IllegalMoveError, OptionError
from pandemic_env.names import normalise
from pandemic_env.seeds import checked_seed, game_seed

RENDER_MODES = ("ansi", "human")
RESET_OPTIONS = frozenset({"position", "preset", *OPTION_NAMES})


def observation_space() -> "spaces.Space[NDArray[Any]]":
    return spaces.Box(0, layout().high, dtype=np.uint8)


def state_space() -> spaces.Box:
    return spaces.Box(0, layout().state_high, dtype=np.uint8)


def action_space() -> "spaces.Discrete[Any]":
    return spaces.Discrete(layout().actions)


def render_mode_of(options: Options) -> str | None:
    mode = options.render_mode
    if mode is not None and mode not in RENDER_MODES:
        raise OptionError(f"render_mode {mode!r} is not available: use {' or '.join(RENDER_MODES)}")
    return mode


def show(text: str, render_mode: str | None) -> str | None:
    """What `render()` does with the text of a board."""
    if render_mode is None:
        warnings.warn("render() needs an environment made with a render_mode", stacklevel=3)
    elif render_mode == "human":
        print(text)
    return text if render_mode == "ansi" else None


def known_reset_options(options: Mapping[str, Any] | None) -> dict[str, Any]:
    """Both libraries' checks pass options of their own, so an unknown one is only a warning."""
    named = {normalise(str(key)): value for key, value in (options or {}).items()}
    for name in sorted(named.keys() - RESET_OPTIONS):
        warnings.warn(f"reset() ignores the unknown option {name!r}", stacklevel=4)
    return {name: value for name, value in named.items() if name in RESET_OPTIONS}


def _whole_number(action: Any) -> int:
    try:
        return operator.index(action)
    except TypeError:
        raise IllegalMoveError(f"an action is a whole number, not {action!r:.60}") from None


class Referee:
    """Deals games under one set of options, and takes actions for whoever decides."""

    def __init__(self, preset: str | None, options: Mapping[str, Any]) -> None:
        self.options = resolve(preset, **options)
        self._given = {"preset": preset} | {normalise(key): options[key] for key in options}
        self._game: Game | None = None
        self._first_seed = checked_seed(None)
        self._unseeded_deals = 0

    @property
    def game(self) -> Game:
        if self._game is None:
            raise ResetNeeded("call reset() before using the environment")
        return self._game

    def deal(self, seed: int | None, reset_options: Mapping[str, Any]) -> Game:
        """Start the game with this seed, or the next of the series that the last seed began."""
        changes = dict(reset_options)
        position = changes.pop("position", None)
        position = None if position is None else parse(position)
        options = self._changed_options(changes, position) if reset_options else self.options
        if seed is None:
            seed = game_seed("training", self._first_seed, self._unseeded_deals)
            self._game = Game.start(options, seed, position)
            self._unseeded_deals += 1
        else:
            self._game = Game.start(options, seed, position)
            self._first_seed, self._unseeded_deals = seed, 0
        return self._game

    def act(self, action: Any) -> dict[str, Any]:
        """Take an action, or a substitute if the options allow. Returns the actor's new info."""
        game = self.game
        if game.options.illegal_action == "substitute":
            legal = game.legal_actions()
            if (chosen := _whole_number(action)) not in legal:
                game.apply(legal[0])
                return {"illegal_action": chosen, "substitute": legal[0]}
        game.apply(action)
        return {}

    def _changed_options(self, changes: dict[str, Any], position: Position | None) -> Options:
        if "render_mode" in changes:
            raise OptionError("render_mode is fixed when the environment is made")
        if position is None:
            options = resolve(**self._given | changes)
        else:
            given = {key: self._given[key] for key in self._given if key != "players"} | changes
            options = resolve_for_pawns(len(position.players), given.pop("preset"), given)
        if new := [agent for agent in options.agents if agent not in self.options.agents]:
            raise OptionError(
                f"reset() cannot add {', '.join(new)} to an environment made for "
                f"{', '.join(self.options.agents)}: make one with these options instead"
            )
        return options
