"""The current player's own dice: rolling, spending and storing them."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit, has, lowest
from pandemic_env.dice.data import faces
from pandemic_env.dice.rules import kinds, purposes
from pandemic_env.dice.rules.state import Seat, State

_WHOLE_DICE: Final = tally.of(faces.SIDES) - 1


def faces_in(seat: Seat, heap: i64) -> i64:
    """The set of faces among some of a seat's dice."""
    slots = tally.kinds(heap)
    found: i64 = 0
    while slots:
        found |= bit(seat.card.faces[lowest(slots)])
        slots &= slots - 1
    return found


def showing(s: State) -> i64:
    return faces_in(s.player(), s.turn.showing)


def one(seat: Seat, face: i64) -> i64:
    """A heap of one of the seat's dice, with this face up."""
    return tally.of(seat.card.slots[face])


def how_many(seat: Seat, heap: i64, face: i64) -> i64:
    return tally.number(heap, seat.card.slots[face])


def roll(s: State, dice: i64) -> None:
    """Roll together. Biohazards take effect when all have landed."""
    seat = s.player()
    s.changed()
    s.turn.progressed()
    lapse_halves(s)
    for _each in range(dice):
        roll_one(s, seat)
    if s.turn.biohazards:
        s.push(kinds.BIOHAZARDS, seat.index)


def roll_one(s: State, seat: Seat) -> None:
    face = s.chance.roll(purposes.PLAYER_DIE, seat.card.sides)
    s.note("{seat} rolls {face}", seat=seat.index, item=face)
    if face == faces.BIOHAZARD:
        s.turn.biohazards += 1
    else:
        s.turn.showing += one(seat, face)


def pick_up(s: State, face: i64) -> None:
    """Take an unspent die, to be rolled or put somewhere."""
    s.turn.showing -= one(s.player(), face)
    s.turn.progressed()


def set_aside(s: State, face: i64) -> None:
    pick_up(s, face)
    if not has(faces.HALVES, face):
        s.turn.spent += 1


def spend(s: State, face: i64) -> None:
    """Set a die aside for an action that has nothing to do with a half-used one."""
    set_aside(s, face)
    lapse_halves(s)


def lapse_halves(s: State) -> None:
    s.turn.showing &= _WHOLE_DICE


def store(s: State, face: i64) -> None:
    s.turn.showing -= one(s.player(), face)
    s.player().stored += one(s.player(), face)
