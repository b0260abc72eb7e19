"""What Events do. The `number` of an effect's frame starts as the card's `amount`.

The two persistent effects are in the rules that they change: Commercial Travel Ban in
`questions.infection_rate`, and Infection Zone Travel Ban in `infection.py`.
"""

from typing import final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import bit
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, cards
from pandemic_env.dice.data.world import ALL_REGIONS, CENTER
from pandemic_env.dice.rules import hand, hot_zones, kinds
from pandemic_env.dice.rules.kinds import (
    EFFECT_KIND,
    Kind,
    Move,
    chosen_seat,
    offer_seats,
    register,
)
from pandemic_env.dice.rules.movement import move_pawn
from pandemic_env.dice.rules.questions import collectable, receivers, regions_with, transferable
from pandemic_env.dice.rules.roles import offer_pawn_or_region
from pandemic_env.dice.rules.samples import collect, hand_over
from pandemic_env.dice.rules.state import ACTIONS, CURE, Seat, State
from pandemic_env.dice.rules.treating import dice_in, move_towards_bag


@final
class ForThisTurn(Kind):
    """An effect that needs no pick. It can be bought while it could still matter."""

    def __init__(self, effect: i64) -> None:
        super().__init__()
        self.effect = effect

    def available(self, s: State, seat: Seat) -> bool:
        if self.effect == cards.CURE_BONUS or self.effect == cards.RETRY_CURE:
            # An epidemic in the cure step comes from Hazardous Samples, after the one attempt.
            return s.phase < CURE or (s.phase == CURE and s.stack[-1].kind != kinds.EPIDEMIC)
        if self.effect == cards.IGNORE_BIOHAZARDS:
            return s.phase <= ACTIONS
        if self.effect == cards.RECOVER_DICE:
            return s.phase == ACTIONS and s.turn.spent > 0
        return not (s.turn.hospital if self.effect == cards.HOSPITAL else s.turn.quiet)

    def run(self, s: State, f: Frame) -> bool:
        s.pop()
        turn = s.turn
        if self.effect == cards.CURE_BONUS:
            turn.cure_bonus += f.number
        elif self.effect == cards.RETRY_CURE:
            turn.retries += f.number
        elif self.effect == cards.IGNORE_BIOHAZARDS:
            turn.biohazards_to_ignore += f.number
        elif self.effect == cards.RECOVER_DICE:
            dice = min(f.number, turn.spent)
            turn.spent -= dice
            hand.roll(s, dice)
        elif self.effect == cards.HOSPITAL:
            turn.hospital = True
        else:
            turn.quiet = True
        return False


