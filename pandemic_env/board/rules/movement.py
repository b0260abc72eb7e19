"""Moving pawns: the gate that they all pass through, and the four movement actions."""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.data.world import ALL_CITIES, LINKS
from pandemic_env.board.rules.cubes import apply_medic
from pandemic_env.board.rules.hands import discard
from pandemic_env.board.rules.kinds import Move, finish_action, register
from pandemic_env.board.rules.pieces import Frame, Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, has
from pandemic_env.core.offers import Offers


def move_pawn(s: State, pawn: Seat, space: i64) -> None:
    pawn.city = space
    apply_medic(s, pawn)


def elsewhere(pawn: Seat) -> i64:
    return ALL_CITIES & ~bit(pawn.city)


def offer_movement(s: State, payer: Seat, pawn: Seat, out: Offers) -> None:
    """Offer the ordinary ways to move a pawn, with flights paid from the payer's hand."""
    out.add_set(actions.DRIVE, LINKS[pawn.city])
    out.add_set(actions.DIRECT, payer.cards & elsewhere(pawn))
    if has(s.stations, pawn.city):
        out.add_set(actions.SHUTTLE, s.stations & elsewhere(pawn))
    if has(payer.cards, pawn.city):
        out.add(actions.CHARTER)


def is_movement(action: i64) -> bool:
    return actions.DRIVE <= action < actions.TREAT or action == actions.CHARTER


def start_movement(s: State, payer: Seat, pawn: Seat, action: i64) -> None:
    if action == actions.CHARTER:
        s.push(actions.CHARTER, payer.index).pawn = pawn.index
        return
    s.actions_left -= 1
    if action >= actions.SHUTTLE:
        move_pawn(s, pawn, action - actions.SHUTTLE)
    elif action >= actions.DIRECT:
        discard(s, payer, action - actions.DIRECT)
        move_pawn(s, pawn, action - actions.DIRECT)
    else:
        move_pawn(s, pawn, action - actions.DRIVE)


@final
class CharterFlight(Move):
    def run(self, s: State, f: Frame) -> bool:
        if f.step == 0:
            f.step = 1
            discard(s, s.seats[f.seat], s.seats[f.pawn].city)
        return True

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.SPACE, elsewhere(s.seats[f.pawn]))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        finish_action(s)
        move_pawn(s, s.seats[f.pawn], action - actions.SPACE)


register(actions.CHARTER, CharterFlight())
