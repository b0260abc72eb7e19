"""Collecting samples and passing them on, with the dice that are locked under them."""

from typing import final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, cards, faces
from pandemic_env.dice.data.world import ALL_REGIONS, COLOURS, MAX_SEATS
from pandemic_env.dice.rules import hand, kinds
from pandemic_env.dice.rules.kinds import Move, chosen_seat, offer_seats, register
from pandemic_env.dice.rules.questions import pawns_in, receivers, transferable
from pandemic_env.dice.rules.state import Seat, State


def collect(s: State, holder: Seat, colour: i64, dice: i64) -> None:
    s.center -= tally.of(colour, dice)
    holder.samples += tally.of(colour, dice)


def lock(holder: Seat, colour: i64, owner: Seat, dice: i64) -> None:
    """Lock dice of an owner's under the holder's samples of a colour. A negative number frees."""
    locks = bytearray(holder.locks)
    locks[colour * MAX_SEATS + owner.index] += dice
    holder.locks = bytes(locks)
    owner.locked += dice


def remove_samples(s: State, holder: Seat, colour: i64, taker: Seat | None) -> i64:
    """Take all the samples of a colour from a seat, and return them as a tally.

    The dice locked under them go to `taker`, or back to their owners if that is None.
    """
    dice = tally.of(colour, tally.number(holder.samples, colour))
    holder.samples -= dice
    for owner in s.seats:
        locked: i64 = holder.locks[colour * MAX_SEATS + owner.index]
        if locked:
            lock(holder, colour, owner, -locked)
            if taker is not None:
                lock(taker, colour, owner, locked)
    return dice


def hand_over(s: State, giver: Seat, taker: Seat, colour: i64) -> None:
    taker.samples += remove_samples(s, giver, colour, taker)


@final
class CollectSample(Move):
    """Pick the die that collects a sample of `f.colour`.

    If it shows two vials, `f.step` becomes 1, and the player then picks whether to take one or two.
    """

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.step == 0:
            out.add_set(actions.FACE, hand.showing(s) & faces.SAMPLING)
        else:
            out.add_set(actions.NUMBER + 1, bit(min(2, tally.number(s.center, f.colour))) - 1)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.step == 0:
            self._pay(s, f.colour, action - actions.FACE)
        if action == actions.FACE + faces.TWO_VIALS:
            f.step = 1
        else:
            s.pop()
            collect(s, s.player(), f.colour, action - actions.NUMBER if f.step else 1)

    def lead(self, action: i64) -> str:
        return "with" if actions.FACE <= action < actions.REGION else ""

    def _pay(self, s: State, colour: i64, face: i64) -> None:
        if s.player().can(cards.FIELD_KIT):
            hand.spend(s, face)
        else:
            hand.pick_up(s, face)
            hand.lapse_halves(s)
            lock(s.player(), colour, s.player(), 1)


class Transfer(Move):
    """Pick a colour and then the other player."""

    def colours(self, s: State, seat: Seat, other: Seat) -> i64:
        raise NotImplementedError

    def finish(self, s: State, seat: Seat, other: Seat, colour: i64) -> None:
        raise NotImplementedError

    def available(self, s: State, seat: Seat) -> bool:
        return self._all_colours(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        if f.colour == NONE:
            out.add_set(actions.COLOUR, self._all_colours(s, seat))
            return
        for other in s.seats:
            if self.colours(s, seat, other) & bit(f.colour):
                offer_seats(s, f.seat, bit(other.index), out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.colour == NONE:
            f.colour = action - actions.COLOUR
        else:
            s.pop()
            self.finish(s, s.seats[f.seat], chosen_seat(s, f.seat, action), f.colour)

    def _all_colours(self, s: State, seat: Seat) -> i64:
        colours: i64 = 0
        for other in s.seats:
            colours |= self.colours(s, seat, other)
        return colours


@final
class GiveSamples(Transfer):
    """Any colours may be given, each once a turn."""

    def available(self, s: State, seat: Seat) -> bool:
        return seat.samples != 0 and super().available(s, seat)

    def colours(self, s: State, seat: Seat, other: Seat) -> i64:
        in_reach = pawns_in(s, ALL_REGIONS if seat.can(cards.COURIER) else bit(seat.region))
        may_have = in_reach & receivers(s, seat) & bit(other.index)
        return transferable(seat) & ~s.turn.given if may_have else 0

    def finish(self, s: State, seat: Seat, other: Seat, colour: i64) -> None:
        s.turn.given |= bit(colour)
        hand_over(s, seat, other, colour)


@final
class EpidemiologistTake(Transfer):
    def available(self, s: State, seat: Seat) -> bool:
        may_take = seat.can(cards.TAKE_SAMPLES) and not seat.can(cards.NO_SAMPLES)
        return may_take and super().available(s, seat)

    def colours(self, s: State, seat: Seat, other: Seat) -> i64:
        # Samples that the other seat has just taken can't be taken back. Otherwise two seats with
        # this power could pass them to and fro for ever.
        just_taken = s.turn.taken >> (other.index * COLOURS)
        return (
            transferable(other) & ~just_taken
            if other is not seat and other.region == seat.region
            else 0
        )

    def finish(self, s: State, seat: Seat, other: Seat, colour: i64) -> None:
        s.turn.taken |= bit(seat.index * COLOURS + colour)
        hand_over(s, other, seat, colour)


@final
class ArchivistMagnifier(Transfer):
    def colours(self, s: State, seat: Seat, other: Seat) -> i64:
        return tally.kinds(other.samples) & tally.kinds(s.center)

    def finish(self, s: State, seat: Seat, other: Seat, colour: i64) -> None:
        hand.spend(s, faces.MAGNIFIER)
        collect(s, other, colour, 1)


register(kinds.COLLECTION, CollectSample())
register(actions.GIVE, GiveSamples())
register(actions.TAKE, EpidemiologistTake())
register(actions.ARCHIVE, ArchivistMagnifier())
