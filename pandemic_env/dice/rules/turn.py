"""A turn: roll and act, give samples, try for a cure, and infect."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit, has, lowest
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, cards, faces
from pandemic_env.dice.rules import display, hand, kinds
from pandemic_env.dice.rules.infection import infect
from pandemic_env.dice.rules.kinds import KINDS, Kind, offer_verb, register
from pandemic_env.dice.rules.movement import offer_travel, start_travel
from pandemic_env.dice.rules.questions import collectable, infection_rate, segment
from pandemic_env.dice.rules.set_up import deal_roles
from pandemic_env.dice.rules.state import ACTIONS, INFECT, SET_UP, START, Seat, State, Turn
from pandemic_env.dice.rules.treating import offer_treatments, start_treatment
from pandemic_env.dice.rules.windows import interrupted, offer_any_time

_NEW_TURN: Final = Turn()
# The prompt of each phase, from START on.
STEP_KINDS: Final = bytes(
    [kinds.TURN_START, kinds.ACTION, kinds.GIVE_SAMPLES, kinds.FIND_CURE, kinds.BEFORE_INFECTION]
)


def begin_turn(s: State, seat: Seat) -> None:
    s.turns += 1
    s.active = seat.index
    s.note("{seat} begins a turn", seat=seat.index)
    s.changed()
    s.turn.load(_NEW_TURN)
    s.turn.visited = bit(seat.region)
    s.turn.biohazards_to_ignore = 1 if seat.can(cards.CAUTION) else 0
    seat.centers = 0
    if seat.reminders:
        lapsed, seat.reminders = seat.reminders, 0
        display.discard(s, lapsed)
    begin_step(s, START)


def begin_step(s: State, phase: i64) -> None:
    s.phase = phase
    s.waiting = 0
    s.turn.progressed()
    s.push(STEP_KINDS[phase - START], s.active)


def dice_to_roll(seat: Seat) -> i64:
    return seat.card.dice - seat.locked - tally.total(seat.stored)


@final
class Turns(Kind):
    """The frame at the bottom of the stack. It starts each step when the one before has ended."""

    def run(self, s: State, f: Frame) -> bool:
        if s.phase == SET_UP and s.player().role == NONE:
            deal_roles(s)
        elif s.phase == SET_UP:
            begin_turn(s, s.player())
        elif s.phase == INFECT:
            begin_turn(s, s.seats[(s.active + 1) % s.variant.players])
        else:
            begin_step(s, s.phase + 1)
            if s.phase == ACTIONS:
                hand.roll(s, dice_to_roll(s.player()))
        return False


class Step(Kind):
    """The current player's prompt in one step of the turn.

    It is skipped if all that it would offer has just been passed over.
    """

    def __init__(self, verb: i64) -> None:
        super().__init__()
        self.quiet = True
        self.verb = verb  # the move that belongs to this step, such as `give`

    def finish(self, s: State) -> None:
        s.pop()

    def run(self, s: State, f: Frame) -> bool:
        return not interrupted(s)

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.PASS)
        if KINDS[self.verb].available(s, s.player()):
            out.add(self.verb)
        elif has(s.declined, f.seat) or (s.phase == START and s.variant.key_windows):
            return
        offer_any_time(s, s.player(), out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if action == actions.PASS:
            s.declined |= bit(f.seat)
            self.finish(s)
        elif action >= actions.EVENT:
            s.push(kinds.PURCHASE, f.seat).number = action - actions.EVENT
        else:
            s.push(action, f.seat)


@final
class Action(Step):
    """The player spends dice and rerolls them, in any order."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat, showing = s.player(), hand.showing(s)
        out.add(actions.PASS)
        out.add_set(actions.REROLL, showing & ~faces.HALVES)
        offer_travel(s, seat, showing, out)
        offer_treatments(s, seat, showing, out)
        if showing & faces.SAMPLING:
            out.add_set(actions.SAMPLE, collectable(s, seat))
        if showing >> faces.HELICOPTER:
            self._offer_special_faces(s, seat, showing, out)
        if s.here().zones:
            offer_verb(s, seat, actions.EVACUATE, out)
            offer_verb(s, seat, actions.REROLL_ZONE, out)
        offer_any_time(s, seat, out)

    def _offer_special_faces(self, s: State, seat: Seat, showing: i64, out: Offers) -> None:
        if has(showing, faces.HELICOPTER):
            out.add(actions.HELICOPTER)
        if has(showing, faces.CROSS):
            offer_verb(s, seat, actions.REQUISITION, out)
        if has(showing, faces.MAGNIFIER):
            offer_verb(s, seat, actions.ARCHIVE, out)
        if has(showing, faces.OPERATIONS_CENTER):
            out.add(actions.ESTABLISH)
        if showing & faces.STORABLE:
            out.add(actions.STORE)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if actions.REROLL <= action < actions.EVENT:
            hand.pick_up(s, action - actions.REROLL)
            hand.roll(s, 1)
        elif actions.SAMPLE <= action < actions.REROLL:
            s.push(kinds.COLLECTION, f.seat).colour = action - actions.SAMPLE
        elif actions.TREAT <= action < actions.SAMPLE or action == actions.TREAT_NEARBY:
            start_treatment(s, action)
        elif actions.FLY <= action < actions.TREAT:
            start_travel(s, action)
        else:
            hand.lapse_halves(s)
            super().answer(s, f, action)

    def finish(self, s: State) -> None:
        """End the step. Unused dice are stored if they can be, which is free, or else lost."""
        s.pop()
        while storable := hand.showing(s) & faces.STORABLE:
            hand.store(s, lowest(storable))
        s.turn.showing = s.turn.spent = s.turn.biohazards_to_ignore = 0


@final
class BeforeInfection(Step):
    """The last prompt before the Infect step.

    `f.step` is 1 once the Quarantine Specialist has moved, and nothing else may then come first.
    """

    def run(self, s: State, f: Frame) -> bool:
        if f.step:
            self.finish(s)
        return f.step == 0 and not interrupted(s)

    def finish(self, s: State) -> None:
        s.pop()
        if s.turn.quiet:
            s.note("the night is quiet")
        else:
            infect(s, infection_rate(s, segment(s)))


register(kinds.TURN, Turns())
register(kinds.TURN_START, Step(actions.PICK_UP))
register(kinds.ACTION, Action(actions.PASS))
register(kinds.GIVE_SAMPLES, Step(actions.GIVE))
register(kinds.FIND_CURE, Step(actions.CURE))
register(kinds.BEFORE_INFECTION, BeforeInfection(actions.REDEPLOY))
