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
from pandemic_env.drawing.sight import Sight
from pandemic_env.drawing.svg import document
from pandemic_env.engine.game import Game
from pandemic_env.engine.view import View
from pandemic_env.errors import OptionError

LEAST_SCALE, MOST_SCALE = 0.25, 4


def state_scene(s: BaseState, sight: Sight) -> Scene:
    """It shows all that `s` holds, so a seat's must be the state of its view."""
    if isinstance(s, BoardState):
        return board_scene(s, sight)
    return dice_scene(cast(DiceState, s), sight)


def scene_of(subject: View | Game) -> Scene:
    if isinstance(subject, View):
        return state_scene(subject.known, Sight(subject.seat, subject.prompt))
    if not isinstance(subject, Game):
        raise OptionError(f"a picture is of a View or a Game, not {subject!r:.60}")
    s = subject.true_state
    return state_scene(s, Sight(None, None if s.ending else subject.rules.machine.prompt(s)))


def checked_scale(scale: float) -> float:
    if not isinstance(scale, int | float) or not LEAST_SCALE <= scale <= MOST_SCALE:
        raise OptionError(f"scale is from {LEAST_SCALE} to {MOST_SCALE}, not {scale!r:.60}")
    return scale


def picture(subject: View | Game, scale: float = 1) -> NDArray[np.uint8]:
    """RGB pixels of what a view knows, or of all that a game holds."""
    return np.array(rasterise(scene_of(subject), checked_scale(scale)))


def picture_svg(subject: View | Game) -> str:
    """The same picture as an SVG document."""
    return document(scene_of(subject))
