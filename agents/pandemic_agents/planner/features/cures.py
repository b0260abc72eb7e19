"""The two seats that are nearest to a cure, and the cards that could be handed to them."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import Role
from pandemic_agents.heuristic.players import PlayersEvaluator
from pandemic_agents.heuristic.research import CureProgress
from pandemic_agents.heuristic.turns import turns_left, turns_to_act, turns_until
from pandemic_agents.planner.features.encoding import (
    Features,
    add_flag,
    add_thermometer,
    add_zeros,
)
from pandemic_agents.planner.features.reach import FAR, Reach, arrival
from pandemic_env.search import NONE, count, has, lowest
from pandemic_env.search.board import Seat, State

_COLLECTOR_FEATURES: Final = 21
_HAND_OVER_FEATURES: Final = 16
_FIRST_HAND_OVERS: Final = 3  # how many are described for the nearest seat
_SECOND_HAND_OVERS: Final = 2  # and for the next
COLLECTING_FEATURES: Final = 2 * _COLLECTOR_FEATURES + _HAND_OVER_FEATURES * (
    _FIRST_HAND_OVERS + _SECOND_HAND_OVERS
)
_MOST_MISSING: Final = 5  # a seat that lacks more can't make this cure
# A hand-over is packed into an integer that sorts by its turn, its steps, its giver and its city.
_NO_HAND_OVER: Final = 1 << 40
_FIELD: Final = 64


def _hand_over_turn(s: State, giver: Seat, taker: Seat, giving: i64, taking: i64) -> i64:
    """The turns until both pawns have taken their steps, and one of them has acted once more."""
    return min(
        _acts_after(s, giver, giving, taker, taking), _acts_after(s, taker, taking, giver, giving)
    )


def _acts_after(s: State, seat: Seat, steps: i64, other: Seat, other_steps: i64) -> i64:
    turn, ready = arrival(s, seat, steps + 1), arrival(s, other, other_steps)
    while turn < ready:
        turn += s.set_up.players
    return turn


@final
class CureFeatures:
    """Describes who collects a colour. The heuristic must just have evaluated the state."""

    def __init__(self, players: PlayersEvaluator, reach: Reach) -> None:
        self.routes = players.routes
        self.cures = players.research.cures
        self.reach = reach
        self.soonest = vec[i64]([0] * _FIRST_HAND_OVERS)  # packed hand-overs, in rising order

    def append_features(self, s: State, cure: CureProgress, out: Features) -> None:
        if s.diseases[cure.colour].is_cured:
            add_zeros(out, COLLECTING_FEATURES)
            return
        first = self._nearest_seat(s, cure, NONE)
        self._collecting(s, cure, first, _FIRST_HAND_OVERS, out)
        self._collecting(s, cure, self._nearest_seat(s, cure, first), _SECOND_HAND_OVERS, out)

    def _nearest_seat(self, s: State, cure: CureProgress, but: i64) -> i64:
        """The seat that lacks fewest cards, or NONE. Ties go to the seat that acts sooner."""
        nearest: i64 = NONE
        fewest: i64 = _MOST_MISSING + 1
        for wait in range(s.set_up.players):
            index = (s.active + 1 + wait) % s.set_up.players
            if index != but and cure.missing[index] < fewest:
                nearest, fewest = index, cure.missing[index]
        return nearest

    def _collecting(
        self, s: State, cure: CureProgress, index: i64, hand_overs: i64, out: Features
    ) -> None:
        if index == NONE:
            add_zeros(out, _COLLECTOR_FEATURES + hand_overs * _HAND_OVER_FEATURES)
            return
        taker = s.seats[index]
        self._collector(s, cure, taker, out)
        self._find_hand_overs(s, cure, taker)
        for place in range(hand_overs):
            packed = self.soonest[place]
            if packed == _NO_HAND_OVER or place >= cure.missing[index]:
                add_zeros(out, _HAND_OVER_FEATURES)
            else:
                giver = s.seats[packed // _FIELD % _FIELD]
                self._hand_over(s, cure, giver, taker, packed % _FIELD, out)

    def _collector(self, s: State, cure: CureProgress, seat: Seat, out: Features) -> None:
        missing, has_pawn = cure.missing[seat.index], seat.index < s.set_up.pawns
        out.append(1.0)
        add_thermometer(out, missing, 4)
        row = seat.index * (len(cure.shortfall) // len(cure.missing))
        for given in range(i64(3)):
            out.append(1.0 - cure.shortfall[row + max(0, missing - given)])
        out.append(float(turns_until(s, seat)))
        out.append(float(min(FAR, turns_to_act(s, seat.index))))
        out.append(float(seat.hand_limit - seat.hand_size))
        others: i64 = 0  # the other cures that this seat is nearest to
        kept: i64 = 0  # and its cards for them
        for other in self.cures:
            is_open = other is not cure and not s.diseases[other.colour].is_cured
            if is_open and other.missing[seat.index] == other.fewest_missing:
                others += 1
                kept += count(seat.cards & other.cities)
        out.append(float(others))
        out.append(float(kept))
        walk = self.routes.to_station[seat.city] if has_pawn else 0
        quickest = self.reach.steps_to_station(seat, cure.cities) if has_pawn else 0
        out.append(float(min(FAR, walk)))
        add_thermometer(out, quickest, 4)
        cure_turn = arrival(s, seat, quickest + 1)
        out.append(1.0 / float(cure_turn) if missing == 0 else 0.0)
        add_flag(out, missing == 0 and cure_turn <= turns_left(s) + 1)
        add_flag(out, has(seat.curable, cure.colour))

    def _find_hand_overs(self, s: State, cure: CureProgress, taker: Seat) -> None:
        for place in range(len(self.soonest)):
            self.soonest[place] = _NO_HAND_OVER
        for index in range(s.set_up.pawns if taker.index < s.set_up.pawns else 0):
            giver = s.seats[index]
            if giver is taker or has(cure.rivals, index):
                continue
            anywhere = giver.role == Role.RESEARCHER or taker.role == Role.EPIDEMIOLOGIST
            cards = giver.cards & cure.cities
            while cards:
                packed = self._packed(s, giver, taker, lowest(cards))
                cards &= cards - 1
                if anywhere:
                    packed = min(packed, self._packed(s, giver, taker, giver.city))
                    packed = min(packed, self._packed(s, giver, taker, taker.city))
                for place in range(len(self.soonest)):
                    held = self.soonest[place]
                    self.soonest[place] = min(packed, held)
                    packed = max(packed, held)

    def _packed(self, s: State, giver: Seat, taker: Seat, city: i64) -> i64:
        giving, taking = self.routes.steps(giver.city, city), self.routes.steps(taker.city, city)
        turn = _hand_over_turn(s, giver, taker, giving, taking)
        return ((turn * _FIELD + giving + taking) * _FIELD + giver.index) * _FIELD + city

    def _hand_over(
        self, s: State, cure: CureProgress, giver: Seat, taker: Seat, city: i64, out: Features
    ) -> None:
        giving, taking = self.routes.steps(giver.city, city), self.routes.steps(taker.city, city)
        turn = _hand_over_turn(s, giver, taker, giving, taking)
        flying_giver = self.reach.steps(giver, city, cure.cities)
        flying_taker = self.reach.steps(taker, city, cure.cities)
        by_air = _hand_over_turn(s, giver, taker, flying_giver, flying_taker)
        out.append(1.0)
        out.append(float(min(FAR, giving)))
        out.append(float(min(FAR, taking)))
        out.append(float(min(FAR, flying_giver)))
        out.append(float(min(FAR, flying_taker)))
        add_flag(out, giving == 0)
        add_flag(out, taking == 0)
        add_flag(out, turn <= s.set_up.players)
        add_flag(out, by_air <= s.set_up.players)
        add_flag(out, by_air <= turns_left(s) + 1)
        out.append(2.0 / float(turn + 1))
        out.append(float(by_air) / float(s.set_up.players))
        out.append(float(turns_until(s, giver)))
        out.append(float(count(giver.cards & cure.cities)))
        add_flag(out, giver.role == Role.RESEARCHER or taker.role == Role.EPIDEMIOLOGIST)
        out.append(float(min(FAR, self.routes.to_station[city])))
