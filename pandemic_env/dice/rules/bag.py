"""Drawing Infection dice from the bag."""

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.dice.rules import purposes
from pandemic_env.dice.rules.state import LOST_TO_BAG, State


def draw(s: State, dice: i64) -> i64:
    """Draw this many dice, and return them by colour. If the bag has too few, the game is lost."""
    if tally.total(s.bag) < dice:
        s.note("the bag runs out")
        s.end(LOST_TO_BAG)
        return 0
    drawn: i64 = 0
    for _each in range(dice):
        die = tally.of(s.chance.draw(purposes.BAG, s.bag))
        s.bag -= die
        drawn += die
    return drawn
