"""Try to Find a Cure."""

from typing import final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit, count
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, world
from pandemic_env.dice.data.world import CURE_TOTAL, HAZARDOUS_SAMPLES, INFECTION_DICE
from pandemic_env.dice.rules import kinds, purposes
from pandemic_env.dice.rules.hot_zones import spend_zones
from pandemic_env.dice.rules.kinds import Kind, Move, register
from pandemic_env.dice.rules.questions import cure_bonus
from pandemic_env.dice.rules.samples import remove_samples
from pandemic_env.dice.rules.state import WON, Seat, State
from pandemic_env.dice.rules.track import advance_marker


def cure_total(results: bytes, bonus: i64) -> i64:
    """Add up the numbers, each -1 and the bonus, and double that for each x2. A cross is 0."""
    total, factor = bonus, i64(1)
    for result in results:
        if result == world.TIMES_TWO:
            factor *= 2
        else:
            total += -1 if result == world.MINUS_ONE else result
    return total * factor


def _could_cure(colour: i64, dice: i64, bonus: i64) -> bool:
    highest = max([result for result in INFECTION_DICE[colour] if result <= world.REGIONS])
    most_doublings = dice if world.TIMES_TWO in INFECTION_DICE[colour] else 0
    for doublings in range(most_doublings + 1):
        best = bytes([highest] * (dice - doublings) + [world.TIMES_TWO] * doublings)
        if cure_total(best, bonus) >= CURE_TOTAL:
            return True
    return False


def _hazardous_samples(s: State) -> i64:
    return tally.number(s.here().zones, HAZARDOUS_SAMPLES)


def within_reach(s: State, seat: Seat) -> i64:
    """The colours of which the seat has enough samples for a cure roll to be able to succeed."""
    colours: i64 = 0
    if seat.samples:
        bonus = cure_bonus(s, seat) + _hazardous_samples(s)
        for colour in range(s.variant.colours):
            dice = tally.number(seat.samples, colour)
            if dice and _could_cure(colour, dice, bonus):
                colours |= bit(colour)
    return colours


def worth_trying(s: State, seat: Seat) -> i64:
    """The colours that the seat is offered to roll for.

    A roll that can't succeed is the same as a pass, so it is left out unless it lets the player
    spend Hazardous Samples.
    """
    if _hazardous_samples(s) and not s.variant.key_windows:
        return tally.kinds(seat.samples)
    return within_reach(s, seat)


@final
class TryCure(Move):
    """Pick the colour to roll for. There is one attempt a turn, so this also ends the step."""

    def available(self, s: State, seat: Seat) -> bool:
        return worth_trying(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.COLOUR, worth_trying(s, s.player()))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        s.pop()
        s.push(kinds.CURE_ROLL, f.seat).colour = action - actions.COLOUR


@final
class CureRoll(Kind):
    """Roll the samples of `f.colour`.

    If spending Hazardous Samples would turn a failure into a cure, `f.number` becomes how many that
    takes, and the player is asked whether to spend them.
    """

    def run(self, s: State, f: Frame) -> bool:
        if f.number:
            return True
        results, bonus = self._roll(s, f.colour), cure_bonus(s, s.player())
        s.note("the cure roll comes to {number}", item=cure_total(results, bonus))
        for spent in range(_hazardous_samples(s) + 1):
            if cure_total(results, bonus + spent) >= CURE_TOTAL:
                f.number = spent
                if spent == 0:
                    self.answer(s, f, actions.HAZARD)
                return False
        self.answer(s, f, actions.PASS)
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.PASS)
        out.add(actions.HAZARD)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if action == actions.PASS and s.turn.retries:
            s.turn.retries -= 1
            f.number = 0
            return
        s.pop()
        if action == actions.HAZARD:
            _discover_cure(s, f.colour)
            if f.number and not s.ending:
                spend_zones(s, HAZARDOUS_SAMPLES, f.number)
                advance_marker(s, f.number)
        elif not s.variant.key_windows:
            too_few_to_cure = f.number - 1 if f.number else _hazardous_samples(s)
            if too_few_to_cure:
                s.push(kinds.FAILED_CURE, f.seat).number = too_few_to_cure

    def _roll(self, s: State, colour: i64) -> bytes:
        s.changed()
        results = bytearray()
        for _each in range(tally.number(s.player().samples, colour)):
            results.append(s.chance.roll(purposes.CURE_DIE, INFECTION_DICE[colour]))
            s.note("a {colour} sample rolls {result}", colour=colour, item=results[-1])
        return bytes(results)


@final
class FailedCure(Kind):
    """Spend up to `f.number` Hazardous Samples, one by one, on a roll that still fails.

    The point is that they are then rolled again. The infection marker doesn't move for them.
    """

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.PASS)
        out.add(actions.HAZARD)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        if action == actions.HAZARD:
            spend_zones(s, HAZARDOUS_SAMPLES, 1)
            if f.number > 1:
                s.push(kinds.FAILED_CURE, f.seat).number = f.number - 1


def _discover_cure(s: State, colour: i64) -> None:
    """Cure a colour. One sample marks the cure, and its other samples go to the bag.

    So do its dice in the Treatment Center.
    """
    s.note("{colour} is cured", colour=colour)
    s.cured |= bit(colour)
    in_center = tally.of(colour, tally.number(s.center, colour))
    s.center -= in_center
    s.bag += in_center
    for seat in s.seats:
        s.bag += remove_samples(s, seat, colour, None)
    s.bag -= tally.of(colour)
    if count(s.cured) == s.variant.colours:
        s.end(WON)


register(actions.CURE, TryCure())
register(kinds.CURE_ROLL, CureRoll())
register(kinds.FAILED_CURE, FailedCure())
