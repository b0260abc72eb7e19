"""Moving pawns, and the Fly and Sail actions.

Every rule moves a pawn through `move_pawn`, which applies the powers that act on entering a region.
"""

from typing import final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit, has, lowest
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, cards, faces
from pandemic_env.dice.data.world import ALL_REGIONS, neighbours
from pandemic_env.dice.rules import hand, kinds
from pandemic_env.dice.rules.kinds import Move, chosen_seat, offer_seats, register
from pandemic_env.dice.rules.questions import fare, pawns_in
from pandemic_env.dice.rules.state import Region, Seat, State


def elsewhere(pawn: Seat) -> i64:
    return ALL_REGIONS & ~bit(pawn.region)


def move_pawn(s: State, pawn: Seat, region: i64, free: bool = False) -> None:
    """Move a pawn, and apply the Containment Specialist's power and Mobile Hospital.

    A `free` move costs no die and could be repeated without end. So free moves set off the
    Containment Specialist's power only once a turn in each region.
    """
    pawn.region = region
    if pawn.can(cards.CONTAINMENT) and not (free and has(s.turn.contained, region)):
        s.turn.contained |= bit(region) if free else 0
        _contain(s, s.regions[region])
    if pawn.index == s.active:
        hand.lapse_halves(s)
        if s.turn.hospital and not has(s.turn.visited, region):
            s.push(kinds.HOSPITAL_VISIT, pawn.index).space = region
        s.turn.visited |= bit(region)


def _contain(s: State, region: Region) -> None:
    for colour in range(s.variant.colours):
        if tally.number(region.dice, colour) >= 2:
            s.note("{colour} is contained in {region}", region=region.index, colour=colour)
            region.dice -= tally.of(colour)
            s.center += tally.of(colour)


def offer_travel(s: State, seat: Seat, showing: i64, out: Offers) -> None:
    """Offer the flights and voyages that the set of faces `showing` can pay for."""
    if showing & faces.FLYING:
        out.add_set(actions.FLY, _affordable(s, seat, elsewhere(seat), showing & faces.FLYING))
    if showing & faces.SAILING:
        out.add_set(
            actions.SAIL, _affordable(s, seat, neighbours(seat.region), showing & faces.SAILING)
        )


def _affordable(s: State, seat: Seat, regions: i64, usable: i64) -> i64:
    """Those of the regions whose fare the dice with a `usable` face can pay."""
    if not s.variant.hot_zones:
        return regions
    results: i64 = 0
    while usable:
        face = lowest(usable)
        results += hand.how_many(seat, s.turn.showing, face) * (
            2 if face == faces.DOUBLE_FLY else 1
        )
        usable &= usable - 1
    for region in s.regions:
        if fare(s, region.index) > results:
            regions &= ~bit(region.index)
    return regions


def start_travel(s: State, action: i64) -> None:
    flying = action < actions.SAIL
    travel = s.push(kinds.FLIGHT if flying else kinds.VOYAGE, s.active)
    travel.space = action - (actions.FLY if flying else actions.SAIL)
    travel.number = fare(s, travel.space)


@final
class Travel(Move):
    """Pick the dice that pay for a move to `f.space`, and then a passenger if the role allows.

    `f.number` is how many more Fly or Sail results are needed. `f.bonus` is the halves of dice that
    this move leaves unused, which the player gets on arrival.
    """

    def __init__(self, usable: i64) -> None:
        super().__init__()
        self.usable = usable

    def run(self, s: State, f: Frame) -> bool:
        if f.number or self._passengers(s):
            return True
        self.answer(s, f, actions.DONE)
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.number:
            out.add_set(actions.FACE, hand.showing(s) & self.usable)
        else:
            out.add(actions.DONE)
            offer_seats(s, f.seat, self._passengers(s), out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.number:
            self._pay(s, f, action - actions.FACE)
            return
        s.pop()
        move_pawn(s, s.player(), f.space)
        s.turn.showing += f.bonus
        if action != actions.DONE:
            move_pawn(s, chosen_seat(s, f.seat, action), f.space)

    def lead(self, action: i64) -> str:
        return "with" if actions.FACE <= action < actions.REGION else ""

    def _pay(self, s: State, f: Frame, face: i64) -> None:
        hand.set_aside(s, face)
        f.number -= 1
        if face == faces.FLY_AND_TREAT:
            f.bonus += hand.one_die(s.player(), faces.SPARE_TREAT)
        elif face == faces.DOUBLE_FLY and f.number:
            f.number -= 1
        elif face == faces.DOUBLE_FLY:
            f.bonus += hand.one_die(s.player(), faces.SECOND_FLIGHT)

    def _passengers(self, s: State) -> i64:
        seat = s.player()
        if self.usable != faces.FLYING or not seat.can(cards.PASSENGERS):
            return 0
        return pawns_in(s, bit(seat.region)) & ~bit(seat.index)


register(kinds.FLIGHT, Travel(faces.FLYING))
register(kinds.VOYAGE, Travel(faces.SAILING))
