"""The actions and powers that only one role of On the Brink has.

The others are in the rules that they change: the Archivist's hand limit and the Generalist's fifth
action in `questions.py`, the Containment Specialist in `cubes.py`, the Field Operative's cure in
`flow/cures.py`, and the Troubleshooter in `flow/turn.py` and `movement.py`.
"""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.data.cards import ANY_CITY_CARD
from pandemic_env.board.rules import windows
from pandemic_env.board.rules.cubes import removable, remove_cubes
from pandemic_env.board.rules.hands import take_from_discards
from pandemic_env.board.rules.kinds import Event, Move, finish_action, register_role_action
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.sharing import Take
from pandemic_env.board.rules.state import ACQUIRE, ARCHIVE, SAMPLE, State
from pandemic_env.board.rules.windows import register_power
from pandemic_env.core.bits import bit, has
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers


@final
class Archivist(Move):
    def available(self, s: State, seat: Seat) -> bool:
        return not s.used & ARCHIVE and has(s.discarded_cards, seat.city)

    def run(self, s: State, f: Frame) -> bool:
        finish_action(s)
        s.used |= ARCHIVE
        take_from_discards(s, s.seats[f.seat], s.seats[f.seat].city)
        return False


@final
class Epidemiologist(Take):
    """Once in her own turn, at any point of it, she takes any City card for free."""

    def __init__(self) -> None:
        super().__init__()
        over_the_limit = windows.OWN_DISCARD | windows.BEFORE_DISCARD | windows.AFTER_EPIDEMIC
        self.moments = (windows.ANY_TIME | windows.BETWEEN_TURNS) & ~over_the_limit
        self.key_moments = windows.FREE_ACTION

    def available(self, s: State, seat: Seat) -> bool:
        her_turn = seat.index == s.active or (s.variant.teams > 0 and seat.index == s.active ^ 1)
        return her_turn and not s.used & ACQUIRE and super().available(s, seat)

    def allowed(self, s: State, giver: Seat, taker: Seat) -> i64:
        return ANY_CITY_CARD if giver.city == taker.city else 0

    def pay(self, s: State, giver: Seat, taker: Seat) -> None:
        s.used |= ACQUIRE


@final
class FieldOperativeSample(Move):
    def available(self, s: State, seat: Seat) -> bool:
        return not s.used & SAMPLE and removable(s, seat.city) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.COLOUR, removable(s, s.seats[f.seat].city))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        finish_action(s)
        s.used |= SAMPLE
        disease = s.diseases[action - actions.COLOUR]
        remove_cubes(s, disease, s.seats[f.seat].city, 1)
        disease.supply -= 1
        disease.samples += 1


@final
class FieldOperativeReturn(Event):
    """Put one sample back in the supply."""

    def available(self, s: State, seat: Seat) -> bool:
        return self._colours(s) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.COLOUR, self._colours(s))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        s.diseases[action - actions.COLOUR].return_samples(1)

    def _colours(self, s: State) -> i64:
        colours: i64 = 0
        for disease in s.diseases:
            if disease.samples:
                colours |= bit(disease.colour)
        return colours


# The supply matters only when cubes are placed, so he is asked just before each such moment.
_BEFORE_CUBES: Final = (
    windows.BEFORE_DRAW
    | windows.BETWEEN_EPIDEMICS
    | windows.BEFORE_INFECTIONS
    | windows.BETWEEN_INFECTIONS
    | windows.TURN_END
)

register_role_action(roles.ARCHIVIST, actions.ARCHIVE, Archivist())
register_power(roles.EPIDEMIOLOGIST, events.ACQUIRE, Epidemiologist())
register_role_action(roles.FIELD_OPERATIVE, actions.SAMPLE, FieldOperativeSample())
register_power(
    roles.FIELD_OPERATIVE,
    events.RETURN_SAMPLE,
    FieldOperativeReturn(windows.OWN_ACTION | _BEFORE_CUBES, windows.WHILE_ACTING),
)
