"""The score of a state, and what its unspent dice could add."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.dice_heuristic.research import colour_worth
from pandemic_agents.dice_heuristic.threats import Threats
from pandemic_agents.dice_heuristic.weights import ENOUGH_SAMPLES, Weights
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, has
from pandemic_env.dice.data import cards, faces
from pandemic_env.dice.data.world import COLOURS, neighbours
from pandemic_env.dice.rules import hand
from pandemic_env.dice.rules.movement import move_pawn
from pandemic_env.dice.rules.questions import dice_treated, in_force
from pandemic_env.dice.rules.state import START, Seat, State
from pandemic_env.dice.rules.turn import dice_to_roll

SLOTS: Final = faces.SIDES + 3  # the sides of a die, and the halves of those that act twice
_TREATS_MORE: Final = bit(faces.TREAT_TWICE) | bit(faces.TREAT_THRICE) | bit(faces.FLY_AND_TREAT)
_MOVES_ANYWHERE: Final = faces.FLYING | bit(faces.HELICOPTER) | bit(faces.OPERATIONS_CENTER)
_SAMPLES: Final = faces.SAMPLING | bit(faces.MAGNIFIER)


def _showing(s: State, wanted: i64) -> i64:
    """How many unspent dice show one of these faces."""
    dice: i64 = 0
    for side in range(i64(faces.SIDES)):
        dice += (
            tally.number(s.turn.showing, side) if has(wanted, s.player().card.sides[side]) else 0
        )
    return dice


@final
class Score:
    def __init__(self, w: Weights) -> None:
        self.w = w
        self.threats = Threats(w)
        self.worths = vec[float]([0.0] * COLOURS)  # of each colour's samples, as last scored
        self.gains = vec[float]([0.0] * SLOTS)  # of each face, as last appraised
        self.start: i64 = 0  # the player's region, and the best gains of moving from there
        self.flight = 0.0
        self.voyage = 0.0
        self.treat_there = 0.0  # the best Treat in any other region

    def prepare(self, s: State, scratch: State) -> None:
        self.threats.prepare(s)
        self.start, self.flight, self.voyage = s.player().region, 0.0, 0.0
        self.treat_there = 0.0
        if s.turn.showing == 0:
            return
        staying, treat_here = self.of(s), max(self._best_treat(s), self._best_clear(s))
        treats = self.w.treat_there * self.w.rerolls[_showing(s, faces.TREATING)]
        for region in s.regions:
            if region.index != self.start:
                scratch.load_public(s)
                move_pawn(scratch, scratch.player(), region.index)
                treat = self._best_treat(scratch)
                self.treat_there = max(self.treat_there, self.w.treat_there * treat)
                gain = self.of(scratch) - staying + treats * max(0.0, treat - treat_here)
                self.flight = max(self.flight, gain)
                if has(neighbours(self.start), region.index):
                    self.voyage = max(self.voyage, gain)

    def of(self, s: State) -> float:
        """As if the player did no more with the dice showing."""
        w, threats = self.w, self.threats
        score = w.cross * w.crosses[tally.total(s.cdc)] - threats.bag(s.bag, 0)
        score -= threats.outbreak * float(s.outbreaks) + (w.defeat if s.ending else 0.0)
        for seat in s.seats:
            score += self._seat(seat)
        for colour in range(s.variant.colours):
            score += self._colour(s, colour)
        return score + self._events(s) - self._regions(s)

    def _seat(self, seat: Seat) -> float:
        w = self.w
        score = -w.locked * float(seat.locked)
        score -= w.idle * float(max(0, seat.locked + 2 - seat.card.dice))
        if seat.stored:
            score += w.helicopter * w.stored[hand.how_many(seat, seat.stored, faces.HELICOPTER)]
            score += w.dollar * w.stored[hand.how_many(seat, seat.stored, faces.DOLLAR)]
            teams = hand.how_many(seat, seat.stored, faces.RESPONSE_TEAM)
            score += w.response_team * w.stored[teams]
        return score

    def _colour(self, s: State, colour: i64) -> float:
        w, in_center = self.w, tally.number(s.center, colour)
        score = -self.threats.center_die(s, colour) * float(in_center)
        score -= w.draw * self.threats.rolled[colour] * float(tally.number(s.drawn, colour))
        if has(s.cured, colour):
            return score
        self.worths[colour] = colour_worth(w, s, colour, 0)
        at_hand: i64 = 0
        for seat in s.seats:
            at_hand += min(1, tally.number(s.regions[seat.region].dice, colour))
        stock = w.stocked[in_center] + w.source * w.stocked[at_hand]
        return score + self.worths[colour] + self._stock(s, colour) * stock

    def _stock(self, s: State, colour: i64) -> float:
        held: i64 = 0
        for seat in s.seats:
            held += tally.number(seat.samples, colour)
        safe = 1.0 - self.w.stock_risk * self.threats.epidemic_chance
        return self.w.stock[min(held, ENOUGH_SAMPLES)] * safe

    def _regions(self, s: State) -> float:
        w, cost = self.w, 0.0
        occupied: i64 = 0
        protected: i64 = 0
        for seat in s.seats:
            occupied |= bit(seat.region)
            protected |= bit(seat.region) if seat.can(cards.QUARANTINE) else 0
        exposed = 1.0 - w.ban if in_force(s, cards.IGNORE_OUTBREAKS) else 1.0
        for region in s.regions:
            risk = self.threats.region_risk(s, region) * exposed
            risk *= 1.0 - w.presence if has(occupied, region.index) else 1.0
            risk *= 1.0 - w.protection if has(protected, region.index) else 1.0
            cost += risk
            for colour in range(s.variant.colours):
                cost += self.threats.upkeep(s, colour, tally.number(region.dice, colour))
            if has(occupied, region.index):
                cost += w.company - w.cover * w.stocked[tally.total(region.dice)]
            cost += self.threats.zones(s, region) if region.zones else 0.0
        return cost

    def _events(self, s: State) -> float:
        w, threats = self.w, self.threats
        spared = in_force(s, cards.LOWER_RATE) * s.variant.players
        score = w.draw * threats.drawn * float(spared + (threats.rate if s.turn.quiet else 0))
        if s.phase == START:
            score += w.shield * threats.biohazard * w.stored[min(s.turn.shields, faces.MOST_DICE)]
            score += w.die * float(dice_to_roll(s.player()))
        return score + (w.hospital if s.turn.hospital else 0.0)

    def appraise_faces(self, s: State) -> None:
        """Guess what one more die would gain with each face. It must follow `of`."""
        w, seat = self.w, s.player()
        treat, clear, sample = self._best_treat(s), self._best_clear(s), self._best_sample(s)
        moved = seat.region != self.start
        if _showing(s, _MOVES_ANYWHERE | faces.SAILING) and not moved:
            treat = max(treat, self.treat_there)
        for slot in range(i64(SLOTS)):
            face: i64 = seat.card.faces[slot]
            gain = 0.0
            if has(faces.TREATING, face):
                gain = max(treat, clear)
                gain *= 1.0 + w.further_treat if has(_TREATS_MORE, face) else 1.0
                gain *= 1.0 + w.further_treat / 2.0 if face == faces.TREAT_THRICE else 1.0
            elif face == faces.DISCHARGE:
                gain = clear * (1.0 + w.further_treat)
            elif face == faces.CROSS:
                gain = treat + w.cross / 2.0 if s.here().dice else 0.0
            elif has(faces.STORABLE, face):
                gain = w.helicopter if face == faces.HELICOPTER else w.dollar
            if has(_SAMPLES, face):
                gain = max(gain, sample)
            if has(_MOVES_ANYWHERE | faces.SAILING, face):
                best = self.flight if has(_MOVES_ANYWHERE, face) else self.voyage
                gain = max(gain, w.move + (0.0 if moved else w.move_gain * best))
            self.gains[slot] = gain

    def _best_treat(self, s: State) -> float:
        best, here = 0.0, s.here()
        for colour in range(s.variant.colours):
            if dice := tally.number(here.dice, colour):
                treated = dice_treated(s, here.dice, colour)
                gain = self.threats.relief(s, here.index, colour, dice, treated)
                gain -= float(treated) * self.threats.center_die(s, colour)
                best = max(best, gain + self._stock_step(s, colour, 0))
        return best * self.w.treat_gain

    def _best_clear(self, s: State) -> float:
        best, refill = 0.0, self.threats.bag(s.bag, 1) - self.threats.bag(s.bag, 0)
        for colour in range(s.variant.colours):
            if tally.number(s.center, colour):
                cleared = float(dice_treated(s, s.center, colour))
                gain = cleared * (self.threats.center_die(s, colour) + refill)
                best = max(best, gain - self._stock_step(s, colour, 1))
        return best * self.w.treat_gain

    def _stock_step(self, s: State, colour: i64, fewer: i64) -> float:
        """The worth of the Center's next die of a colour, or with `fewer` 1 that of its last."""
        if has(s.cured, colour):
            return 0.0
        dice = tally.number(s.center, colour) - fewer
        return self._stock(s, colour) * (self.w.stocked[dice + 1] - self.w.stocked[dice])

    def _best_sample(self, s: State) -> float:
        w, best = self.w, 0.0
        if s.player().can(cards.NO_SAMPLES):
            return best
        for colour in range(s.variant.colours):
            if tally.number(s.center + s.here().dice, colour) and not has(s.cured, colour):
                gain = colour_worth(w, s, colour, 1) - self.worths[colour] - w.locked
                best = max(best, gain if tally.number(s.center, colour) else gain * w.sample_reach)
        return best * w.sample_gain

    def roll_worth(self, s: State) -> float:
        """That of rolling a die, and on until it shows a face worth keeping or a biohazard."""
        card = s.player().card
        penalty = 0.0 if s.turn.shields else self.threats.biohazard
        worth = -penalty
        for _each in range(i64(faces.SIDES)):
            total, kept = 0.0, 0.0
            for side in range(i64(faces.SIDES)):
                gain = -penalty if card.sides[side] == faces.BIOHAZARD else self.gains[side]
                if gain >= worth or card.sides[side] == faces.BIOHAZARD:
                    total, kept = total + gain, kept + 1.0
            if total / kept <= worth:
                break
            worth = total / kept
        return worth
