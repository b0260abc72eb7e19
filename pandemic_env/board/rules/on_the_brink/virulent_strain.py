"""The Virulent Strain challenge: choosing the strain, and the cards that act at once.

The continuing effects are in the rules that they change: Chronic Effect, Complex Molecular
Structure, Government Interference, Rate Effect and Resistant to Treatment in `questions.py`, and
Highly Contagious and Slippery Slope in `cubes.py`.
"""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data import strains
from pandemic_env.board.data.cards import EPIDEMIC, FIRST_STRAIN_CARD
from pandemic_env.board.data.world import STANDARD_COLOURS, cities_of
from pandemic_env.board.rules import purposes
from pandemic_env.board.rules.cubes import check_eradication, place_cubes
from pandemic_env.board.rules.pieces import CURED, ERADICATED, Disease
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, lowest, members, set_of
from pandemic_env.core.frames import NONE

UNACCEPTABLE_CUBES: Final = 4


def activate_card(s: State, card: i64) -> None:
    """Put an Epidemic card's effect in force, and choose the strain if this is the first.

    It follows the Epidemic's Infect step, so the card has no effect on that step.
    """
    if s.strain == NONE:
        s.strain = _most_widespread(s)
        s.note("{colour} is the Virulent Strain", colour=s.strain)
    if card != EPIDEMIC:
        s.strain_cards |= bit(card - FIRST_STRAIN_CARD)


def _most_widespread(s: State) -> i64:
    candidates = s.diseases if s.variant.major_purple else s.diseases[:STANDARD_COLOURS]
    cubes = [disease.on_board() for disease in candidates]
    tied = set_of([colour for colour, number in enumerate(cubes) if number == max(cubes)])
    return lowest(tied) if count(tied) == 1 else s.chance.shuffle_set(purposes.STRAIN_TIE, tied)[-1]


def immediate_effect(s: State, card: i64) -> None:
    """Do what the card says to do before its Intensify step, if anything."""
    effect = card - FIRST_STRAIN_CARD
    if effect == strains.HIDDEN_POCKET:
        _hidden_pocket(s, s.diseases[s.strain])
    elif effect == strains.UNACCEPTABLE_LOSS:
        _unacceptable_loss(s, s.diseases[s.strain])
    elif effect == strains.UNCOUNTED_POPULATIONS:
        _uncounted_populations(s, s.diseases[s.strain])


def _hidden_pocket(s: State, strain: Disease) -> None:
    cities = s.infection_discard & cities_of(strain.colour)
    if strain.status != ERADICATED or cities == 0:
        return
    s.note("{colour} returns from a hidden pocket", colour=strain.colour)
    strain.status = CURED
    for city in members(cities):
        place_cubes(s, strain, city, 1)
    if not s.ending:
        check_eradication(s, strain)


def _unacceptable_loss(s: State, strain: Disease) -> None:
    s.note("the {colour} supply suffers an unacceptable loss", colour=strain.colour)
    strain.supply = max(0, strain.supply - UNACCEPTABLE_CUBES)


def _uncounted_populations(s: State, strain: Disease) -> None:
    s.note("{colour} grows among uncounted populations", colour=strain.colour)
    for space in members(strain.infected & ~strain.two_or_more):
        place_cubes(s, strain, space, 1)
