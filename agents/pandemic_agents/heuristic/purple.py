"""The purple disease's part of the players' score: its cure, its cubes, and the Bio-Terrorist."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import bit, count, lowest
from pandemic_env.search.board import (
    PURPLE,
    STANDARD_COLOURS,
    Bioterrorist,
    Disease,
    Seat,
    State,
    cities_of,
)

_FEW_SUSPECTS: Final = 6
_CARDS_KEPT_TOGETHER: Final = 3  # this many cards of an uncured colour are kept for its cure


def _cards_missing(s: State, seat: Seat) -> i64:
    """How many cards the seat lacks for the purple cure. One of an infected city counts double."""
    spare = seat.cards
    for colour in range(i64(STANDARD_COLOURS)):
        if (
            not s.diseases[colour].is_cured
            and count(spare & cities_of(colour)) >= _CARDS_KEPT_TOGETHER
        ):
            spare &= ~cities_of(colour)
    short = max(0, seat.cards_to_cure(PURPLE) - count(spare))
    return short + 2 * s.diseases[PURPLE].infected_cards_missing(spare)


@final
class PurpleScore:
    """Scores the purple disease in the Mutation and Bio-Terrorist challenges."""

    def __init__(self, weights: Weights, routes: Routes) -> None:
        self.w = weights
        self.routes = routes
        self.endgame = 0.0  # 1 once purple is all that stands between the players and a win
        self.time_left = 1.0
        self.patience = 1.0
        self.suspects: i64 = 0  # the cities where the Bio-Terrorist could be
        self.capture_value = 0.0

    def prepare(self, s: State, time_left: float, patience: float) -> None:
        uncured = len([d for d in s.diseases[:STANDARD_COLOURS] if not d.is_cured])
        self.endgame = self.w.by_uncured[uncured]
        self.time_left = time_left
        self.patience = patience
        if s.bioterrorist is not None:
            self.suspects = s.bioterrorist.suspects
            self.capture_value = self.w.capture + self.w.captured_card * float(
                s.bioterrorist.hand_size
            )

    def destinations(self, s: State) -> i64:
        cities = self.suspects if count(self.suspects) <= 2 else 0
        if not s.diseases[PURPLE].is_cured:
            if self.endgame == 1:
                cities |= s.diseases[PURPLE].infected
            if _cards_missing(s, s.seats[s.active]) == 0:
                cities |= s.stations
        return cities

    def value(self, s: State) -> float:
        purple = s.diseases[PURPLE]
        lasting = self.w.purple_cure if s.bioterrorist is None else self.w.antidote
        cure = lasting * self.time_left + self.w.last_cure * self.endgame
        if purple.is_eradicated:
            return cure + self.w.purple_eradication * self.time_left + self.capture_value
        if not purple.is_cured:
            cure = cure * self._readiness(s) - self.endgame * self._clean_up_cost(s, purple)
        if s.bioterrorist is None:
            return cure
        return (
            cure
            + self.capture_value * self._capture_chance(s, s.bioterrorist)
            - self._supply_cost(s, purple)
        )

    def _supply_cost(self, s: State, purple: Disease) -> float:
        """The cost of purple cubes. Even lone ones matter, since their supply is small."""
        cubes = float(purple.on_board)
        nearest = 0.0
        rest = purple.infected
        while rest:
            nearest = max(nearest, self.w.to_meeting[self._steps_to(s, lowest(rest))])
            rest &= rest - 1
        return self.w.drain * cubes * (cubes - self.w.pursuit * nearest) * self.patience

    def potential(self, s: State) -> float:
        """The value of clearing the last purple city, if the active pawn can reach it this turn."""
        purple = s.diseases[PURPLE]
        if self.endgame < 1 or count(purple.infected) != 1:
            return 0.0
        steps = self.routes.steps(s.seats[s.active].city, lowest(purple.infected))
        return self.w.last_cure if steps < s.actions_left else 0.0

    def _readiness(self, s: State) -> float:
        """How close the best hand is to the purple cure and to a station, from 0 to 1."""
        best = 0.0
        for seat in s.seats:
            nearness = self.w.to_station[self.routes.to_station[seat.city]]
            best = max(best, self.w.by_missing[_cards_missing(s, seat)] * (1.0 + nearness))
        return best * self.w.readiness

    def _clean_up_cost(self, s: State, purple: Disease) -> float:
        """The cost of winning without the cure, by going to treat every purple cube."""
        steps = purple.on_board
        rest = purple.infected
        while rest:
            steps += self._steps_to(s, lowest(rest))
            rest &= rest - 1
        return self.w.clean_up * float(steps + count(purple.infected))

    def _steps_to(self, s: State, city: i64) -> i64:
        fewest = self.routes.steps(s.seats[0].city, city)
        for index in range(1, s.set_up.players):
            fewest = min(fewest, self.routes.steps(s.seats[index].city, city))
        return fewest

    def _capture_chance(self, s: State, terrorist: Bioterrorist) -> float:
        """The chance of capturing the Bio-Terrorist.

        The simulator assumes that he is not in the cities that a plan enters, so those count as
        searched. Finding him is of use only with an action left to capture him.
        """
        if terrorist.is_captured:
            return 1.0
        searched = self.suspects & ~terrorist.suspects
        if s.actions_left == 0:
            searched &= ~bit(s.seats[s.active].city)
        chance = float(count(searched))
        rest = self.suspects & ~searched if count(self.suspects) <= _FEW_SUSPECTS else 0
        while rest:
            chance += self.w.pursuit * self.w.to_meeting[self._steps_to(s, lowest(rest))]
            rest &= rest - 1
        return chance / float(max(1, count(self.suspects)))
