"""Who has won, and what each side is paid."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data.seats import BIOTERRORIST
from pandemic_env.board.data.world import PURPLE, cities_of
from pandemic_env.board.rules.pieces import ACTIVE, ERADICATED
from pandemic_env.board.rules.questions import cards_to_cure
from pandemic_env.board.rules.state import LOST_TO_CUBES, WON, State
from pandemic_env.core.bits import count

# Progress is counted in thousandths of a reward, so that sums are exact.
PROGRESS_UNIT: Final = 1000
_CURE: Final = 200
_ERADICATION: Final = 20
_CARDS_FOR_CURE: Final = 100
_OUTBREAK: Final = -20
_CUBE: Final = -2
_PURPLE_CUBE: Final = 30  # for the Bio-Terrorist


def side_won(s: State, side: i64) -> bool:
    if side != BIOTERRORIST:
        return s.ending == WON
    purple = s.diseases[PURPLE]
    ran_out = s.ending == LOST_TO_CUBES and purple.supply == 0
    return s.ending > WON and (purple.one != 0 or ran_out)


def cures(s: State) -> i64:
    return len([disease for disease in s.diseases if disease.status != ACTIVE])


def score(s: State, side: i64) -> i64:
    """The players score their cures, and the Bio-Terrorist his cubes on the board."""
    return s.diseases[PURPLE].on_board() if side == BIOTERRORIST else cures(s)


def progress(s: State, side: i64) -> i64:
    """The measure whose changes are the shaped reward. It reads only what the whole side knows."""
    if side == BIOTERRORIST:
        return _PURPLE_CUBE * score(s, side) - _OUTBREAK * s.outbreaks - _CURE * cures(s)
    total = _OUTBREAK * s.outbreaks
    for disease in s.diseases:
        total += _CUBE * disease.on_board()
        if disease.status != ACTIVE:
            total += _CURE + (_ERADICATION if disease.status == ERADICATED else 0)
        elif not s.variant.private_hands:
            total += _best_hand(s, disease.colour)
    return total


def _best_hand(s: State, colour: i64) -> i64:
    best: i64 = 0
    for seat in s.seats:
        needed = cards_to_cure(s, seat, colour, False)
        held = min(needed, count(seat.cards & cities_of(colour)))
        best = max(best, _CARDS_FOR_CURE * held * held // (needed * needed))
    return best
