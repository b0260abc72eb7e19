"""The part of the players' score that says what the cubes on the board are likely to cost."""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import Emergency, Role, StrainCard
from pandemic_agents.heuristic.odds import InfectionOdds
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.turns import turns_left
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import bit, count, lowest, members
from pandemic_env.search.board import (
    PURPLE,
    SPACES,
    STANDARD_COLOURS,
    Disease,
    Seat,
    SetUp,
    State,
    colour_of,
)

_WORST_CITIES: Final = 4


def _cures_per_turn(s: State) -> float:
    """The cures that the players need per remaining turn. Cubes matter less when it is high."""
    wanted = len([d for d in s.diseases[:STANDARD_COLOURS] if not d.is_cured])
    return wanted / (float(turns_left(s)) + 1.0)


@final
class DiseaseThreat:
    """The cost of one disease's cubes, ignoring the pawns. It is cached until they change."""

    def __init__(self) -> None:
        self.infected: i64 = -1
        self.two_or_more: i64 = 0
        self.full: i64 = 0
        self.marked: i64 = 0
        self.doubly_marked: i64 = 0
        self.cost = 0.0
        # For each city with two cubes or more, the cost that treating could still avoid.
        self.avoidable = vec[float]([0.0] * SPACES)
        self.urgency = vec[float]([0.0] * SPACES)  # what treating such a city once would save

    def is_current(self, s: State, disease: Disease) -> bool:
        """Whether the cubes and the quarantine markers are those that the cost was computed for."""
        if (
            self.infected != disease.infected
            or self.two_or_more != disease.two_or_more
            or self.full != disease.full
        ):
            return False
        changed = self.marked ^ s.quarantined | self.doubly_marked ^ s.doubly_quarantined
        return changed & self.infected == 0


