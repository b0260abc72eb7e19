"""The expected cost of the dice on the board, given the bag and the two tracks."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.dice_heuristic.numbers import Zone
from pandemic_agents.dice_heuristic.odds import at_least
from pandemic_agents.dice_heuristic.weights import Weights
from pandemic_env.search import count, has, tally
from pandemic_env.search.dice import (
    COLOURS,
    FATAL_OUTBREAKS,
    MOST_IN_A_REGION,
    REGIONS,
    Region,
    State,
    clockwise,
    landing_chance,
)

# A region holds from none to three dice of a colour, and one more count stands for an outbreak.
_DICE_COUNTS: Final = MOST_IN_A_REGION + 2


@final
class Threats:
    """`prepare` fixes the odds for one decision, so that all of its plans are scored alike."""

    def __init__(self, w: Weights) -> None:
        self.w: Final = w
        self.risks = vec[float]([0.0] * (REGIONS * COLOURS * _DICE_COUNTS))
        self.roll_costs = vec[float]([0.0] * COLOURS)  # of rolling one die of each colour
        self.draw_cost = 0.0  # of drawing one die from the bag and rolling it
        self.outbreak_cost = 0.0
        self.biohazard_cost = 0.0
        self.rate: i64 = 0  # the printed infection rate
        self.spaces_to_epidemic: i64 = 0
        self.epidemic_chance = 0.0

    def prepare(self, s: State) -> None:
        w, in_bag = self.w, float(max(1, tally.total(s.bag)))
        self.rate = s.set_up.infection_rates[s.infection_marker]
        self.outbreak_cost = w.outbreak + w.outbreak_pressure / float(FATAL_OUTBREAKS - s.outbreaks)
        self.draw_cost = self.bag_cost(s.bag, 1) - self.bag_cost(s.bag, 0)
        for colour in range(s.set_up.colours):
            share = float(tally.number(s.bag, colour)) / in_bag
            self.roll_costs[colour] = 0.0
            for region in s.regions:
                self._prepare_risks(s, region, colour, share)
            self.draw_cost += share * self.roll_costs[colour]
        self._prepare_track(s)

    def _prepare_risks(self, s: State, region: Region, colour: i64, share: float) -> None:
        """`share` is the colour's share of the dice in the bag."""
        w, rate, lands = self.w, float(self.rate), landing_chance(region.index, colour)
        first = (region.index * COLOURS + colour) * _DICE_COUNTS
        # The bag changes, so further ahead each colour is nearer to an even share.
        later_share = (share + 1.0 / float(s.set_up.colours)) / 2.0
        far = w.far * w.cured_risk if has(s.cured, colour) else w.far
        for dice in range(_DICE_COUNTS - 1):
            hits, risk = MOST_IN_A_REGION + 1 - dice, 0.0
            if lands > 0.0:
                risk += w.near * at_least(hits, rate, share * lands)
                risk += far * at_least(hits, rate * w.horizon, later_share * lands)
            self.risks[first + dice] = risk * self.outbreak_cost
        last = first + _DICE_COUNTS - 1
        self.risks[last] = self.risks[last - 1] + self.outbreak_cost
        now = min(tally.number(region.dice, colour), MOST_IN_A_REGION)
        self.roll_costs[colour] += lands * self.removal_gain(s, region.index, colour, now + 1, 1)

    def _prepare_track(self, s: State) -> None:
        w, left, to_epidemic = self.w, s.spaces_left, s.spaces_to_epidemic
        self.spaces_to_epidemic = to_epidemic
        self.epidemic_chance = w.epidemic_chances[to_epidemic - 1] if to_epidemic < left else 0.0
        uncured = float(s.set_up.colours - count(s.cured))
        self.biohazard_cost = w.biohazard + w.track_pressure * uncured / float(left)
        if left == 1:
            self.biohazard_cost += w.defeat
        elif to_epidemic == 1:
            rolled = float(self.rate + tally.total(s.center))
            self.biohazard_cost += w.epidemic * self.draw_cost * rolled

    def risk(self, region: i64, colour: i64, dice: i64) -> float:
        """The expected cost of outbreaks from so many dice of a colour in a region."""
        return self.risks[(region * COLOURS + colour) * _DICE_COUNTS + min(dice, _DICE_COUNTS - 1)]

    def treating_cost(self, s: State, colour: i64, dice: i64) -> float:
        """The cost of the Treats that so many dice in a region will take."""
        if not has(s.cured, colour):
            return self.w.region_die * float(dice)
        return self.w.cured_heap + self.w.cured_die * float(dice) if dice else 0.0

    def removal_gain(self, s: State, region: i64, colour: i64, dice: i64, taken: i64) -> float:
        """How much both costs fall when some of a region's dice of a colour are taken away."""
        before = self.risk(region, colour, dice) + self.treating_cost(s, colour, dice)
        left = dice - taken
        return before - self.risk(region, colour, left) - self.treating_cost(s, colour, left)

    def region_risk(self, s: State, region: Region) -> float:
        """The risk of all colours there. It is higher where an outbreak would cause another."""
        total, dice, next_dice = 0.0, region.dice, s.regions[clockwise(region.index)].dice
        for colour in range(s.set_up.colours):
            risk = self.risk(region.index, colour, tally.number(dice, colour))
            chains = tally.number(next_dice, colour) >= MOST_IN_A_REGION
            total += risk * (1.0 + self.w.chain) if chains else risk
        return total

    def center_die_cost(self, s: State, colour: i64) -> float:
        """The cost of a die in the Treatment Center, which the next epidemic would roll."""
        clearing = self.w.cured_center_die if has(s.cured, colour) else self.w.center_die
        return clearing + self.w.scatter * self.epidemic_chance * self.roll_costs[colour]

    def bag_cost(self, bag: i64, drawn: i64) -> float:
        """The risk that the bag runs out, once so many more dice are drawn."""
        spare = tally.total(bag) - drawn - self.rate
        if spare < 0:
            return self.w.empty_bag * (2.0 - 0.25 * float(spare))
        return self.w.empty_bag * self.w.empty_bag_chances[spare]

    def hot_zones_cost(self, s: State, region: Region) -> float:
        """The cost of a region's harmful Hot Zone dice, and of the risk of a fourth."""
        w, zones = self.w, region.hot_zones
        bad = tally.number(zones, Zone.RATE_EFFECT) + tally.number(zones, Zone.INFLUX_OF_PATIENTS)
        cost = w.bad_zone * float(bad)
        cost += w.lockdown * float(tally.number(zones, Zone.TRANSPORTATION_LOCKDOWN))
        if s.hot_zones_on_track and tally.total(zones) >= MOST_IN_A_REGION:
            # An epidemic brings a Hot Zone die to the region of whoever has the turn.
            for seat in s.seats:
                if seat.region == region.index:
                    cost += self.outbreak_cost * self.epidemic_chance / float(s.set_up.players)
        return cost
