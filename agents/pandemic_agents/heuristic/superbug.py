"""The Superbug's part of the players' score: first its cure, and then the work to eradicate it."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import Bonus, Role
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.turns import turns_left
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import bit, count, has, lowest, tally
from pandemic_env.search.board import PURPLE, SPACES, STANDARD_COLOURS, Seat, State, cities_of

_CARDS_KEPT_TOGETHER: Final = 3  # this many cards of an uncured colour are kept for its cure
_FAR: Final = 12
_FETCHING: Final = 4  # the actions that a pawn takes to reach a factory and collect
# The turns that a factory is expected to run before the next collection.
_TURNS_OF_PRODUCTION: Final = 2
_RESPONSE_CARDS: Final = (1 << STANDARD_COLOURS) - 1 << Bonus.REGIONAL_RESPONSE_TEAM
_SPARE_DOSES: Final = 2  # for the cities that purple has yet to reach


def _spare_cards(s: State, seat: Seat) -> i64:
    """How many cards the seat could spend on this cure and still keep those for another."""
    spare: i64 = 0
    for colour in range(i64(STANDARD_COLOURS)):
        cards = seat.cards & cities_of(colour)
        held = count(cards) + tally.number(seat.bonus_cards, Bonus.ISOLATED_SAMPLE + colour)
        kept = not s.diseases[colour].is_cured and held >= _CARDS_KEPT_TOGETHER
        spare += count(cards & s.diseases[PURPLE].infected) if kept else held
    return spare


def _expected_doses(s: State) -> i64:
    """The doses that the factories hold now, and those that they will make soon."""
    doses: i64 = 0
    rest = s.factories
    while rest:
        doses += s.doses_at(lowest(rest)) + _TURNS_OF_PRODUCTION
        rest &= rest - 1
    return doses


@final
class SuperbugScore:
    """Scores the hands before the purple cure, and the vaccination work that is left after it."""

    def __init__(self, weights: Weights, routes: Routes) -> None:
        self.w = weights
        self.routes = routes
        self.uncured_cities: i64 = 0  # those with purple, if the search starts before the cure
        self.cure = 0.0
        self.urgency = 1.0
        self.patience = 1.0
        self.rivals: i64 = 0
        self.distances = vec[i64]([0] * SPACES)  # each city's distance from the spanning tree
        self.potential = 0.0

    def prepare(self, s: State, rivals: i64, patience: float) -> None:
        purple = s.diseases[PURPLE]
        self.uncured_cities = purple.infected if not purple.is_cured else 0
        self.rivals, self.patience = rivals, patience
        pace = float(count(purple.infected)) / float(turns_left(s) + 2)
        uncured = len([d for d in s.diseases[:STANDARD_COLOURS] if not d.is_cured])
        self.urgency = (1.0 + self.w.superbug_haste * pace) * self.w.by_other_cures[uncured]
        self.cure = self.w.superbug_cure * self.urgency

    def destinations(self, s: State) -> i64:
        purple, seat = s.diseases[PURPLE], s.seats[s.active]
        if purple.is_cured:
            return purple.infected if seat.doses else s.factories if purple.infected else 0
        places = s.stations if s.diseases[PURPLE].infected_cards_missing(seat.cards) == 0 else 0
        for holder in s.seats:
            places |= holder.cards & purple.infected
        return places

    def value(self, s: State) -> float:
        self.potential = 0.0
        purple = s.diseases[PURPLE]
        total = self._response_cards(s) - self.w.no_station * self._lack_of_stations(s)
        if not purple.is_cured:
            return total + self._best_hand(s)
        total += self.cure
        if purple.is_eradicated:
            total += self.w.superbug_eradication * float(1 + s.epidemics_left)
        if self.uncured_cities:
            # The work is there with or without the cure, so it must not count against it.
            return total + self.w.vaccination * float(count(self.uncured_cities & ~purple.infected))
        return (
            total - self.urgency * self._vaccination_cost(s, purple.infected)
            if purple.infected
            else total
        )

    def _response_cards(self, s: State) -> float:
        cards: i64 = 0
        for seat in s.seats:
            cards += count(tally.kinds(seat.bonus_cards) & _RESPONSE_CARDS)
        return self.w.response_card * float(cards) * self.patience

    def _lack_of_stations(self, s: State) -> float:
        """1 if another cure is needed and no station is left, since this cure uses one up."""
        for colour in range(i64(STANDARD_COLOURS)):
            if not s.diseases[colour].is_cured:
                return 0.0 if self.routes.stations else 1.0
        return 0.0

    def _best_hand(self, s: State) -> float:
        """The value of the hand nearest to the cure, plus that of every card of a purple city."""
        best = 0.0
        held: i64 = 0
        for seat in s.seats:
            if not has(self.rivals, seat.index):
                best = max(best, self._readiness(s, seat))
                held += count(seat.cards & s.diseases[PURPLE].infected)
        return best + self.w.infected_card * float(held)

    def _readiness(self, s: State, seat: Seat) -> float:
        """The value of one seat's progress towards the cure."""
        missing = s.diseases[PURPLE].infected_cards_missing(seat.cards)
        worth = self.w.infected_pair * self.urgency
        if missing:
            gain = worth * (self.w.by_infected[missing - 1] - self.w.by_infected[missing])
            return worth * self.w.by_infected[missing] + self._meeting(s, seat, gain)
        if not s.diseases[PURPLE].is_researched:
            return worth
        short = max(0, seat.cards_to_cure(PURPLE) - _spare_cards(s, seat))
        pawn = s.seats[0] if seat.role == Role.CDC else seat
        steps = self.routes.to_nearest(pawn.city, s.stations)
        if seat.index == s.active and steps < s.actions_left and short <= 1:
            self.potential = max(self.potential, self.cure - worth)
        ready = self.w.full_hand + self.w.at_site * self.w.to_station[steps]
        return worth + ready * self.urgency * self.w.by_filler[short]

    def _meeting(self, s: State, taker: Seat, gain: float) -> float:
        """The discounted gain of getting a purple city's card from another hand."""
        best = 0.0
        for giver in s.seats:
            cards = giver.cards & s.diseases[PURPLE].infected
            if giver is taker or has(self.rivals, giver.index):
                continue
            if cards and (giver.role == Role.RESEARCHER or taker.role == Role.EPIDEMIOLOGIST):
                cards = (bit(giver.city) | bit(taker.city)) & s.set_up.spaces
            while cards:
                best = max(best, self._ease_of_meeting(s, giver, taker, lowest(cards), gain))
                cards &= cards - 1
        return gain * best * self.w.infected_meeting

    def _ease_of_meeting(self, s: State, giver: Seat, taker: Seat, city: i64, gain: float) -> float:
        """How easily two pawns can meet in a city: most easily if the active one waits there."""
        mover, other = (giver, taker) if giver.index == s.active else (taker, giver)
        late, early = self.routes.steps(mover.city, city), self.routes.steps(other.city, city)
        if early == 0 and mover.index == s.active and late < s.actions_left:
            self.potential = max(self.potential, gain)
        ease = self.w.to_meeting[early] * self.w.to_meeting[late]
        return ease * self.w.late_meeting if late else ease

    def _vaccination_cost(self, s: State, cities: i64) -> float:
        """The cost of vaccinating these cities: the actions, the travel, and the doses to fetch."""
        wanted = count(cities)
        carried: i64 = 0
        for seat in s.seats:
            carried += seat.doses
        work = self.w.vaccination * float(wanted) + self.w.round_trip * float(
            self._spanning_tree_length(s, cities)
        )
        work += self.w.dose * float(max(0, wanted - carried))
        work += self.w.spare_dose * float(max(0, wanted + _SPARE_DOSES - carried))
        work += self.w.dose_shortage * float(max(0, wanted - carried - _expected_doses(s)))
        return work + self.w.dose_errand * self._trips_cost(s, cities, wanted > carried)

    def _trips_cost(self, s: State, cities: i64, short: bool) -> float:
        """The cost of each pawn's trip to its next job: a purple city, or a factory for doses."""
        total = 0.0
        for index in range(s.set_up.pawns):
            seat = s.seats[index]
            if seat.doses:
                steps = self.routes.to_nearest(seat.city, cities)
                gain = self.w.vaccination
            elif short:
                steps = self.routes.to_nearest(seat.city, s.factories)
                gain = self.w.dose * float(count(cities))
                total += self.w.empty_handed
            else:
                continue
            total += 1.0 - self.w.to_errand[steps]
            if index == s.active and steps < s.actions_left:
                self.potential = max(self.potential, gain * self.urgency)
        return total

    def _spanning_tree_length(self, s: State, cities: i64) -> i64:
        """The length of a minimum spanning tree that joins the cities to the doses."""
        distances = self.distances
        rest = cities
        while rest:
            distances[lowest(rest)] = self._first_leg(s, lowest(rest))
            rest &= rest - 1
        total: i64 = 0
        while cities:
            joined = self._nearest(cities)
            total += distances[joined]
            cities &= ~bit(joined)
            rest = cities
            while rest:
                city = lowest(rest)
                rest &= rest - 1
                distances[city] = min(distances[city], self.routes.steps(joined, city))
        return total

    def _nearest(self, cities: i64) -> i64:
        nearest = lowest(cities)
        while cities:
            if self.distances[lowest(cities)] < self.distances[nearest]:
                nearest = lowest(cities)
            cities &= cities - 1
        return nearest

    def _first_leg(self, s: State, city: i64) -> i64:
        """The fewest actions in which a dose can be brought to a city."""
        fewest: i64 = _FAR
        for seat in s.seats:
            if seat.doses and seat.role == Role.PHARMACIST and has(seat.cards, city):
                return 0
            if seat.doses:
                fewest = min(fewest, self.routes.steps(seat.city, city))
        return min(fewest, _FETCHING + self.routes.to_nearest(city, s.factories))
