"""Infecting regions: drawing, rolling and placing dice, and the outbreaks that follow."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit, has, lowest
from pandemic_env.core.frames import Frame
from pandemic_env.dice.data import cards, world
from pandemic_env.dice.data.world import MOST_IN_A_REGION, REGIONS, clockwise
from pandemic_env.dice.rules import bag, kinds, purposes
from pandemic_env.dice.rules.kinds import Kind, register
from pandemic_env.dice.rules.questions import in_force, is_protected
from pandemic_env.dice.rules.state import LOST_TO_OUTBREAKS, Region, State

RATE_EFFECT_DICE: Final = 2
INFLUX_DICE: Final = 4


def infect(s: State, dice: i64) -> None:
    """Draw this many dice, and roll and place them together with those in `s.in_hand`."""
    resolve_outbreaks(s, 0)
    s.push(kinds.INFECTION, s.active).number = dice


def resolve_outbreaks(s: State, first: i64) -> None:
    """Queue the frame that resolves Rate Effects and outbreaks, clockwise from a region."""
    s.push(kinds.OUTBREAKS, s.active).space = first


def add_dice(s: State, region: Region, dice: i64) -> None:
    """Add Infection dice to a region, unless it is protected. `resolve_outbreaks` must follow."""
    if is_protected(s, region.index):
        s.note("{region} is protected", region=region.index)
        s.bag += dice
    else:
        region.dice += dice
        s.struck |= bit(region.index)


@final
class Infection(Kind):
    """Draw `f.number` dice and roll them, and then place all that were rolled.

    A purple x2 adds to `f.number`, so drawing and rolling repeat until none is rolled.
    """

    def run(self, s: State, f: Frame) -> bool:
        s.changed()
        if f.number:
            s.drawn, f.number = bag.draw(s, f.number), 0
            self._offer_drawn_dice(s)
        elif s.drawn | s.in_hand:
            dice, s.drawn, s.in_hand = s.drawn + s.in_hand, 0, 0
            while dice:
                colour = lowest(tally.kinds(dice))
                dice -= tally.of(colour)
                self._roll(s, f, colour)
        else:
            s.pop()
            self._place(s)
        return False

    def _offer_drawn_dice(self, s: State) -> None:
        for later in range(s.variant.players - 1, -1, -1):
            seat = s.seats[(s.active + later) % s.variant.players]
            if seat.stored:
                s.push(kinds.DICE_DRAWN, seat.index)

    def _roll(self, s: State, f: Frame, colour: i64) -> None:
        result = s.chance.roll(purposes.INFECTION_DIE, world.INFECTION_DICE[colour])
        s.note("a {colour} die rolls {result}", colour=colour, item=result)
        if result == world.CROSS:
            s.crosses += tally.of(colour)
        elif result <= REGIONS:
            s.regions[result - 1].landing += tally.of(colour)
        else:
            s.in_hand += tally.of(colour)
            if result == world.TIMES_TWO:
                f.number += 1
            elif lost := bag.draw(s, 1):
                s.note("a {colour} die leaves the game", colour=lowest(tally.kinds(lost)))
                s.boxed += lost

    def _place(self, s: State) -> None:
        s.cdc, s.crosses = s.cdc + s.crosses, 0
        for region in s.regions:
            if region.landing:
                add_dice(s, region, region.landing)
                region.landing = 0


@final
class Outbreaks(Kind):
    """Resolve outbreaks clockwise, until no region has too many dice. Rate Effects come first.

    `f.space` is the next region to look at.
    """

    def run(self, s: State, f: Frame) -> bool:
        if s.variant.hot_zones and self._rate_effect(s, f.space):
            return False
        s.struck = 0
        for _each in range(i64(REGIONS)):
            region = s.regions[f.space]
            f.space = clockwise(f.space)
            if _break_out(s, region):
                return False
        s.pop()
        return False

    def _rate_effect(self, s: State, first: i64) -> bool:
        for later in range(i64(REGIONS)):
            region = s.regions[(first + later) % REGIONS]
            if has(s.struck, region.index) and tally.number(region.zones, world.RATE_EFFECT):
                s.note("a Rate Effect goes off in {region}", region=region.index)
                region.zones += tally.of(world.EVACUATION) - tally.of(world.RATE_EFFECT)
                s.push(kinds.INFECTION, s.active).number = RATE_EFFECT_DICE
                return True
        return False


def _break_out(s: State, region: Region) -> bool:
    """Resolve each colour that has too many dice here, and say whether any had."""
    found = False
    for colour in range(s.variant.colours):
        extra = tally.number(region.dice, colour) - MOST_IN_A_REGION
        if extra <= 0 or s.ending:
            continue
        found = True
        surplus = tally.of(colour, extra)
        region.dice -= surplus
        if in_force(s, cards.IGNORE_OUTBREAKS):
            s.note("{colour} is held back in {region}", region=region.index, colour=colour)
            s.bag += surplus
        else:
            s.note("{colour} breaks out in {region}", region=region.index, colour=colour)
            add_dice(s, s.regions[clockwise(region.index)], surplus)
            count_outbreak(s, region)
    return found


def count_outbreak(s: State, region: Region) -> None:
    """Count an outbreak of Infection or Hot Zone dice, and apply each Influx of Patients there."""
    s.outbreaks += 1
    if s.outbreaks == world.FATAL_OUTBREAKS:
        s.end(LOST_TO_OUTBREAKS)
    elif influxes := tally.number(region.zones, world.INFLUX_OF_PATIENTS):
        s.note("patients flood in from {region}", region=region.index)
        s.center += bag.draw(s, INFLUX_DICE * influxes)


register(kinds.INFECTION, Infection())
register(kinds.OUTBREAKS, Outbreaks())
