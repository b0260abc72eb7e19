"""The Treat action: `treat` in a region, `clear` in the Treatment Center, and `treat_nearby`."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, cards, faces
from pandemic_env.dice.data.world import CENTER, neighbours
from pandemic_env.dice.rules import hand, kinds
from pandemic_env.dice.rules.kinds import Kind, Move, offer_verb, register
from pandemic_env.dice.rules.questions import dice_treated, regions_with
from pandemic_env.dice.rules.state import Seat, State

DISCHARGED_DICE: Final = 3


def move_towards_bag(s: State, place: i64, dice: i64) -> None:
    """Send dice from a region to the Treatment Center, or from there to the bag."""
    if place == CENTER:
        s.center -= dice
        s.bag += dice
    else:
        s.regions[place].dice -= dice
        s.center += dice


def dice_in(s: State, place: i64) -> i64:
    """The Infection dice in a region, or in the Treatment Center if `place` is CENTER."""
    return s.center if place == CENTER else s.regions[place].dice


def offer_treatments(s: State, seat: Seat, showing: i64, out: Offers) -> None:
    """Offer the Treats that the set of faces `showing` can pay for."""
    if showing & (faces.TREATING | bit(faces.DISCHARGE)):
        out.add_set(actions.CLEAR, tally.kinds(s.center))
    if showing & faces.TREATING:
        out.add_set(actions.TREAT, tally.kinds(s.here().dice))
        if seat.can(cards.TREAT_NEARBY):
            offer_verb(s, seat, actions.TREAT_NEARBY, out)


def start_treatment(s: State, action: i64) -> Frame:
    if action == actions.TREAT_NEARBY:
        return s.push(actions.TREAT_NEARBY, s.active)
    treatment = s.push(kinds.TREATMENT, s.active)
    in_region = action < actions.CLEAR
    treatment.space = s.here().index if in_region else CENTER
    treatment.colour = action - (actions.TREAT if in_region else actions.CLEAR)
    return treatment


@final
class Treatment(Move):
    """Pick the place and the colour, unless the first id named them, and then the die to spend.

    With `f.free`, a die that gives several Treats has already paid.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return self._nearby(s) != 0

    def run(self, s: State, f: Frame) -> bool:
        if f.colour == NONE or not f.free:
            return True
        s.pop()
        self._treat(s, f)
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.space == NONE:
            out.add_set(actions.REGION, self._nearby(s))
        elif f.colour == NONE:
            out.add_set(actions.COLOUR, tally.kinds(dice_in(s, f.space)))
        else:
            usable = faces.TREATING | (bit(faces.DISCHARGE) if f.space == CENTER else 0)
            out.add_set(actions.FACE, hand.showing(s) & usable)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.space == NONE:
            f.space = action - actions.REGION
        elif f.colour == NONE:
            f.colour = action - actions.COLOUR
        else:
            s.pop()
            self._pay(s, f, action - actions.FACE)

    def lead(self, action: i64) -> str:
        return "with" if actions.FACE <= action < actions.REGION else ""

    def _pay(self, s: State, f: Frame, face: i64) -> None:
        if face == faces.FLY_AND_TREAT or face == faces.SPARE_TREAT:
            hand.set_aside(s, face)
            s.turn.showing += (
                hand.one_die(s.player(), faces.SPARE_FLY) if face != faces.SPARE_TREAT else 0
            )
        else:
            hand.spend(s, face)
        if face == faces.DISCHARGE:
            move_towards_bag(s, CENTER, tally.of(f.colour))
            further = s.push(kinds.FURTHER_TREATMENT, f.seat)
            further.number, further.space = DISCHARGED_DICE - 1, CENTER
            return
        self._treat(s, f)
        if face == faces.TREAT_TWICE or face == faces.TREAT_THRICE:
            s.push(kinds.FURTHER_TREATMENT, f.seat).number = 1 if face == faces.TREAT_TWICE else 2

    def _treat(self, s: State, f: Frame) -> None:
        move_towards_bag(
            s, f.space, tally.of(f.colour, dice_treated(s, dice_in(s, f.space), f.colour))
        )

    def _nearby(self, s: State) -> i64:
        return regions_with(s, -1) & neighbours(s.here().index)


@final
class FurtherTreatment(Kind):
    """Up to `f.number` more Treats from a die that gives several.

    If `f.space` is CENTER, the die is a discharge, and each use sends one die to the bag.
    """

    def __init__(self) -> None:
        super().__init__()
        self.quiet = True

    def run(self, s: State, f: Frame) -> bool:
        if f.number == 0:
            s.pop()
        return f.number > 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.PASS)
        offer_treatments(
            s, s.player(), bit(faces.DISCHARGE if f.space == CENTER else faces.TREAT), out
        )

    def answer(self, s: State, f: Frame, action: i64) -> None:
        f.number -= 1
        if action == actions.PASS:
            s.pop()
        elif f.space == CENTER:
            move_towards_bag(s, CENTER, tally.of(action - actions.CLEAR))
        else:
            start_treatment(s, action).free = True


register(kinds.TREATMENT, Treatment())
register(actions.TREAT_NEARBY, Treatment())
register(kinds.FURTHER_TREATMENT, FurtherTreatment())
