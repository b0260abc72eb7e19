"""What an Epidemic shares with other rules: striking a city, and being answered."""

from mypy_extensions import i64

from pandemic_env.board.data.world import NOWHERE, PURPLE, colour_of
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import place_cubes
from pandemic_env.board.rules.infection_deck import draw_bottom
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import has
from pandemic_env.core.frames import NONE, Frame


def spread_purple(s: State, space: i64) -> None:
    if has(s.diseases[PURPLE].infected, space):
        place_cubes(s, s.diseases[PURPLE], space, 1)


def strike_from_bottom(s: State, template: str) -> i64:
    """Put three cubes on the city of the bottom card, as an Epidemic does, and give that city."""
    city = draw_bottom(s)
    if city == NONE:
        return NOWHERE
    s.note(template, space=city)
    if s.variant.superbug:
        spread_purple(s, city)
    place_cubes(s, s.diseases[colour_of(city)], city, 3)
    return city


def last_epidemic(s: State) -> Frame | None:
    """The frame of the Epidemic that can be answered now."""
    for frame in s.stack:
        if frame.kind == kinds.AFTER_EPIDEMIC:
            return frame
    return None
