"""The current player's own dice: rolling, spending and storing them.

A group of them is a tally by slot (see `RoleCard`). A half is the unused action of a die that gives
two, such as the second flight of `double_fly`. It is lost unless it is used next.
"""

from typing import Final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit, has, lowest
from pandemic_env.dice.data import faces
from pandemic_env.dice.rules import kinds, purposes
from pandemic_env.dice.rules.state import Seat, State

_WHOLE_DICE: Final = tally.of(faces.SIDES) - 1


def faces_in(seat: Seat, dice: i64) -> i64:
    """The set of faces among some of a seat's dice."""
    slots = tally.kinds(dice)
    found: i64 = 0
    while slots:
        found |= bit(seat.card.faces[lowest(slots)])
        slots &= slots - 1
    return found


def showing(s: State) -> i64:
    """The set of faces on the current player's unspent dice."""
    return faces_in(s.player(), s.turn.showing)


def one_die(seat: Seat, face: i64) -> i64:
    """A tally of one of the seat's dice, with this face up."""
    return tally.of(seat.card.slots[face])


def how_many(seat: Seat, dice: i64, face: i64) -> i64:
    """How many of these dice of the seat's show a face."""
    return tally.number(dice, seat.card.slots[face])


def roll(s: State, dice: i64) -> None:
    """Roll this many dice at once. Biohazards take effect when all have been rolled."""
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
        s.turn.showing += one_die(seat, face)


def pick_up(s: State, face: i64) -> None:
    """Take an unspent die, to be rolled or put somewhere."""
    s.turn.showing -= one_die(s.player(), face)
    s.turn.progressed()


def set_aside(s: State, face: i64) -> None:
    """Use up a die or a half, and keep any other halves."""
    pick_up(s, face)
    if not has(faces.HALVES, face):
        s.turn.spent += 1


def spend(s: State, face: i64) -> None:
    """Use up a die for an action that isn't part of another's, so that any halves are lost."""
    set_aside(s, face)
    lapse_halves(s)


def lapse_halves(s: State) -> None:
    """Drop the unused halves of dice that give two actions."""
    s.turn.showing &= _WHOLE_DICE


def store(s: State, face: i64) -> None:
    """Put an unspent die on the player's role card, for a later turn."""
    s.turn.showing -= one_die(s.player(), face)
    s.player().stored += one_die(s.player(), face)