@final
class ThreatScore:
    """Scores the cubes by the odds that their cities are infected, and by the pawns near them."""

    def __init__(self, weights: Weights, routes: Routes, set_up: SetUp) -> None:
        self.w = weights
        self.routes = routes
        self.odds = InfectionOdds(weights)
        self.by_disease = [DiseaseThreat() for _ in range(set_up.colours)]
        self.set_up = set_up
        self.regions = vec[i64]([set_up.region(c) for c in range(STANDARD_COLOURS)] + [0])
        self.superbug = set_up.superbug
        self.marked: i64 = 0  # the quarantined cities of the state last evaluated
        self.doubly_marked: i64 = 0
        self.others: i64 = -1  # the cities and roles of the pawns that are not active, as a key
        self.bases: i64 = 0
        self.others_cover = vec[float]([0.0] * SPACES)
        self.covered: i64 = 0  # the cities for which `others_cover` is up to date
        self.rivals: i64 = 0  # the seats whose pawns are not expected to help
        self.cost_scale = 1.0  # scales every cost, by the outbreaks so far and the time left
        self.time_left = 1.0
        self.potential = 0.0  # the most that one more Treat by the active pawn could save this turn

    def prepare(self, s: State, viewer: i64, rivals: i64, time_left: float) -> None:
        self.odds.update(s, viewer)
        self.rivals, self.covered = rivals, 0
        self.marked, self.doubly_marked = s.quarantined, s.doubly_quarantined
        self.time_left = time_left
        exponent = self.w.per_outbreak * float(s.outbreaks - 2) + self.w.early * (time_left - 0.5)
        self.cost_scale = math.exp(exponent) / (1.0 + self.w.haste * _cures_per_turn(s))
        if s.emergencies_in_force & Emergency.NEXT_OUTBREAK:
            self.cost_scale *= self.w.worse_outbreak
        for threat in self.by_disease:
            threat.infected = -1

    def value(self, s: State) -> float:
        self.potential = 0.0
        self._check_others_cover(s)
        self.marked, self.doubly_marked = s.quarantined, s.doubly_quarantined
        total = self._cubes_kept_out(s) if s.quarantined else 0.0
        for disease in s.diseases:
            if disease.is_eradicated:
                total += self.w.eradication * self.time_left
                continue
            threat = self.by_disease[disease.colour]
            if not threat.is_current(s, disease):
                self._compute_threat(disease, threat)
            cost = threat.cost - self._cover(s, disease, threat) - self._protection(s, disease)
            total -= cost * self.cost_scale * self._disease_factor(s, disease)
            total -= self.w.shortage * self.w.by_supply[disease.supply]
        return total

    def _cubes_kept_out(self, s: State) -> float:
        """The value of the infections that quarantine markers stop, with or without cubes there."""
        draws = 0.0
        rest = s.quarantined
        while rest:
            city = lowest(rest)
            rest &= rest - 1
            if not s.diseases[colour_of(city)].is_eradicated:
                draws += (self.odds.now[city] + self.odds.later[city]) * (
                    1.0 - self._unblocked_share(city)
                )
        return draws * self.w.kept_out * self.cost_scale

    def _unblocked_share(self, city: i64) -> float:
        """The share of a city's threat that remains under its quarantine marker."""
        return self.w.by_marker[(self.marked >> city & 1) + (self.doubly_marked >> city & 1)]

    def _disease_factor(self, s: State, disease: Disease) -> float:
        """The factor on a disease's costs: cured, Virulent Strain and purple cubes differ."""
        easy = disease.is_cured and not (self.superbug and disease.colour == PURPLE)
        factor = self.w.cured_cubes if easy else 1.0
        if disease.colour == s.strain:
            if disease.has_strain_effect(StrainCard.HIGHLY_CONTAGIOUS):
                factor *= self.w.highly_contagious
            slippery = disease.has_strain_effect(StrainCard.SLIPPERY_SLOPE)
            return factor * self.w.strain * (self.w.slippery_slope if slippery else 1.0)
        return factor * self.w.purple_cubes if disease.colour == PURPLE else factor

    def worst_cities(self, s: State) -> i64:
        """The few cities that most need treating."""
        self.value(s)
        worst: i64 = 0
        for _each in range(_WORST_CITIES):
            most, found = 0.0, worst
            for disease in s.diseases:
                urgency = self.by_disease[disease.colour].urgency
                for city in members(disease.two_or_more & ~worst):
                    if urgency[city] > most:
                        most, found = urgency[city], worst | bit(city)
            worst = found
        return worst

    def _compute_threat(self, disease: Disease, threat: DiseaseThreat) -> None:
        """Compute a disease's costs, and cache them in `threat`."""
        threat.infected, threat.two_or_more, threat.full = (
            disease.infected,
            disease.two_or_more,
            disease.full,
        )
        threat.marked, threat.doubly_marked = self.marked, self.doubly_marked
        threat.cost = 0.0
        rest = disease.infected
        while rest:
            city = lowest(rest)
            rest &= rest - 1
            cubes = 1 + (disease.two_or_more >> city & 1) + (disease.full >> city & 1)
            cost = self.cost(disease, city, cubes)
            threat.cost += cost
            if cubes > 1:
                threat.urgency[city] = cost - self.cost(disease, city, cubes - 1)
                unavoidable = self._expected_harm(disease, city, self.odds.now[city])
                threat.avoidable[city] = cost - unavoidable

    def cost(self, disease: Disease, city: i64, cubes: i64) -> float:
        """The expected cost of this many cubes in a city, compared with none."""
        if cubes == 0:
            return 0.0
        w = self.w
        draws = self._draws(disease, city, self.odds.now[city] + self.odds.later[city])
        cost = w.cubes[cubes] + draws * (w.harm[cubes] - w.harm[0])
        if cubes == 3:
            cost *= self._outbreak_factor(disease, city)
        cost += self._draws(disease, city, self.odds.epidemic[city]) * w.harm[3]
        return cost * self._unblocked_share(city) if self.marked else cost

    def saving(self, disease: Disease, city: i64) -> float:
        """What removing one cube from a city would save."""
        cubes = disease.cubes(city)
        return self.cost(disease, city, cubes) - self.cost(disease, city, cubes - 1)

    def _draws(self, disease: Disease, city: i64, draws: float) -> float:
        """The draws of a city's card that add this disease: its own colour, or purple if there."""
        if disease.colour == PURPLE:
            return draws if disease.infected >> city & 1 else 0.0
        return draws if colour_of(city) == disease.colour else 0.0

    def _outbreak_factor(self, disease: Disease, city: i64) -> float:
        """The factor on the harm of an outbreak here, for the city's links and chain reactions."""
        links = self.set_up.links(city)
        chain = self.w.chain * float(count(links & disease.full & ~self.marked))
        near_chain = self.w.near_chain * float(count(links & disease.two_or_more & ~self.marked))
        return 1.0 + self.w.link * float(count(links)) + chain + near_chain

    def _expected_harm(self, disease: Disease, city: i64, draws: float) -> float:
        """The harm that this many draws of a city's card would do, with the cubes that it has."""
        if self.marked >> city & 1:
            return 0.0
        cubes = disease.cubes(city)
        harm = self._draws(disease, city, draws) * self.w.harm[cubes]
        return harm * self._outbreak_factor(disease, city) if cubes == 3 else harm

    def harm(self, s: State, city: i64) -> float:
        """What drawing this city's Infection card would cost."""
        total = 0.0
        for disease in s.diseases:
            if not disease.is_eradicated and not disease.protected >> city & 1:
                total += self._expected_harm(disease, city, self.cost_scale) * self._disease_factor(
                    s, disease
                )
        return total

    def next_infections(self, s: State) -> float:
        """The expected harm of the next Infect step."""
        total = 0.0
        for city in range(i64(SPACES)):
            if self.odds.now[city] > 0:
                total += self.odds.now[city] * self.harm(s, city)
        return total

    def next_outbreak(self, s: State) -> float:
        """What stopping the first outbreak of the coming round would save."""
        chance, total = 0.0, 0.0
        for disease in s.diseases:
            for city in members(disease.full):
                draws = self.odds.now[city] + self.w.shield * self.odds.later[city]
                chance += draws
                total += draws * self.harm(s, city)
        return total / max(1.0, chance)

    def next_chain_reactions(self, s: State) -> float:
        """The part of `next_infections` in which an outbreak would set off another."""
        total = 0.0
        for disease in s.diseases:
            for city in members(disease.full):
                if self.set_up.links(city) & disease.full:
                    total += self.odds.now[city] * self.harm(s, city)
        return total

    def _protection(self, s: State, disease: Disease) -> float:
        """The cost saved in the cities that a role protects, as the Quarantine Specialist does."""
        saved = 0.0
        rest = disease.protected & (self.regions[disease.colour] | disease.infected)
        while rest:
            city = lowest(rest)
            rest &= rest - 1
            draws = self.odds.now[city] + self.w.shield * self.odds.later[city]
            saved += self._expected_harm(disease, city, draws)
        return saved

    def _cover(self, s: State, disease: Disease, threat: DiseaseThreat) -> float:
        """The cost that is saved because pawns are near enough to treat the worst cities."""
        saved = 0.0
        seat = s.seats[s.active]
        power = self._treating_power(seat)
        rest = disease.two_or_more
        while rest:
            city = lowest(rest)
            rest &= rest - 1
            steps = self.routes.steps(seat.city, city)
            if steps < s.actions_left:
                self.potential = max(self.potential, power * threat.urgency[city] * self.cost_scale)
            cover = max(power * self.w.to_threat[steps], self._others_cover(s, city))
            saved += cover * threat.avoidable[city]
        return saved * self.w.cover

    def _treating_power(self, seat: Seat) -> float:
        return self.w.healer if seat.role == Role.MEDIC else 1.0

    def _others_cover(self, s: State, city: i64) -> float:
        if not self.covered >> city & 1:
            best = 0.0
            for index in range(s.set_up.players):
                seat = s.seats[index]
                if index != s.active and not self.rivals >> index & 1:
                    nearness = self.w.to_threat[self.routes.steps(seat.city, city)]
                    best = max(best, self._treating_power(seat) * nearness)
            self.others_cover[city] = best
            self.covered |= bit(city)
        return self.others_cover[city]

    def _check_others_cover(self, s: State) -> None:
        """Clear the other pawns' cached cover if they or the bases have moved, which is rare."""
        others: i64 = 0
        for index in range(s.set_up.players):
            seat = s.seats[index]
            if index != s.active:
                others = others << 11 | seat.city << 5 | seat.role
        bases = s.stations | s.factories
        if others != self.others or bases != self.bases:
            self.others, self.bases, self.covered = others, bases, 0
