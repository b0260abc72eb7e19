"""Where the Bio-Terrorist could be, worked out from public evidence alone.

The players notice everything that he does in his turn, except a drive between two cities with no
pawn. So `trail[n]` holds the cities where he could be if he has driven at most n times in this
turn. Nothing here may reveal how often he has driven, or his city unless he is spotted there.
"""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data.world import NOWHERE
from pandemic_env.board.rules.pieces import BioterroristSeat
from pandemic_env.board.rules.questions import occupied
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, has

# He has two actions, and one extra drive.
MOVES_PER_TURN: Final = 3


def update_spotted(s: State, bioterrorist: BioterroristSeat) -> None:
    """After any pawn moves, he is spotted if he shares a player's city, and hidden if not.

    Either way, the players learn something about where he is.
    """
    if bioterrorist.city == NOWHERE or not has(occupied(s), bioterrorist.city):
        if bioterrorist.spotted:
            s.note("{seat} is out of sight", seat=bioterrorist.index)
        bioterrorist.spotted = False
    elif not bioterrorist.spotted or bioterrorist.suspects != bit(bioterrorist.city):
        s.note("{seat} is spotted in {space}", seat=bioterrorist.index, space=bioterrorist.city)
        bioterrorist.spotted = True
    bioterrorist.suspects = _fitting_pawns(s, bioterrorist, bioterrorist.suspects)


def _fitting_pawns(s: State, bioterrorist: BioterroristSeat, cities: i64) -> i64:
    """Narrow some cities to his own if he is spotted, or else to those with no player's pawn."""
    return cities & (bit(bioterrorist.city) if bioterrorist.spotted else ~occupied(s))


def _update_trail(s: State, bioterrorist: BioterroristSeat, trail: list[int]) -> None:
    """Store a trail, narrowed by the pawns and his moves left, and widened by unseen drives."""
    unwatched = s.variant.map.spaces & ~occupied(s)
    followed: list[int] = []
    cities: i64 = 0
    for drives in range(MOVES_PER_TURN - bioterrorist.actions + 1):
        cities |= s.variant.map.linked_to(cities & unwatched) & unwatched
        cities |= _fitting_pawns(s, bioterrorist, trail[drives])
        followed.append(cities)
    bioterrorist.trail = tuple(followed)
    bioterrorist.suspects = cities


def start_trail(s: State, bioterrorist: BioterroristSeat) -> None:
    _update_trail(s, bioterrorist, [bioterrorist.suspects] * (MOVES_PER_TURN + 1))


def acted_in(s: State, bioterrorist: BioterroristSeat, cities: i64) -> None:
    """The players noticed an action other than a move, which he could take only in these cities."""
    _update_trail(s, bioterrorist, [cities & before for before in bioterrorist.trail])


def seen_driving(s: State, bioterrorist: BioterroristSeat) -> None:
    """He was seen to drive into a pawn's city or out of one."""
    _update_trail(
        s, bioterrorist, [0] + [s.variant.map.linked_to(before) for before in bioterrorist.trail]
    )


def flew(s: State, bioterrorist: BioterroristSeat, airport: i64) -> None:
    """He was sighted at an airport: he flew there from elsewhere, or from there to elsewhere."""
    elsewhere = s.variant.map.spaces & ~bit(airport)
    trail: list[int] = []
    for before in bioterrorist.trail:
        direct = bit(airport) if before & elsewhere else 0
        trail.append(direct | (elsewhere if has(before, airport) else 0))
    _update_trail(s, bioterrorist, trail)


def escaped(s: State, bioterrorist: BioterroristSeat, airport: i64) -> None:
    """He escaped from capture, and was sighted at the airport that he flew to."""
    _update_trail(s, bioterrorist, [bit(airport)] * (MOVES_PER_TURN + 1))
