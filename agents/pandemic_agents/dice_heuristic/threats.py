"""What the dice on the board are likely to cost, given the bag and the two tracks."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.dice_heuristic.odds import at_least, landing_chance
from pandemic_agents.dice_heuristic.weights import Weights
from pandemic_env.core import tally
from pandemic_env.core.bits import count, has
from pandemic_env.dice.data import world
from pandemic_env.dice.data.world import COLOURS, MOST_IN_A_REGION, REGIONS, clockwise
from pandemic_env.dice.rules.questions import segment
from pandemic_env.dice.rules.state import Region, State

_LEVELS: Final = MOST_IN_A_REGION + 2  # the last is a die too many


@final
class Threats:
    """`prepare` fixes the odds for one decision, so that all of its plans meet the same."""

    def __init__(self, w: Weights) -> None:
        self.w = w
        self.risks = vec[float]([0.0] * (REGIONS * COLOURS * _LEVELS))
        self.rolled = vec[float]([0.0] * COLOURS)  # the harm of rolling a die of each colour
        self.drawn = 0.0  # that of drawing and rolling any
        self.rate: i64 = 0
        self.outbreak = 0.0
        self.biohazard = 0.0
        self.to_epidemic: i64 = 0  # in spaces of the track
        self.epidemic_chance = 0.0

    def prepare(self, s: State) -> None:
        w, dice = self.w, float(max(1, tally.total(s.bag)))
        self.rate = s.variant.rates[segment(s)]
        self.outbreak = w.outbreak + w.outbreak_pressure / float(
            world.FATAL_OUTBREAKS - s.outbreaks
        )
        self.drawn = self.bag(s.bag, 1) - self.bag(s.bag, 0)
        for colour in range(s.variant.colours):
            share = float(tally.number(s.bag, colour)) / dice
            self.rolled[colour] = 0.0
            for region in s.regions:
                self._prepare_risks(s, region, colour, share)
            self.drawn += share * self.rolled[colour]
        self._prepare_track(s)

    def _prepare_risks(self, s: State, region: Region, colour: i64, share: float) -> None:
        w, rate, lands = self.w, float(self.rate), landing_chance(region.index, colour)
        first = (region.index * COLOURS + colour) * _LEVELS
        # The bag changes, so further ahead each colour is nearer to its even share.
        later = (share + 1.0 / float(s.variant.colours)) / 2.0
        far = w.far * w.cured_risk if has(s.cured, colour) else w.far
        for dice in range(i64(_LEVELS - 1)):
            hits, risk = MOST_IN_A_REGION + 1 - dice, 0.0
            if lands > 0.0:
                risk += w.near * at_least(hits, rate, share * lands)
                risk += far * at_least(hits, rate * w.horizon, later * lands)
            self.risks[first + dice] = risk * self.outbreak
        self.risks[first + _LEVELS - 1] = self.risks[first + _LEVELS - 2] + self.outbreak
        now = min(tally.number(region.dice, colour), MOST_IN_A_REGION)
        self.rolled[colour] += lands * self.relief(s, region.index, colour, now + 1, 1)

    def _prepare_track(self, s: State) -> None:
        w, track = self.w, s.variant.track
        left: i64 = len(track) - s.marker
        self.to_epidemic = 1
        while self.to_epidemic < left and track[s.marker + self.to_epidemic] == segment(s):
            self.to_epidemic += 1
        self.epidemic_chance = w.by_spaces[self.to_epidemic - 1] if self.to_epidemic < left else 0.0
        uncured = float(s.variant.colours - count(s.cured))
        self.biohazard = w.biohazard + w.track_pressure * uncured / float(left)
        if left == 1:
            self.biohazard += w.defeat
        elif self.to_epidemic == 1:
            self.biohazard += w.epidemic * self.drawn * float(self.rate + tally.total(s.center))

    def risk(self, region: i64, colour: i64, dice: i64) -> float:
        return self.risks[(region * COLOURS + colour) * _LEVELS + min(dice, _LEVELS - 1)]

    def upkeep(self, s: State, colour: i64, dice: i64) -> float:
        """The Treats that a heap in a region will take."""
        if not has(s.cured, colour):
            return self.w.region_die * float(dice)
        return self.w.cured_heap + self.w.cured_die * float(dice) if dice else 0.0

    def relief(self, s: State, region: i64, colour: i64, dice: i64, taken: i64) -> float:
        before = self.risk(region, colour, dice) + self.upkeep(s, colour, dice)
        return (
            before - self.risk(region, colour, dice - taken) - self.upkeep(s, colour, dice - taken)
        )

    def region_risk(self, s: State, region: Region) -> float:
        total, onward = 0.0, s.regions[clockwise(region.index)].dice
        for colour in range(s.variant.colours):
            risk = self.risk(region.index, colour, tally.number(region.dice, colour))
            chains = tally.number(onward, colour) >= MOST_IN_A_REGION
            total += risk * (1.0 + self.w.chain) if chains else risk
        return total

    def center_die(self, s: State, colour: i64) -> float:
        upkeep = self.w.cured_center_die if has(s.cured, colour) else self.w.center_die
        return upkeep + self.w.scatter * self.epidemic_chance * self.rolled[colour]

    def bag(self, bag: i64, drawn: i64) -> float:
        """The cost of what is left in the bag, once so many more dice are drawn."""
        spare = tally.total(bag) - drawn - self.rate
        if spare < 0:
            return self.w.empty_bag * (2.0 - 0.25 * float(spare))
        return self.w.empty_bag * self.w.by_spare_dice[spare]

    def zones(self, s: State, region: Region) -> float:
        w, zones = self.w, region.zones
        bad = tally.number(zones, world.RATE_EFFECT) + tally.number(zones, world.INFLUX_OF_PATIENTS)
        cost = w.bad_zone * float(bad)
        cost += w.lockdown * float(tally.number(zones, world.TRANSPORTATION_LOCKDOWN))
        if s.track_zones and tally.total(zones) >= MOST_IN_A_REGION:
            # An epidemic brings a Hot Zone die to the region of whoever has the turn.
            for seat in s.seats:
                if seat.region == region.index:
                    cost += self.outbreak * self.epidemic_chance / float(s.variant.players)
        return cost
