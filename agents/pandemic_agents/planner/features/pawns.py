"""Each pawn's role, its freedom of movement, and the work that is near it."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.heuristic.players import PlayersEvaluator
from pandemic_agents.heuristic.turns import turns_left, turns_to_act, turns_until
from pandemic_agents.planner.features.encoding import (
    Features,
    add_bits,
    add_flag,
    add_thermometer,
    add_zeros,
)
from pandemic_agents.planner.features.reach import FAR, Reach
from pandemic_agents.planner.features.threats import cubes_treated
from pandemic_env.search import bit, count, has, lowest
from pandemic_env.search.board import Seat, State

PAWNS: Final = 5  # a sixth pawn, the last to act, is left out
_ROLES: Final = 22
PAWN_FEATURES: Final = _ROLES + 8 + 11 + 6 + 7  # its role, turns, hand, place and treating


@final
class PawnFeatures:
    """Describes the pawns. The heuristic must just have evaluated the state."""

    def __init__(self, players: PlayersEvaluator, reach: Reach) -> None:
        self.routes = players.routes
        self.threats = players.threats
        self.cures = players.research.cures
        self.reach = reach

    def append_features(self, s: State, out: Features) -> None:
        for wait in range(i64(PAWNS)):
            if wait < s.set_up.pawns:
                seat = s.seats[(s.active + 1 + wait) % s.set_up.pawns]
                self._turns(s, seat, out)
                self._hand(s, seat, out)
                self._place(s, seat, out)
                self._treating(s, seat, out)
            else:
                add_zeros(out, PAWN_FEATURES)

    def _turns(self, s: State, seat: Seat, out: Features) -> None:
        add_bits(out, bit(seat.role), _ROLES)
        add_thermometer(out, turns_until(s, seat), 4)
        add_thermometer(out, turns_to_act(s, seat.index), 2)
        out.append(float(turns_left(s)))
        add_flag(out, has(self.threats.rivals, seat.index))

    def _hand(self, s: State, seat: Seat, out: Features) -> None:
        spare = self.reach.spare_cards[seat.index]
        add_thermometer(out, seat.hand_size + 3 - seat.hand_limit, 3)
        out.append(float(count(spare)))
        out.append(float(count(seat.cards & ~spare)))
        out.append(float(count(seat.events | seat.stored_events)))
        add_flag(out, has(seat.cards, seat.city))
        add_flag(out, has(spare, seat.city))
        fewest: i64 = FAR
        for cure in self.cures:
            if not s.diseases[cure.colour].is_cured:
                fewest = min(fewest, cure.missing[seat.index])
        add_thermometer(out, 3 - fewest, 3)

    def _place(self, s: State, seat: Seat, out: Features) -> None:
        add_thermometer(out, self.routes.to_base[seat.city], 3)
        out.append(float(count(s.set_up.links(seat.city))))
        nearness = 0.0
        for index in range(s.set_up.pawns):
            if index != seat.index:
                nearness += 1.0 / float(1 + self.routes.steps(seat.city, s.seats[index].city))
        out.append(nearness)
        following = s.seats[(seat.index + 1) % s.set_up.pawns]
        out.append(float(min(FAR, self.routes.steps(seat.city, following.city))))

    def _treating(self, s: State, seat: Seat, out: Features) -> None:
        here: i64 = 0
        near: i64 = 0
        of_cured: i64 = 0
        full: i64 = 0
        best, total = 0.0, 0.0
        for disease in s.diseases:
            here += disease.cubes(seat.city)
            near += count(s.set_up.links(seat.city) & disease.infected)
            rest = disease.infected if disease.is_cured else disease.two_or_more
            while rest:
                city = lowest(rest)
                rest &= rest - 1
                cubes, steps = disease.cubes(city), self.routes.steps(seat.city, city)
                treated = cubes_treated(seat, disease, cubes, steps)
                of_cured += treated if disease.is_cured else 0
                if treated and cubes > 1:
                    urgency = self.threats.by_disease[disease.colour].urgency[city]
                    best = max(best, urgency * float(1 + treated))
                    total += urgency / float(1 + steps)
                    full += 1 if cubes == 3 else 0
        out.append(float(here))
        out.append(float(near))
        out.append(float(of_cured))
        add_thermometer(out, full, 2)
        out.append(best)
        out.append(total)
