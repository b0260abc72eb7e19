"""A position of the dice game as numbers, for the learnt value.

Colours are sorted by how near their cure is, and seats by who acts next. Any change here needs the
values to be learnt again.
"""

from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.dice_heuristic.score import Score
from pandemic_agents.dice_heuristic.weights import Weights, with_defaults
from pandemic_agents.planner.numbers import add_bits, add_steps, add_zeros
from pandemic_env.core import tally
from pandemic_env.core.bits import count, has
from pandemic_env.dice.data import cards
from pandemic_env.dice.data.world import COLOURS, MAX_SEATS, MOST_IN_A_REGION, ZONE_FACES
from pandemic_env.dice.rules.questions import in_force
from pandemic_env.dice.rules.state import Seat, State
from pandemic_env.dice.rules.turn import dice_to_roll
from pandemic_env.dice.rules.variant import Variant

_COLOUR_FEATURES: Final = 12
_SEAT_FEATURES: Final = 7


@final
class DiceFeatures:
    def __init__(self, variant: Variant) -> None:
        self.score = Score(Weights(with_defaults({})))
        self.scratch = State(variant)

    def describe(self, s: State, out: list[float]) -> None:
        self.score.prepare(s, self.scratch)
        out.append(self.score.of(s))
        self._tracks(s, out)
        self._cards_and_zones(s, out)
        for _rank, colour in sorted([(self._rank(s, c), c) for c in range(s.variant.colours)]):
            self._colour(s, colour, out)
        add_zeros(out, _COLOUR_FEATURES * (COLOURS - s.variant.colours))
        for wait in range(s.variant.players):
            self._seat(s, s.seats[(s.active + 1 + wait) % s.variant.players], out)
        add_zeros(out, _SEAT_FEATURES * (MAX_SEATS - s.variant.players))

    def _tracks(self, s: State, out: list[float]) -> None:
        threats, left = self.score.threats, len(s.variant.track) - s.marker
        out.append(float(left))
        add_steps(out, left - 1, 4)
        add_steps(out, threats.to_epidemic - 1, 3)
        out.append(float(threats.rate))
        out.append(threats.drawn)
        add_steps(out, s.outbreaks, 7)
        add_steps(out, s.variant.colours - count(s.cured) - 1, 4)
        add_steps(out, s.variant.players - 2, 3)
        out.append(float(tally.total(s.bag)))
        out.append(threats.bag(s.bag, 0))
        out.append(float(tally.total(s.cdc)))
        out.append(float(tally.total(s.center)))

    def _cards_and_zones(self, s: State, out: list[float]) -> None:
        playing: i64 = 0
        zones: i64 = 0
        for seat in s.seats:
            playing |= 1 << seat.role
        for region in s.regions:
            zones += region.zones
        add_bits(out, playing, cards.ROLE_SLOTS)
        out.append(float(s.variant.mutation))
        out.append(float(s.variant.hot_zones))
        out.append(float(s.turn.quiet))
        out.append(float(in_force(s, cards.LOWER_RATE)))
        out.append(float(in_force(s, cards.IGNORE_OUTBREAKS)))
        for face in range(i64(ZONE_FACES)):
            out.append(float(tally.number(zones, face)))

    def _rank(self, s: State, colour: i64) -> float:
        return 1000.0 if has(s.cured, colour) else self.score.worths[colour]

    def _colour(self, s: State, colour: i64, out: list[float]) -> None:
        cured = has(s.cured, colour)
        held = [tally.number(seat.samples, colour) for seat in s.seats]
        heaps = [tally.number(region.dice, colour) for region in s.regions]
        risk = 0.0
        for region in s.regions:
            risk += self.score.threats.risk(region.index, colour, heaps[region.index])
        out.append(float(cured))
        out.append(0.0 if cured else self.score.worths[colour])
        out.append(float(max(held)))
        out.append(float(sum(held)))
        out.append(float(tally.number(s.center, colour)))
        out.append(float(tally.number(s.bag, colour)))
        out.append(risk)
        out.append(self.score.threats.rolled[colour])
        for size in range(1, MOST_IN_A_REGION + 1):
            out.append(float(heaps.count(size)))
        out.append(float(heaps[s.seats[(s.active + 1) % s.variant.players].region]))

    def _seat(self, s: State, seat: Seat, out: list[float]) -> None:
        region = s.regions[seat.region]
        out.append(float(dice_to_roll(seat)))
        out.append(float(seat.locked))
        out.append(float(tally.total(seat.stored)))
        out.append(float(tally.total(seat.samples)))
        out.append(float(tally.total(region.dice)))
        out.append(self.score.threats.region_risk(s, region))
        out.append(float(len([other for other in s.seats if other.region == seat.region])))
