"""The score of a state, and estimates of what its unspent dice could add."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.dice_heuristic.numbers import Effect, Face, Faces, Phase, Power
from pandemic_agents.dice_heuristic.research import samples_value
from pandemic_agents.dice_heuristic.threats import Threats
from pandemic_agents.dice_heuristic.weights import ENOUGH_SAMPLES, Weights
from pandemic_env import View
from pandemic_env.search import NONE, bit, has, members, tally
from pandemic_env.search.dice import COLOURS, Seat, Simulator, State, names, neighbours

_MOST_BIOHAZARDS_IGNORED: Final = 9  # more add nothing to the score
_MOVING: Final = Faces.MOVING_ANYWHERE | Faces.SAILING


@final
class Score:
    """Scores the states of one decision. Call `prepare` with the state in which it is made."""

    def __init__(self, w: Weights, view: View) -> None:
        self.w: Final = w
        self.threats: Final = Threats(w)
        self.scratch: Final = Simulator(view)
        self.sample_values = vec[float]([0.0] * COLOURS)  # by colour, in the state last scored
        self.face_gains = vec[float]([0.0] * len(names("face")))  # as last estimated
        self.role: i64 = NONE  # the active seat's
        self.sides = b""  # the six sides of its dice
        self.faces = b""  # each face that they can show, once, with the half-used ones last
        self.start: i64 = 0  # its region when the decision is made
        self.flight_gain = 0.0  # the most that it gains by going to any other region
        self.sail_gain = 0.0  # the most that it gains by going to a neighbouring one
        self.treat_gain_elsewhere = 0.0  # that of the best Treat in any other region

    def prepare(self, s: State) -> None:
        """Fix the odds, and find what the active seat would gain by moving."""
        self.threats.prepare(s)
        seat = s.active_seat
        if seat.role != self.role:
            self.role, self.sides = seat.role, s.set_up.sides(seat.role)
            self.faces = bytes([*dict.fromkeys(self.sides), *members(Faces.HALF_USED)])
        self.start, self.flight_gain, self.sail_gain = seat.region, 0.0, 0.0
        self.treat_gain_elsewhere = 0.0
        if s.turn.faces:
            self._try_each_region(s)

    def _try_each_region(self, s: State) -> None:
        w, there = self.w, self.scratch.state
        staying, treat_here = self.of(s), max(self._best_treat(s), self._best_clear(s))
        treating_dice: i64 = 0
        for face in members(s.turn.faces & Faces.TREATING & ~Faces.HALF_USED):
            treating_dice += s.turn.showing(face)
        treats = w.treat_there * w.rerolls[treating_dice]
        for region in s.regions:
            if region.index != self.start:
                self.scratch.load(s)
                self.scratch.move_pawn(s.active, region.index)
                treat = self._best_treat(there)
                self.treat_gain_elsewhere = max(self.treat_gain_elsewhere, w.treat_there * treat)
                gain = self.of(there) - staying + treats * max(0.0, treat - treat_here)
                self.flight_gain = max(self.flight_gain, gain)
                if has(neighbours(self.start), region.index):
                    self.sail_gain = max(self.sail_gain, gain)

    def of(self, s: State) -> float:
        """The score of a state, as if the active seat did no more with its unspent dice."""
        w, threats = self.w, self.threats
        score = w.cross * w.crosses[tally.total(s.cdc)] - threats.bag_cost(s.bag, 0)
        score -= threats.outbreak_cost * float(s.outbreaks) + (w.defeat if s.is_over else 0.0)
        for seat in s.seats:
            score += self._seat_score(seat)
        for colour in range(s.set_up.colours):
            score += self._colour_score(s, colour)
        return score + self._events_score(s) - self._regions_cost(s)

    def _seat_score(self, seat: Seat) -> float:
        w = self.w
        score = -w.locked * float(seat.locked_dice)
        score -= w.idle * float(max(0, seat.locked_dice + 2 - seat.dice))
        if seat.stored_dice:
            score += w.helicopter * w.stored[seat.stored(Face.HELICOPTER)]
            score += w.dollar * w.stored[seat.stored(Face.DOLLAR)]
            score += w.response_team * w.stored[seat.stored(Face.RESPONSE_TEAM)]
        return score

    def _colour_score(self, s: State, colour: i64) -> float:
        w, in_center = self.w, tally.number(s.center, colour)
        score = -self.threats.center_die_cost(s, colour) * float(in_center)
        score -= w.draw * self.threats.roll_costs[colour] * float(tally.number(s.drawn, colour))
        if has(s.cured, colour):
            return score
        self.sample_values[colour] = samples_value(w, s, colour, 0)
        pawns_beside_dice: i64 = 0
        for seat in s.seats:
            pawns_beside_dice += min(1, tally.number(s.regions[seat.region].dice, colour))
        stock = w.stocked[in_center] + w.source * w.stocked[pawns_beside_dice]
        return score + self.sample_values[colour] + self._stock_value(s, colour) * stock

    def _stock_value(self, s: State, colour: i64) -> float:
        """The value of a first die in the Treatment Center, which could become a sample."""
        held: i64 = 0
        for seat in s.seats:
            held += tally.number(seat.samples, colour)
        safe = 1.0 - self.w.stock_risk * self.threats.epidemic_chance
        return self.w.stock[min(held, ENOUGH_SAMPLES)] * safe

    def _regions_cost(self, s: State) -> float:
        w, cost = self.w, 0.0
        occupied: i64 = 0
        protected: i64 = 0
        for seat in s.seats:
            occupied |= bit(seat.region)
            if seat.has_power(Power.QUARANTINE):
                protected |= bit(seat.region)
        exposed = 1.0 - w.ban if s.amount_in_force(Effect.IGNORE_OUTBREAKS) else 1.0
        for region in s.regions:
            dice, risk = region.dice, self.threats.region_risk(s, region) * exposed
            risk *= 1.0 - w.presence if has(occupied, region.index) else 1.0
            risk *= 1.0 - w.protection if has(protected, region.index) else 1.0
            cost += risk
            for colour in range(s.set_up.colours):
                cost += self.threats.treating_cost(s, colour, tally.number(dice, colour))
            if has(occupied, region.index):
                cost += w.company - w.cover * w.stocked[tally.total(dice)]
            cost += self.threats.hot_zones_cost(s, region) if region.hot_zones else 0.0
        return cost

    def _events_score(self, s: State) -> float:
        w, threats = self.w, self.threats
        draws_spared = s.amount_in_force(Effect.LOWER_RATE) * s.set_up.players
        if s.turn.skips_infection:
            draws_spared += threats.rate
        score = w.draw * threats.draw_cost * float(draws_spared)
        if s.phase == Phase.START:
            ignored = min(s.turn.biohazards_to_ignore, _MOST_BIOHAZARDS_IGNORED)
            score += w.shield * threats.biohazard_cost * w.stored[ignored]
            score += w.die * float(s.active_seat.dice_to_roll)
        return score + (w.hospital if s.turn.has_mobile_hospital else 0.0)

    def estimate_face_gains(self, s: State) -> None:
        """Set `face_gains` to what one more die would gain with each face. Call `of(s)` first."""
        w = self.w
        treat, clear, sample = self._best_treat(s), self._best_clear(s), self._best_sample(s)
        has_moved = s.active_seat.region != self.start
        if not has_moved and s.turn.faces & _MOVING & ~Faces.HALF_USED:
            treat = max(treat, self.treat_gain_elsewhere)
        for index in range(i64(len(self.faces))):
            face: i64 = self.faces[index]
            gain = 0.0
            if has(Faces.TREATING, face):
                gain = max(treat, clear)
                gain *= 1.0 + w.further_treat if has(Faces.DOING_MORE_THAN_A_TREAT, face) else 1.0
                gain *= 1.0 + w.further_treat / 2.0 if face == Face.TREAT_THRICE else 1.0
            elif face == Face.DISCHARGE:
                gain = clear * (1.0 + w.further_treat)
            elif face == Face.CROSS:
                gain = treat + w.cross / 2.0 if s.active_region.dice else 0.0
            elif has(Faces.STORABLE, face):
                gain = w.helicopter if face == Face.HELICOPTER else w.dollar
            if has(Faces.SAMPLING, face):
                gain = max(gain, sample)
            if has(_MOVING, face):
                best = self.flight_gain if has(Faces.MOVING_ANYWHERE, face) else self.sail_gain
                gain = max(gain, w.move + (0.0 if has_moved else w.move_gain * best))
            self.face_gains[face] = gain

    def _best_treat(self, s: State) -> float:
        best, here, threats = 0.0, s.active_region, self.threats
        for colour in range(s.set_up.colours):
            if dice := tally.number(here.dice, colour):
                treated = s.dice_treated(here.dice, colour)
                gain = threats.removal_gain(s, here.index, colour, dice, treated)
                gain -= float(treated) * threats.center_die_cost(s, colour)
                best = max(best, gain + self._stock_step(s, colour, 0))
        return best * self.w.treat_gain

    def _best_clear(self, s: State) -> float:
        """The gain of the best Treat in the Treatment Center, which sends dice to the bag."""
        best, threats = 0.0, self.threats
        refill = threats.bag_cost(s.bag, 1) - threats.bag_cost(s.bag, 0)
        for colour in range(s.set_up.colours):
            if tally.number(s.center, colour):
                cleared = float(s.dice_treated(s.center, colour))
                gain = cleared * (threats.center_die_cost(s, colour) + refill)
                best = max(best, gain - self._stock_step(s, colour, 1))
        return best * self.w.treat_gain

    def _stock_step(self, s: State, colour: i64, fewer: i64) -> float:
        """The value of one more die of a colour in the Center, or with `fewer=1` of its last."""
        if has(s.cured, colour):
            return 0.0
        dice = tally.number(s.center, colour) - fewer
        return self._stock_value(s, colour) * (self.w.stocked[dice + 1] - self.w.stocked[dice])

    def _best_sample(self, s: State) -> float:
        w, best = self.w, 0.0
        if s.active_seat.has_power(Power.NO_SAMPLES):
            return best
        within_reach = s.center + s.active_region.dice
        for colour in range(s.set_up.colours):
            if tally.number(within_reach, colour) and not has(s.cured, colour):
                gain = samples_value(w, s, colour, 1) - self.sample_values[colour] - w.locked
                best = max(best, gain if tally.number(s.center, colour) else gain * w.sample_reach)
        return best * w.sample_gain

    def reroll_gain(self, s: State) -> float:
        """The expected gain of rolling a die until it shows a face worth keeping or a biohazard.

        Call `estimate_face_gains(s)` first.
        """
        penalty = 0.0 if s.turn.biohazards_to_ignore else self.threats.biohazard_cost
        expected, sides = -penalty, self.sides
        # Each round keeps only the faces that are at least as good as rolling again.
        for _round in range(i64(len(sides))):
            total, kept = 0.0, 0.0
            for side in range(i64(len(sides))):
                face: i64 = sides[side]
                gain = -penalty if face == Face.BIOHAZARD else self.face_gains[face]
                if gain >= expected or face == Face.BIOHAZARD:
                    total, kept = total + gain, kept + 1.0
            if total / kept <= expected:
                break
            expected = total / kept
        return expected
