"""Where the Bio-Terrorist could be, worked out from public evidence alone.

Of his turn the players notice everything but a drive between two cities with no pawn. So the
trail lists, for each number of drives that he may have made, where at most that many could have
left him. Nothing here may read his city unless he is spotted there, or his count of drives.
"""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data.world import NOWHERE
from pandemic_env.board.rules.pieces import Terrorist
from pandemic_env.board.rules.questions import occupied
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, has

# Two actions, and a drive on top.
MOVES_PER_TURN: Final = 3


def look_around(s: State, terrorist: Terrorist) -> None:
    """After any pawn has moved: he is spotted if he shares a city, and else shares none."""
    if terrorist.city == NOWHERE or not has(occupied(s), terrorist.city):
        if terrorist.spotted:
            s.note("{seat} is out of sight", seat=terrorist.index)
        terrorist.spotted = False
    elif not terrorist.spotted or terrorist.suspects != bit(terrorist.city):
        s.note("{seat} is spotted in {space}", seat=terrorist.index, space=terrorist.city)
        terrorist.spotted = True
    terrorist.suspects = _as_seen(s, terrorist, terrorist.suspects)


def _as_seen(s: State, terrorist: Terrorist, cities: i64) -> i64:
    return cities & (bit(terrorist.city) if terrorist.spotted else ~occupied(s))


def _follow(s: State, terrorist: Terrorist, trail: list[int]) -> None:
    """Keep what fits the board and the moves that he has left, and add the unseen drives."""
    unwatched = s.variant.map.spaces & ~occupied(s)
    followed: list[int] = []
    cities: i64 = 0
    for drives in range(MOVES_PER_TURN - terrorist.actions + 1):
        cities |= s.variant.map.linked_to(cities & unwatched) & unwatched
        cities |= _as_seen(s, terrorist, trail[drives])
        followed.append(cities)
    terrorist.trail = tuple(followed)
    terrorist.suspects = cities


def start_trail(s: State, terrorist: Terrorist) -> None:
    _follow(s, terrorist, [terrorist.suspects] * (MOVES_PER_TURN + 1))


def acted_in(s: State, terrorist: Terrorist, cities: i64) -> None:
    """He was noticed doing something on the spot, which he could do only in these cities."""
    _follow(s, terrorist, [cities & before for before in terrorist.trail])


def drove_in_sight(s: State, terrorist: Terrorist) -> None:
    """He was seen to drive into a pawn's city or out of one."""
    _follow(s, terrorist, [0] + [s.variant.map.linked_to(before) for before in terrorist.trail])


def flew(s: State, terrorist: Terrorist, airport: i64) -> None:
    """He was sighted at an airport: he flew there from elsewhere, or from there to elsewhere."""
    elsewhere = s.variant.map.spaces & ~bit(airport)
    trail: list[int] = []
    for before in terrorist.trail:
        direct = bit(airport) if before & elsewhere else 0
        trail.append(direct | (elsewhere if has(before, airport) else 0))
    _follow(s, terrorist, trail)


def escaped(s: State, terrorist: Terrorist, airport: i64) -> None:
    _follow(s, terrorist, [bit(airport)] * (MOVES_PER_TURN + 1))
