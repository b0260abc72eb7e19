"""The Hot Zones challenge: placing its dice, rolling them again, and Evacuation.

The other faces are in the rules that they change: Isolation Ward in `track.py`, Hazardous Samples
in `cures.py`, Transportation Lockdown in `questions.fare`, and Influx of Patients and Rate Effect
in `infection.py`.
"""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions
from pandemic_env.dice.data.world import (
    EVACUATION,
    MOST_IN_A_REGION,
    SPENT_ZONE,
    ZONE_FACES,
    clockwise,
    neighbours,
)
from pandemic_env.dice.rules import kinds, purposes
from pandemic_env.dice.rules.infection import add_dice, count_outbreak, resolve_outbreaks
from pandemic_env.dice.rules.kinds import Kind, Move, register
from pandemic_env.dice.rules.state import SET_UP, Region, Seat, State

_DIE: Final = bytes(range(ZONE_FACES))


def roll_zone(s: State) -> i64:
    face = s.chance.roll(purposes.HOT_ZONE_DIE, _DIE)
    s.note("a Hot Zone die rolls {zone}", item=face)
    return face


def reroll(s: State, region: Region, face: i64) -> None:
    region.zones += tally.of(roll_zone(s)) - tally.of(face)


def add_zone(s: State, region: Region, face: i64) -> None:
    """Add a Hot Zone die to a region, or if that has three, to the next one clockwise with room.

    The die keeps its face. After set-up, each full region that it passes has an outbreak.
    """
    s.changed()
    while tally.total(region.zones) >= MOST_IN_A_REGION:
        if s.phase != SET_UP and not s.ending:
            s.note("the Hot Zone dice break out in {region}", region=region.index)
            count_outbreak(s, region)
        region = s.regions[clockwise(region.index)]
    s.note("{zone} comes to {region}", region=region.index, item=face)
    region.zones += tally.of(face)


def spend_zones(s: State, face: i64, dice: i64) -> None:
    """Spend Hot Zone dice in the player's region, and roll them again once their effect is over.

    Until then they show SPENT_ZONE, and still count towards the region's limit.
    """
    s.here().zones += tally.of(SPENT_ZONE, dice) - tally.of(face, dice)
    s.push(kinds.RETURN_ZONES, s.active).space = s.here().index


def unspent(region: Region) -> i64:
    return region.zones - tally.of(SPENT_ZONE, tally.number(region.zones, SPENT_ZONE))


@final
class ReturnZones(Kind):
    """Roll the spent Hot Zone dice in `f.space` again."""

    def run(self, s: State, f: Frame) -> bool:
        s.pop()
        region = s.regions[f.space]
        for _each in range(tally.number(region.zones, SPENT_ZONE)):
            reroll(s, region, SPENT_ZONE)
        return False


def offer_dice_of_both_kinds(dice: i64, zones: i64, out: Offers) -> None:
    out.add_set(actions.COLOUR, tally.kinds(dice))
    out.add_set(actions.ZONE, tally.kinds(zones))


def pick_die(f: Frame, action: i64) -> None:
    """Record a pick: an Infection die in `f.colour`, or a Hot Zone die as a tally in `f.cards`."""
    if action < actions.ZONE:
        f.colour = action - actions.COLOUR
    else:
        f.cards = tally.of(action - actions.ZONE)


def move_picked_die(s: State, f: Frame, start: Region, end: Region) -> None:
    """Move the die that `pick_die` recorded. As for any added die, outbreaks may follow."""
    if f.colour == NONE:
        start.zones -= f.cards
        add_zone(s, end, tally.listed(f.cards)[0])
    else:
        start.dice -= tally.of(f.colour)
        add_dice(s, end, tally.of(f.colour))
        resolve_outbreaks(s, end.index)
    f.colour, f.cards = NONE, 0


@final
class Evacuation(Move):
    """Pick an Infection die, a Hot Zone die or `itself`, and a neighbouring region to move it to.

    `f.step` is 1 if the Evacuation die itself was picked.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return tally.number(s.here().zones, EVACUATION) > 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.colour == NONE and f.cards == 0 and f.step == 0:
            out.add(actions.ITSELF)
            offer_dice_of_both_kinds(s.here().dice, s.here().zones - tally.of(EVACUATION), out)
        else:
            out.add_set(actions.REGION, neighbours(s.here().index))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if action == actions.ITSELF:
            f.step = 1
        elif action >= actions.COLOUR:
            pick_die(f, action)
        elif f.step:
            s.pop()
            s.here().zones -= tally.of(EVACUATION)
            add_zone(s, s.regions[action - actions.REGION], roll_zone(s))
        else:
            s.pop()
            spend_zones(s, EVACUATION, 1)
            move_picked_die(s, f, s.here(), s.regions[action - actions.REGION])


@final
class RerollZone(Move):
    """Pick a Hot Zone die, and pay a cross to roll it again.

    Once it is picked, `f.step` is 1 and `f.number` is its face.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return s.cdc != 0 and s.here().zones != 0

    def run(self, s: State, f: Frame) -> bool:
        if f.step:
            s.pop()
            reroll(s, s.here(), f.number)
        return f.step == 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.ZONE, tally.kinds(s.here().zones))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        f.step, f.number = 1, action - actions.ZONE
        s.push(kinds.PAYMENT, f.seat).number = 1


@final
class PlaceZone(Kind):
    """At set-up, roll a Hot Zone die for the region with the most dice of `f.colour`.

    A tie is broken by the first player. `f.cards` is the rolled die, as a tally by face.
    """

    def run(self, s: State, f: Frame) -> bool:
        if f.cards == 0:
            f.cards = tally.of(roll_zone(s))
        return True

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        most = max([tally.number(region.dice, f.colour) for region in s.regions])
        for region in s.regions:
            if tally.number(region.dice, f.colour) == most:
                out.add_set(actions.REGION, bit(region.index))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        add_zone(s, s.regions[action - actions.REGION], tally.listed(f.cards)[0])

    def lead(self, action: i64) -> str:
        return "place" if actions.REGION <= action < actions.COLOUR else ""


register(kinds.RETURN_ZONES, ReturnZones())
register(kinds.PLACE_ZONE, PlaceZone())
register(actions.EVACUATE, Evacuation())
register(actions.REROLL_ZONE, RerollZone())
