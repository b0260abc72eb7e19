"""Treat Disease, and Distribute Vaccines, which takes its place for the Superbug."""

from mypy_extensions import i64

from pandemic_env.board.data.world import PURPLE
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import removable, treat_cubes
from pandemic_env.board.rules.pieces import Disease, Seat
from pandemic_env.board.rules.questions import cubes_treated, treat_cost
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, has
from pandemic_env.core.frames import NONE


def treatable(s: State, space: i64, actions: i64) -> i64:
    """The colours in a space that can be treated with this many actions."""
    colours = removable(s, space)
    if s.strain != NONE and treat_cost(s, s.diseases[s.strain]) > actions:
        return colours & ~bit(s.strain)
    return colours


def may_vaccinate(s: State, seat: Seat, space: i64) -> bool:
    return seat.doses > 0 and has(s.diseases[PURPLE].infected, space)


def treatable_or_vaccinable(s: State, seat: Seat, space: i64) -> i64:
    """The colours that a seat can treat in a space, with purple if it can vaccinate there."""
    colours = treatable(s, space, s.actions_left)
    return colours | bit(PURPLE) if may_vaccinate(s, seat, space) else colours


def treat(s: State, seat: Seat, disease: Disease, space: i64) -> None:
    """Spend the actions, and treat a disease or, for the Superbug, use a dose on it."""
    s.actions_left -= treat_cost(s, disease)
    if disease.colour == PURPLE and s.vaccines is not None:
        s.vaccines.take_back(seat, 1)
        treat_cubes(s, disease, space, 3)
    else:
        treat_for_free(s, seat, disease, space)


def treat_for_free(s: State, seat: Seat, disease: Disease, space: i64) -> None:
    treat_cubes(s, disease, space, cubes_treated(s, seat, disease, space))
    if s.lab is not None:
        s.push(kinds.TAKE_SAMPLE, seat.index).colour = disease.colour
