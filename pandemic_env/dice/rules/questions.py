"""Rule questions, such as the infection rate, that both the legal moves and their effects need.

Each function has every role, Event and challenge that bears on its answer.
"""

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit, has, lowest
from pandemic_env.dice.data import cards
from pandemic_env.dice.data.world import TRANSPORTATION_LOCKDOWN
from pandemic_env.dice.rules.state import Seat, State


def in_force(s: State, effect: i64) -> i64:
    """The amounts of the persistent Events with this effect, added up."""
    amount: i64 = 0
    for seat in s.seats:
        events = seat.reminders
        while events:
            card = s.variant.events[lowest(events)]
            amount += card.amount if card.effect == effect else 0
            events &= events - 1
    return amount


def segment(s: State) -> i64:
    """The segment of the infection track that the marker is in."""
    return s.variant.track[min(s.marker, len(s.variant.track) - 1)]


def infection_rate(s: State, in_segment: i64) -> i64:
    return max(0, s.variant.rates[in_segment] - in_force(s, cards.LOWER_RATE))


def is_protected(s: State, region: i64) -> bool:
    """Whether Infection dice that are bound for the region go to the bag instead."""
    return any(seat.region == region and seat.can(cards.QUARANTINE) for seat in s.seats)


def fare(s: State, region: i64) -> i64:
    """How many Fly or Sail results it takes to enter."""
    return 1 + tally.number(s.regions[region].zones, TRANSPORTATION_LOCKDOWN)


def dice_treated(s: State, dice: i64, colour: i64) -> i64:
    """How many of these dice one Treat moves: all of a cured colour, and otherwise one."""
    return tally.number(dice, colour) if has(s.cured, colour) else 1


def cure_bonus(s: State, seat: Seat) -> i64:
    bonus = s.turn.cure_bonus
    for other in s.seats:
        if other.region == seat.region and other.can(cards.SCIENCE):
            bonus += 2
    return bonus


def collectable(s: State, seat: Seat) -> i64:
    """The colours that the seat could take from the Treatment Center as samples."""
    return 0 if seat.can(cards.NO_SAMPLES) else tally.kinds(s.center) & ~s.cured


def transferable(giver: Seat) -> i64:
    """The colours of the samples that can leave a seat."""
    return 0 if giver.can(cards.FIELD_KIT) else tally.kinds(giver.samples)


def receivers(s: State, giver: Seat) -> i64:
    """The other seats that can hold samples."""
    seats: i64 = 0
    for seat in s.seats:
        if seat is not giver and not seat.can(cards.NO_SAMPLES):
            seats |= bit(seat.index)
    return seats


def pawns_in(s: State, regions: i64) -> i64:
    seats: i64 = 0
    for seat in s.seats:
        if has(regions, seat.region):
            seats |= bit(seat.index)
    return seats


def regions_with(s: State, colours: i64) -> i64:
    regions: i64 = 0
    for region in s.regions:
        if tally.kinds(region.dice) & colours:
            regions |= bit(region.index)
    return regions
