"""The moves that come from one role's die or power. `components.yaml` says who has which.

The others are in the rules that they change: the Containment Specialist and the Celebrity
Activist's passengers in `movement.py`; the Medic and the Field Director's Treat in `treating.py`;
the Archivist, the Epidemiologist, the Field Operative and the Researcher in `samples.py`; the
Scientist and the Quarantine Specialist's protection in `questions.py`; and the Generalist in
`turn.py`.
"""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit, has
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, cards, faces
from pandemic_env.dice.data.world import neighbours
from pandemic_env.dice.rules import hand, kinds
from pandemic_env.dice.rules.kinds import Kind, Move, chosen_seat, offer_seats, register
from pandemic_env.dice.rules.movement import elsewhere, move_pawn
from pandemic_env.dice.rules.questions import pawns_in
from pandemic_env.dice.rules.state import Seat, State

RESPONSE_TEAM_DICE: Final = 2


def offer_pawn_or_region(s: State, f: Frame, out: Offers) -> None:
    if f.pawn == NONE:
        offer_seats(s, f.seat, bit(s.variant.players) - 1, out)
    else:
        out.add_set(actions.REGION, elsewhere(s.seats[f.pawn]))


@final
class DispatcherHelicopter(Move):
    """Pick any pawn and any region. An unspent die is used before a stored one."""

    def available(self, s: State, seat: Seat) -> bool:
        return self._unspent(s, seat) or hand.how_many(seat, seat.stored, faces.HELICOPTER) > 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        offer_pawn_or_region(s, f, out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.pawn == NONE:
            f.pawn = chosen_seat(s, f.seat, action).index
            return
        s.pop()
        seat = s.seats[f.seat]
        if self._unspent(s, seat):
            hand.spend(s, faces.HELICOPTER)
        else:
            seat.stored -= hand.one_die(seat, faces.HELICOPTER)
            hand.lapse_halves(s)
        move_pawn(s, s.seats[f.pawn], action - actions.REGION)

    def _unspent(self, s: State, seat: Seat) -> bool:
        return seat.index == s.active and hand.how_many(seat, s.turn.showing, faces.HELICOPTER) > 0


@final
class ContingencyPlannerCross(Move):
    def available(self, s: State, seat: Seat) -> bool:
        return s.here().dice != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.COLOUR, tally.kinds(s.here().dice))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        hand.spend(s, faces.CROSS)
        s.here().dice -= tally.of(action - actions.COLOUR)
        s.cdc += tally.of(action - actions.COLOUR)


@final
class StoreDie(Move):
    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.FACE, hand.showing(s) & faces.STORABLE)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        hand.store(s, action - actions.FACE)


@final
class PickUpDie(Move):
    """A stored die joins those that are about to be rolled."""

    def available(self, s: State, seat: Seat) -> bool:
        return seat.stored != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.FACE, hand.faces_in(s.player(), s.player().stored))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        s.player().stored -= hand.one_die(s.player(), action - actions.FACE)


@final
class DiceDrawn(Kind):
    """A seat's chance to spend a stored dollar or Response Team on dice not yet rolled."""

    def run(self, s: State, f: Frame) -> bool:
        if s.drawn and self._verbs(s.seats[f.seat]):
            return True
        s.pop()
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.VERB, bit(actions.PASS) | self._verbs(s.seats[f.seat]))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if action == actions.PASS:
            s.pop()
            return
        seat = s.seats[f.seat]
        dollar = action == actions.DOLLAR
        seat.stored -= hand.one_die(seat, faces.DOLLAR if dollar else faces.RESPONSE_TEAM)
        s.push(action, f.seat)

    def _verbs(self, seat: Seat) -> i64:
        stored = hand.faces_in(seat, seat.stored)
        verbs = bit(actions.DOLLAR) if has(stored, faces.DOLLAR) else 0
        return verbs | bit(actions.RESPONSE_TEAM) if has(stored, faces.RESPONSE_TEAM) else verbs


@final
class CelebrityActivistDollar(Move):
    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.COLOUR, tally.kinds(s.drawn))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        s.drawn -= tally.of(action - actions.COLOUR)
        s.cdc += tally.of(action - actions.COLOUR)


@final
class TroubleshooterResponseTeam(Move):
    """Pick a drawn die to return to the bag, and then a second or `done`.

    `f.number` is how many of those two picks have been made.
    """

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.COLOUR, tally.kinds(s.drawn))
        if f.number:
            out.add(actions.DONE)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        f.number += 1
        if action != actions.DONE:
            s.drawn -= tally.of(action - actions.COLOUR)
            s.bag += tally.of(action - actions.COLOUR)
        if f.number == RESPONSE_TEAM_DICE:
            s.pop()


@final
class FieldDirectorSummon(Move):
    def available(self, s: State, seat: Seat) -> bool:
        return seat.can(cards.SUMMON) and pawns_in(s, neighbours(seat.region)) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        offer_seats(s, f.seat, pawns_in(s, neighbours(s.player().region)), out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        move_pawn(s, chosen_seat(s, f.seat, action), s.player().region, free=True)


@final
class OperationsExpertCenter(Move):
    """The die stays in his region. Pick a region to go on to, or `done`."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.DONE)
        out.add_set(actions.REGION, elsewhere(s.player()))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        seat = s.player()
        hand.pick_up(s, faces.OPERATIONS_CENTER)
        seat.centers |= bit(seat.region)
        if action != actions.DONE:
            move_pawn(s, seat, action - actions.REGION)


@final
class Shuttle(Move):
    """Any player's free move to an Operations Center.

    So that a turn can't go on for ever, each center can be entered in this way only once until a
    die is used or the next step begins.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return self._regions(s) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.REGION, self._regions(s))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        s.turn.shuttled |= bit(action - actions.REGION)
        move_pawn(s, s.player(), action - actions.REGION, free=True)

    def _regions(self, s: State) -> i64:
        centers: i64 = 0
        for seat in s.seats:
            centers |= seat.centers
        return centers & elsewhere(s.player()) & ~s.turn.shuttled


@final
class QuarantineSpecialistMove(Move):
    """Her free move just before her Infect step, which begins as soon as she has moved."""

    def available(self, s: State, seat: Seat) -> bool:
        return seat.can(cards.QUARANTINE)

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.REGION, elsewhere(s.player()))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        s.stack[-1].step = 1
        move_pawn(s, s.player(), action - actions.REGION, free=True)


register(actions.HELICOPTER, DispatcherHelicopter())
register(actions.REQUISITION, ContingencyPlannerCross())
register(actions.STORE, StoreDie())
register(actions.PICK_UP, PickUpDie())
register(kinds.DICE_DRAWN, DiceDrawn())
register(actions.DOLLAR, CelebrityActivistDollar())
register(actions.RESPONSE_TEAM, TroubleshooterResponseTeam())
register(actions.SUMMON, FieldDirectorSummon())
register(actions.ESTABLISH, OperationsExpertCenter())
register(actions.SHUTTLE, Shuttle())
register(actions.REDEPLOY, QuarantineSpecialistMove())
