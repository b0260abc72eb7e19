"""Going to an Epidemic's city to treat there, for the First Responder and Emergency Response."""

from typing import Final, cast, final

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.epidemics import last_epidemic
from pandemic_env.board.rules.kinds import Move, register
from pandemic_env.board.rules.movement import free_pawns, move_pawn
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.treating import treat_for_free, treatable
from pandemic_env.core.bits import bit
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers

# The free treatment counts as one action, which is too few under Resistant to Treatment.
_ACTIONS: Final = 1


def epidemic_of(s: State) -> Frame:
    return cast(Frame, last_epidemic(s))


def responders(s: State, sender: Seat) -> i64:
    """The seats whose pawns can go to the Epidemic, or are there with something to treat."""
    city = epidemic_of(s).space
    there: i64 = 0
    for pawn in s.seats:
        if pawn.city == city:
            there |= bit(pawn.index)
    return free_pawns(s, sender) & ~there | (there if treatable(s, city, _ACTIONS) else 0)


def respond(s: State, sender: Seat, pawn: Seat) -> None:
    city = epidemic_of(s).space
    if pawn.city != city:
        move_pawn(s, pawn, city)
    chooser = pawn if s.are_rivals(sender.index, pawn.index) else sender
    treatment = s.push(kinds.FREE_TREATMENT, chooser.index)
    treatment.pawn, treatment.space = pawn.index, city


@final
class FreeTreatment(Move):
    """Pick the colour that the seat `f.pawn` treats in `f.space`, if there is one."""

    def run(self, s: State, f: Frame) -> bool:
        if treatable(s, f.space, _ACTIONS):
            return True
        s.pop()
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.COLOUR, treatable(s, f.space, _ACTIONS))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        treat_for_free(s, s.seats[f.pawn], s.diseases[action - actions.COLOUR], f.space)


register(kinds.FREE_TREATMENT, FreeTreatment())
