"""Where the Bio-Terrorist could be, worked out from public evidence alone.

Of his turn the players notice everything but a drive between two cities with no pawn. So the
trail lists, for each number of drives that he may have made, where at most that many could have
left him. Nothing here may read his city unless he is spotted there, or his count of drives.
"""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data.world import NOWHERE
from pandemic_env.board.rules.pieces import BioterroristSeat
from pandemic_env.board.rules.questions import occupied
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, has

# Two actions, and a drive on top.
MOVES_PER_TURN: Final = 3


def look_around(s: State, bioterrorist: BioterroristSeat) -> None:
    """After any pawn has moved: he is spotted if he shares a city, and else shares none."""
    if bioterrorist.city == NOWHERE or not has(occupied(s), bioterrorist.city):
        if bioterrorist.spotted:
            s.note("{seat} is out of sight", seat=bioterrorist.index)
        bioterrorist.spotted = False
    elif not bioterrorist.spotted or bioterrorist.suspects != bit(bioterrorist.city):
        s.note("{seat} is spotted in {space}", seat=bioterrorist.index, space=bioterrorist.city)
        bioterrorist.spotted = True
    bioterrorist.suspects = _as_seen(s, bioterrorist, bioterrorist.suspects)


def _as_seen(s: State, bioterrorist: BioterroristSeat, cities: i64) -> i64:
    return cities & (bit(bioterrorist.city) if bioterrorist.spotted else ~occupied(s))


def _follow(s: State, bioterrorist: BioterroristSeat, trail: list[int]) -> None:
    """Keep what fits the board and the moves that he has left, and add the unseen drives."""
    unwatched = s.variant.map.spaces & ~occupied(s)
    followed: list[int] = []
    cities: i64 = 0
    for drives in range(MOVES_PER_TURN - bioterrorist.actions + 1):
        cities |= s.variant.map.linked_to(cities & unwatched) & unwatched
        cities |= _as_seen(s, bioterrorist, trail[drives])
        followed.append(cities)
    bioterrorist.trail = tuple(followed)
    bioterrorist.suspects = cities


def start_trail(s: State, bioterrorist: BioterroristSeat) -> None:
    _follow(s, bioterrorist, [bioterrorist.suspects] * (MOVES_PER_TURN + 1))


def acted_in(s: State, bioterrorist: BioterroristSeat, cities: i64) -> None:
    """He was noticed doing something on the spot, which he could do only in these cities."""
    _follow(s, bioterrorist, [cities & before for before in bioterrorist.trail])


def drove_in_sight(s: State, bioterrorist: BioterroristSeat) -> None:
    """He was seen to drive into a pawn's city or out of one."""
    _follow(
        s, bioterrorist, [0] + [s.variant.map.linked_to(before) for before in bioterrorist.trail]
    )


def flew(s: State, bioterrorist: BioterroristSeat, airport: i64) -> None:
    """He was sighted at an airport: he flew there from elsewhere, or from there to elsewhere."""
    elsewhere = s.variant.map.spaces & ~bit(airport)
    trail: list[int] = []
    for before in bioterrorist.trail:
        direct = bit(airport) if before & elsewhere else 0
        trail.append(direct | (elsewhere if has(before, airport) else 0))
    _follow(s, bioterrorist, trail)


def escaped(s: State, bioterrorist: BioterroristSeat, airport: i64) -> None:
    _follow(s, bioterrorist, [bit(airport)] * (MOVES_PER_TURN + 1))
