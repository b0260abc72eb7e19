"""The diseases and spaces that a position names."""

from collections.abc import Iterable

from pandemic_env.board.data.world import COLOUR_NAMES, SPACE_NAMES
from pandemic_env.board.rules.pieces import Disease
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import has, set_of
from pandemic_env.formats.positions import require


def disease_named(s: State, colour: str) -> Disease:
    require(COLOUR_NAMES.index(colour) < len(s.diseases), f"{colour} needs a challenge that has it")
    return s.diseases[COLOUR_NAMES.index(colour)]


def space_named(s: State, name: str) -> int:
    space = SPACE_NAMES.index(name)
    require(has(s.variant.map.spaces, space), f"{name} needs the hinterlands challenge")
    return space


def spaces_named(s: State, names: Iterable[str]) -> int:
    return set_of([space_named(s, name) for name in names])
