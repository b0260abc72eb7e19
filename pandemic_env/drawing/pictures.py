"""A picture of a view or of a game."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from pandemic_env.board.rules.state import State as BoardState
from pandemic_env.core.state import BaseState
from pandemic_env.dice.rules.state import State as DiceState
from pandemic_env.drawing.board.scene import board_scene
from pandemic_env.drawing.dice.scene import dice_scene
from pandemic_env.drawing.raster import rasterise
from pandemic_env.drawing.shapes import Scene
from pandemic_env.drawing.svg import document
from pandemic_env.drawing.viewpoint import Viewpoint
from pandemic_env.engine.game import Game
from pandemic_env.engine.view import View
from pandemic_env.errors import OptionError

__all__ = ["picture", "picture_svg"]

MIN_SCALE, MAX_SCALE = 0.25, 4


def state_scene(s: BaseState, viewpoint: Viewpoint) -> Scene:
    """The scene of a state. It shows all that `s` holds, so for a seat pass its view's state."""
    if isinstance(s, BoardState):
        return board_scene(s, viewpoint)
    return dice_scene(cast(DiceState, s), viewpoint)


def scene_of(subject: View | Game) -> Scene:
    if isinstance(subject, View):
        return state_scene(subject.known, Viewpoint(subject.seat, subject.prompt))
    if not isinstance(subject, Game):
        raise OptionError(f"a picture is of a View or a Game, not {subject!r:.60}")
    s = subject.true_state
    return state_scene(s, Viewpoint(None, None if s.ending else subject.rules.machine.prompt(s)))


def checked_scale(scale: float) -> float:
    if not isinstance(scale, int | float) or not MIN_SCALE <= scale <= MAX_SCALE:
        raise OptionError(f"scale is from {MIN_SCALE} to {MAX_SCALE}, not {scale!r:.60}")
    return scale


def picture(subject: View | Game, scale: float = 1) -> NDArray[np.uint8]:
    """Draw a view or a game as pixels.

    Args:
        subject: A `View`, to show what its seat knows, or a `Game`, to show the secrets too.
        scale: From 0.25 to 4. At 1, the board game is 1600 by 1056 pixels, and the dice game is
            1280 by 848.

    Returns:
        A uint8 array [height, width, 3] of RGB values.

    Raises:
        OptionError: The subject is neither a view nor a game, or the scale is out of range.

    Example:
        >>> from pandemic_env import Game, picture
        >>> picture(Game.new(game="dice", seed=0).view("player_0"), scale=0.25).shape
        (212, 320, 3)
    """
    return np.array(rasterise(scene_of(subject), checked_scale(scale)))


def picture_svg(subject: View | Game) -> str:
    """Draw a view or a game as SVG. It is the same picture that `picture` gives.

    Args:
        subject: A `View`, to show what its seat knows, or a `Game`, to show the secrets too.

    Returns:
        The text of an SVG document.

    Raises:
        OptionError: The subject is neither a view nor a game.

    Example:
        >>> from pandemic_env import Game
        >>> from pandemic_env.drawing.pictures import picture_svg
        >>> picture_svg(Game.new(game="dice", seed=0))[:4]
        '<svg'
    """
    return document(scene_of(subject))
