"""Treat Disease."""

from mypy_extensions import i64

from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import colours_in, treat_cubes
from pandemic_env.board.rules.pieces import NONE, Disease, Seat
from pandemic_env.board.rules.questions import cubes_treated, treat_cost
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit


def treatable(s: State, space: i64) -> i64:
    """The colours in a space that the actions left can pay to treat."""
    colours = colours_in(s, space)
    if s.strain != NONE and treat_cost(s, s.diseases[s.strain]) > s.actions_left:
        return colours & ~bit(s.strain)
    return colours


def treat(s: State, seat: Seat, disease: Disease, space: i64) -> None:
    s.actions_left -= treat_cost(s, disease)
    treat_cubes(s, disease, space, cubes_treated(s, seat, disease))
    if s.lab is not None:
        s.push(kinds.TAKE_SAMPLE, seat.index).colour = disease.colour
