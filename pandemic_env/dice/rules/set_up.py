"""Setting up a dice game, and the role draft."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import members, set_of
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, world
from pandemic_env.dice.rules import bag, display, kinds, purposes
from pandemic_env.dice.rules.kinds import Kind, register
from pandemic_env.dice.rules.questions import segment
from pandemic_env.dice.rules.state import Seat, State

STARTING_DICE: Final = 12
_ZONE_ORDER: Final = bytes([world.RED, world.BLUE, world.YELLOW, world.BLACK, world.PURPLE])


def set_up(s: State) -> None:
    """Lay out a game. Running it then places the Hot Zone dice, deals roles and begins a turn."""
    s.marker = s.variant.start
    s.bag = all_dice(s)
    for colour in tally.listed(bag.draw(s, STARTING_DICE)):
        _place_starting_die(s, colour)
    s.event_deck = s.variant.event_pool
    display.refill(s)
    s.push(kinds.TURN, 0)
    if s.variant.fixed_roles:
        deal_roles(s)
    if s.variant.hot_zones:
        s.track_zones = zones_for_track(s, s.variant.colours)
        for colour in _ZONE_ORDER[: s.variant.colours][::-1]:
            s.push(kinds.PLACE_ZONE, 0).colour = colour


def all_dice(s: State) -> i64:
    return sum([tally.of(colour, world.DICE_PER_COLOUR) for colour in range(s.variant.colours)])


def zones_for_track(s: State, in_regions: i64) -> i64:
    """How many Hot Zone dice go on the track: one for each epidemic to come, while they last."""
    return min(len(s.variant.rates) - 1 - segment(s), world.HOT_ZONE_DICE - in_regions)


def _place_starting_die(s: State, colour: i64) -> None:
    """Roll a die until it shows a region with room. If it can reach none, it goes to the bag."""
    sides = world.INFECTION_DICE[colour]
    room = [r.index + 1 for r in s.regions if tally.number(r.dice, colour) < world.MOST_IN_A_REGION]
    if not any(result in room for result in sides):
        s.bag += tally.of(colour)
        return
    result = s.chance.roll(purposes.INFECTION_DIE, sides)
    while result not in room:
        result = s.chance.roll(purposes.INFECTION_DIE, sides)
    s.note("{region} starts with a {colour} die", region=result - 1, colour=colour)
    s.regions[result - 1].dice += tally.of(colour)


def take_role(s: State, seat: Seat, role: i64) -> None:
    seat.role, seat.card, seat.dealt = role, s.variant.roles[role], 0


def deal_roles(s: State) -> None:
    """Deal the roles. Random ones follow the Hot Zone dice, so no tie is broken knowing them."""
    fixed = s.variant.fixed_roles
    deck = (
        bytearray(fixed[::-1])
        if fixed
        else s.chance.shuffle(purposes.ROLES, members(s.variant.role_pool))
    )
    for seat in s.seats:
        if s.variant.draft and not fixed:
            seat.dealt = set_of([deck.pop(), deck.pop()])
        else:
            take_role(s, seat, deck.pop())
            s.note("{seat} is the {role}", seat=seat.index, item=seat.role)
    for seat in reversed(s.seats):
        if seat.dealt:
            s.push(kinds.DRAFT, seat.index)


@final
class Draft(Kind):
    """Keep one of two roles. Everyone sees all that were dealt."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.ROLE, s.seats[f.seat].dealt)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        take_role(s, s.seats[f.seat], action - actions.ROLE)

    def lead(self, action: i64) -> str:
        return "draft" if actions.ROLE <= action < actions.NUMBER else ""


register(kinds.DRAFT, Draft())
