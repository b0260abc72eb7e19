"""Who has won, and what each side is paid."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data.seats import PLAYERS
from pandemic_env.board.data.world import cities_of
from pandemic_env.board.rules.pieces import ACTIVE, ERADICATED, Disease
from pandemic_env.board.rules.questions import cards_to_cure
from pandemic_env.board.rules.state import WON, State
from pandemic_env.core.bits import count

# Progress is counted in thousandths of a reward, so that sums are exact.
PROGRESS_UNIT: Final = 1000
_CURE: Final = 200
_ERADICATION: Final = 20
_CARDS_FOR_CURE: Final = 100
_OUTBREAK: Final = -20
_CUBE: Final = -2


def side_won(s: State, side: i64) -> bool:
    return side == PLAYERS and s.ending == WON


def cures(s: State) -> i64:
    return len([disease for disease in s.diseases if disease.status != ACTIVE])


def score(s: State, side: i64) -> i64:
    return cures(s)


def cubes_on_board(disease: Disease) -> i64:
    return count(disease.one) + count(disease.two) + count(disease.three)


def progress(s: State, side: i64) -> i64:
    """The measure whose changes are the shaped reward. It reads only what the whole side knows."""
    total = _OUTBREAK * s.outbreaks
    for disease in s.diseases:
        total += _CUBE * cubes_on_board(disease)
        if disease.status != ACTIVE:
            total += _CURE + (_ERADICATION if disease.status == ERADICATED else 0)
        elif not s.variant.private_hands:
            total += _best_hand(s, disease.colour)
    return total


def _best_hand(s: State, colour: i64) -> i64:
    best: i64 = 0
    for seat in s.seats:
        needed = cards_to_cure(s, seat, colour)
        held = min(needed, count(seat.cards & cities_of(colour)))
        best = max(best, _CARDS_FOR_CURE * held * held // (needed * needed))
    return best
