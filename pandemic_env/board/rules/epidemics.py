"""The parts of an Epidemic that other rules use too. The rest is in `flow/draw_step.py`."""

from mypy_extensions import i64

from pandemic_env.board.data.world import NOWHERE, PURPLE, colour_of
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import place_cubes
from pandemic_env.board.rules.infection_deck import draw_bottom
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import has
from pandemic_env.core.frames import NONE, Frame


def spread_purple(s: State, space: i64) -> None:
    """Add a purple cube to a space that is being infected, if it already has one."""
    if has(s.diseases[PURPLE].infected, space):
        place_cubes(s, s.diseases[PURPLE], space, 1)


def infect_bottom_city(s: State, template: str) -> i64:
    """Put three cubes on the city of the bottom Infection card, and return that city.

    `template` is the line for the log. Returns NOWHERE if there is no city's card to draw.
    """
    city = draw_bottom(s)
    if city == NONE:
        return NOWHERE
    s.note(template, space=city)
    if s.variant.superbug:
        spread_purple(s, city)
    place_cubes(s, s.diseases[colour_of(city)], city, 3)
    return city


def last_epidemic(s: State) -> Frame | None:
    """The frame of the Epidemic that has just ended, while players may still respond to it."""
    for frame in s.stack:
        if frame.kind == kinds.AFTER_EPIDEMIC:
            return frame
    return None
