"""The third step of a turn: Infect Cities. Also what any Infection card does to its city."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import emergencies, events
from pandemic_env.board.data.world import CITIES, PURPLE, STANDARD_COLOURS, colour_of
from pandemic_env.board.rules import kinds, purposes
from pandemic_env.board.rules.cubes import place_cubes
from pandemic_env.board.rules.epidemics import spread_purple
from pandemic_env.board.rules.infection_deck import draw_top, has_city_cards
from pandemic_env.board.rules.kinds import Kind, register
from pandemic_env.board.rules.lasting_emergencies import end_emergencies
from pandemic_env.board.rules.on_the_brink.mutation import resolve_mutation_card
from pandemic_env.board.rules.pieces import ERADICATED
from pandemic_env.board.rules.questions import cubes_per_infection, infection_cards
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.state_of_emergency.patient_zero import infect_patient_zero
from pandemic_env.board.rules.windows import BEFORE_INFECTIONS, BETWEEN_INFECTIONS, interrupted
from pandemic_env.core.bits import bit, has
from pandemic_env.core.frames import NONE, Frame

_BLANK: Final = STANDARD_COLOURS
_HINTERLANDS_DIE: Final = bytes([*range(STANDARD_COLOURS), _BLANK, _BLANK])

_PATIENT_ZERO: Final = 0
_DIE: Final = 1
_CARDS: Final = 2


@final
class InfectCities(Kind):
    """Resolve Patient Zero, the Hinterlands die and then each card, with a window before each.

    `f.step` is the first of those three that may still come: _PATIENT_ZERO, _DIE or _CARDS.
    """

    def run(self, s: State, f: Frame) -> bool:
        if s.infections == 0:
            if not interrupted(s, BEFORE_INFECTIONS):
                self._begin(s, f)
        elif s.infections >= infection_cards(s):
            self._finish(s, f)
        elif not interrupted(s, BETWEEN_INFECTIONS):
            _draw_infection_card(s)
        return False

    def _begin(self, s: State, f: Frame) -> None:
        if f.step == _PATIENT_ZERO and s.suffers(emergencies.PATIENT_ZERO):
            f.step = _DIE
            infect_patient_zero(s)
        elif s.is_in_force(events.ONE_QUIET_NIGHT):
            s.in_force &= ~bit(events.ONE_QUIET_NIGHT)
            s.note("the night is quiet")
            s.changed()
            self._finish(s, f)
        elif f.step != _CARDS and s.variant.hinterlands:
            f.step = _CARDS
            _infect_hinterlands(s)
        elif infection_cards(s) == 0:
            self._finish(s, f)
        else:
            _draw_infection_card(s)

    def _finish(self, s: State, f: Frame) -> None:
        s.infections = 0
        s.strain_drawn = False
        s.in_force &= ~bit(events.INFECTION_RUMOR)
        if s.suffers(emergencies.LOGISTICS_FAILURE):
            s.note("the Infections step happens again")
            end_emergencies(s, bit(emergencies.LOGISTICS_FAILURE))
            f.step = _DIE
        else:
            s.pop()


def _infect_hinterlands(s: State) -> None:
    face = s.chance.roll(purposes.HINTERLANDS_DIE, _HINTERLANDS_DIE)
    s.changed()
    if face == _BLANK:
        s.note("the Hinterlands die is blank")
    else:
        s.note("the Hinterlands die shows {colour}", colour=face)
        _infect(s, CITIES + face)


def _draw_infection_card(s: State) -> None:
    s.infections += 1
    card = draw_top(s)
    superbug = False
    while card >= CITIES and s.variant.superbug:
        s.note("the Infection card is a Superbug card")
        superbug = True
        card = draw_top(s) if has_city_cards(s) else NONE
    if card >= CITIES:
        resolve_mutation_card(s)
    elif card != NONE:
        s.note("the Infection card is {space}", space=card)
        if colour_of(card) == s.strain:
            s.strain_drawn = True
        if superbug and _turns_purple(s, card):
            _infect_with_superbug(s, card)
        else:
            _infect(s, card)


def _infect(s: State, space: i64) -> None:
    if s.variant.colours > PURPLE:
        spread_purple(s, space)
    disease = s.diseases[colour_of(space)]
    place_cubes(s, disease, space, cubes_per_infection(s, disease, space))


def _turns_purple(s: State, city: i64) -> bool:
    """Whether a city drawn after a Superbug card gets a purple cube in place of its own colour."""
    purple = s.diseases[PURPLE]
    eradicated = ERADICATED in (purple.status, s.diseases[colour_of(city)].status)
    return not eradicated and not has(purple.infected, city)


def _infect_with_superbug(s: State, city: i64) -> None:
    """Place purple in place of one cube of the city's colour. Chronic Effect's second stays."""
    s.note("the Superbug emerges in {space}", space=city)
    purple, disease = s.diseases[PURPLE], s.diseases[colour_of(city)]
    if s.strain == PURPLE:
        s.strain_drawn = True
    place_cubes(s, purple, city, cubes_per_infection(s, purple, city))
    if cubes_per_infection(s, disease, city) > 1:
        place_cubes(s, disease, city, 1)


register(kinds.INFECT_CITIES, InfectCities())
