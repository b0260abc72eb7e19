"""The features of a dice game's state, which the value network reads.

Colours are sorted by how near their cure is, and seats by who acts next. Any change here needs the
values to be learnt again.
"""

from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.dice_heuristic.numbers import Effect
from pandemic_agents.dice_heuristic.score import Score
from pandemic_agents.dice_heuristic.weights import Weights
from pandemic_agents.planner.features.encoding import Features, add_bits, add_thermometer, add_zeros
from pandemic_env import View
from pandemic_env.search import count, has, tally
from pandemic_env.search.dice import COLOURS, MOST_IN_A_REGION, Seat, State

# The sizes with which the values were learnt.
_SEATS: Final = 5
_ROLES: Final = 20
_ZONE_FACES: Final = 6
_COLOUR_FEATURES: Final = 12
_SEAT_FEATURES: Final = 7


@final
class DiceFeatures:
    """Turns the states of one set-up into the inputs of the value network."""

    def __init__(self, weights: Weights, view: View) -> None:
        self.score: Final = Score(weights, view)

    def append_features(self, s: State, out: Features) -> None:
        """Append a row to `out`, with the features of a state."""
        self.score.prepare(s)
        out.append(self.score.of(s))
        self._tracks(s, out)
        self._roles_events_and_zones(s, out)
        for _rank, colour in sorted([(self._rank(s, c), c) for c in range(s.set_up.colours)]):
            self._colour(s, colour, out)
        add_zeros(out, _COLOUR_FEATURES * (COLOURS - s.set_up.colours))
        for wait in range(s.set_up.players):
            self._seat(s, s.seats[(s.active + 1 + wait) % s.set_up.players], out)
        add_zeros(out, _SEAT_FEATURES * (_SEATS - s.set_up.players))
        out.end_row()

    def _tracks(self, s: State, out: Features) -> None:
        threats, left = self.score.threats, s.spaces_left
        out.append(float(left))
        add_thermometer(out, left - 1, 4)
        add_thermometer(out, s.spaces_to_epidemic - 1, 3)
        out.append(float(threats.rate))
        out.append(threats.draw_cost)
        add_thermometer(out, s.outbreaks, 7)
        add_thermometer(out, s.set_up.colours - count(s.cured) - 1, 4)
        add_thermometer(out, s.set_up.players - 2, 3)
        out.append(float(tally.total(s.bag)))
        out.append(threats.bag_cost(s.bag, 0))
        out.append(float(tally.total(s.cdc)))
        out.append(float(tally.total(s.center)))

    def _roles_events_and_zones(self, s: State, out: Features) -> None:
        roles: i64 = 0
        zones: i64 = 0
        for seat in s.seats:
            roles |= 1 << seat.role
        for region in s.regions:
            zones += region.hot_zones
        add_bits(out, roles, _ROLES)
        out.append(float(s.set_up.mutation))
        out.append(float(s.set_up.hot_zones))
        out.append(float(s.turn.skips_infection))
        out.append(float(s.amount_in_force(Effect.LOWER_RATE)))
        out.append(float(s.amount_in_force(Effect.IGNORE_OUTBREAKS)))
        for face in range(i64(_ZONE_FACES)):
            out.append(float(tally.number(zones, face)))

    def _rank(self, s: State, colour: i64) -> float:
        return 1000.0 if has(s.cured, colour) else self.score.sample_values[colour]

    def _colour(self, s: State, colour: i64, out: Features) -> None:
        cured = has(s.cured, colour)
        held = [tally.number(seat.samples, colour) for seat in s.seats]
        heaps = [tally.number(region.dice, colour) for region in s.regions]
        risk = 0.0
        for region in s.regions:
            risk += self.score.threats.risk(region.index, colour, heaps[region.index])
        out.append(float(cured))
        out.append(0.0 if cured else self.score.sample_values[colour])
        out.append(float(max(held)))
        out.append(float(sum(held)))
        out.append(float(tally.number(s.center, colour)))
        out.append(float(tally.number(s.bag, colour)))
        out.append(risk)
        out.append(self.score.threats.roll_costs[colour])
        for size in range(1, MOST_IN_A_REGION + 1):
            out.append(float(heaps.count(size)))
        out.append(float(heaps[s.seats[(s.active + 1) % s.set_up.players].region]))

    def _seat(self, s: State, seat: Seat, out: Features) -> None:
        region = s.regions[seat.region]
        out.append(float(seat.dice_to_roll))
        out.append(float(seat.locked_dice))
        out.append(float(seat.stored_dice))
        out.append(float(tally.total(seat.samples)))
        out.append(float(tally.total(region.dice)))
        out.append(self.score.threats.region_risk(s, region))
        out.append(float(len([other for other in s.seats if other.region == seat.region])))