class Repeated(Move):
    """An effect that is carried out up to `f.number` more times.

    `f.step` is 1 after the first time, and the player may then stop with `done`.
    """

    def offer_pick(self, s: State, f: Frame, out: Offers) -> None:
        raise NotImplementedError

    def take_pick(self, s: State, f: Frame, action: i64) -> bool:
        """Apply one pick, and return whether it completes one use of the effect."""
        raise NotImplementedError

    def run(self, s: State, f: Frame) -> bool:
        if f.number and self.available(s, s.player()):
            return True
        s.pop()
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.step and f.space == NONE and f.pawn == NONE:
            out.add(actions.DONE)
        self.offer_pick(s, f, out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if action == actions.DONE:
            s.pop()
        elif self.take_pick(s, f, action):
            f.step, f.number, f.space, f.pawn = 1, f.number - 1, NONE, NONE


@final
class MovePawns(Repeated):
    def offer_pick(self, s: State, f: Frame, out: Offers) -> None:
        offer_pawn_or_region(s, f, out)

    def take_pick(self, s: State, f: Frame, action: i64) -> bool:
        if f.pawn == NONE:
            f.pawn = chosen_seat(s, f.seat, action).index
            return False
        move_pawn(s, s.seats[f.pawn], action - actions.REGION)
        return True


@final
class FromRegions(Repeated):
    """Pick a region and a colour. That die goes to the Center, or with `cured_only` to the bag."""

    def __init__(self, cured_only: bool) -> None:
        super().__init__()
        self.cured_only = cured_only

    def available(self, s: State, seat: Seat) -> bool:
        return regions_with(s, self._colours(s)) != 0

    def offer_pick(self, s: State, f: Frame, out: Offers) -> None:
        if f.space == NONE:
            out.add_set(actions.REGION, regions_with(s, self._colours(s)))
        else:
            out.add_set(actions.COLOUR, tally.kinds(dice_in(s, f.space)) & self._colours(s))

    def take_pick(self, s: State, f: Frame, action: i64) -> bool:
        if f.space == NONE:
            f.space = action - actions.REGION
            return False
        move_towards_bag(s, f.space, tally.of(action - actions.COLOUR))
        if self.cured_only:
            move_towards_bag(s, CENTER, tally.of(action - actions.COLOUR))
        return True

    def _colours(self, s: State) -> i64:
        return s.cured if self.cured_only else -1


@final
class FromCenter(Repeated):
    """Pick a colour. A die goes to the bag, or becomes the player's sample."""

    def __init__(self, as_sample: bool) -> None:
        super().__init__()
        self.as_sample = as_sample

    def available(self, s: State, seat: Seat) -> bool:
        return self._colours(s) != 0

    def offer_pick(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.COLOUR, self._colours(s))

    def take_pick(self, s: State, f: Frame, action: i64) -> bool:
        if self.as_sample:
            collect(s, s.player(), action - actions.COLOUR, 1)
        else:
            move_towards_bag(s, CENTER, tally.of(action - actions.COLOUR))
        return True

    def _colours(self, s: State) -> i64:
        return collectable(s, s.player()) if self.as_sample else tally.kinds(s.center)


@final
class RelocationOrders(Repeated):
    """Pick a region, an Infection die or a Hot Zone die there, and the region that it goes to."""

    def available(self, s: State, seat: Seat) -> bool:
        return self._sources(s) != 0

    def offer_pick(self, s: State, f: Frame, out: Offers) -> None:
        if f.space == NONE:
            out.add_set(actions.REGION, self._sources(s))
        elif f.colour == NONE and f.cards == 0:
            start = s.regions[f.space]
            hot_zones.offer_dice_of_both_kinds(start.dice, hot_zones.unspent(start), out)
        else:
            out.add_set(actions.REGION, ALL_REGIONS & ~bit(f.space))

    def take_pick(self, s: State, f: Frame, action: i64) -> bool:
        if f.space == NONE:
            f.space = action - actions.REGION
        elif action >= actions.COLOUR:
            hot_zones.pick_die(f, action)
        else:
            hot_zones.move_picked_die(s, f, s.regions[f.space], s.regions[action - actions.REGION])
            return True
        return False

    def _sources(self, s: State) -> i64:
        regions: i64 = 0
        for region in s.regions:
            if region.dice | hot_zones.unspent(region):
                regions |= bit(region.index)
        return regions


@final
class SampleDelivery(Repeated):
    """Pick the giver, a colour of his samples, and the seat that gets them."""

    def available(self, s: State, seat: Seat) -> bool:
        return self._givers(s) != 0

    def offer_pick(self, s: State, f: Frame, out: Offers) -> None:
        if f.pawn == NONE:
            offer_seats(s, f.seat, self._givers(s), out)
        elif f.colour == NONE:
            out.add_set(actions.COLOUR, transferable(s.seats[f.pawn]))
        else:
            offer_seats(s, f.seat, receivers(s, s.seats[f.pawn]), out)

    def take_pick(self, s: State, f: Frame, action: i64) -> bool:
        if f.pawn == NONE:
            f.pawn = chosen_seat(s, f.seat, action).index
        elif f.colour == NONE:
            f.colour = action - actions.COLOUR
        else:
            hand_over(s, s.seats[f.pawn], chosen_seat(s, f.seat, action), f.colour)
            f.colour = NONE
            return True
        return False

    def _givers(self, s: State) -> i64:
        givers: i64 = 0
        for seat in s.seats:
            if transferable(seat) and receivers(s, seat):
                givers |= bit(seat.index)
        return givers


@final
class MobileHospitalVisit(Kind):
    """Pick a die to send to the Center on entering `f.space`, once the role's power has acted."""

    def run(self, s: State, f: Frame) -> bool:
        if dice_in(s, f.space) == 0:
            s.pop()
        return dice_in(s, f.space) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.COLOUR, tally.kinds(dice_in(s, f.space)))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        move_towards_bag(s, f.space, tally.of(action - actions.COLOUR))

    def lead(self, action: i64) -> str:
        return "admit" if actions.COLOUR <= action < actions.ZONE else ""


for _effect in (
    cards.CURE_BONUS,
    cards.RETRY_CURE,
    cards.IGNORE_BIOHAZARDS,
    cards.RECOVER_DICE,
    cards.HOSPITAL,
    cards.SKIP_INFECTION,
):
    register(EFFECT_KIND + _effect, ForThisTurn(_effect))
register(EFFECT_KIND + cards.MOVE_PAWNS, MovePawns())
register(EFFECT_KIND + cards.TREAT_ANYWHERE, FromRegions(cured_only=False))
register(EFFECT_KIND + cards.VACCINATE, FromRegions(cured_only=True))
register(EFFECT_KIND + cards.CLEAR_CENTER, FromCenter(as_sample=False))
register(EFFECT_KIND + cards.COLLECT, FromCenter(as_sample=True))
register(EFFECT_KIND + cards.RELOCATE, RelocationOrders())
register(EFFECT_KIND + cards.DELIVER_SAMPLES, SampleDelivery())
register(kinds.HOSPITAL_VISIT, MobileHospitalVisit())
