"""What the cubes on the board are likely to cost."""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import (
    Emergency,
    Role,
    StrainCard,
)
from pandemic_agents.heuristic.odds import Odds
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
    """The pace that the team has to keep. Cubes matter less when it is high."""
    wanted = len([d for d in s.diseases[:STANDARD_COLOURS] if not d.is_cured])
    return wanted / (float(turns_left(s)) + 1.0)


@final
class Outlook:
    """The threat of one disease, wherever the pawns are. It is kept until its cities change."""

    def __init__(self) -> None:
        self.infected: i64 = -1
        self.two_or_more: i64 = 0
        self.full: i64 = 0
        self.marked: i64 = 0
        self.doubly_marked: i64 = 0
        self.cost = 0.0
        self.avoidable = vec[float]([0.0] * SPACES)  # in each city with two cubes or more
        self.urgency = vec[float]([0.0] * SPACES)  # what treating such a city once would save

    def fits(self, s: State, disease: Disease) -> bool:
        if (
            self.infected != disease.infected
            or self.two_or_more != disease.two_or_more
            or self.full != disease.full
        ):
            return False
        changed = self.marked ^ s.quarantined | self.doubly_marked ^ s.doubly_quarantined
        return changed & self.infected == 0


@final
class Threats:
    def __init__(self, weights: Weights, routes: Routes, set_up: SetUp) -> None:
        self.w = weights
        self.routes = routes
        self.odds = Odds(weights)
        self.outlooks = [Outlook() for _ in range(set_up.colours)]
        self.set_up = set_up
        self.regions = vec[i64]([set_up.region(c) for c in range(STANDARD_COLOURS)] + [0])
        self.superbug = set_up.superbug
        self.marked: i64 = 0  # the quarantines of the position last valued
        self.doubly_marked: i64 = 0
        self.others: i64 = -1
        self.bases: i64 = 0
        self.others_cover = vec[float]([0.0] * SPACES)
        self.covered: i64 = 0  # the cities for which `others_cover` holds
        self.rivals: i64 = 0  # whose pawns are not to be counted on
        self.alarm = 1.0
        self.time_left = 1.0
        self.promise = 0.0  # the most that the active pawn can still treat away this turn

    def prepare(self, s: State, viewer: i64, rivals: i64, time_left: float) -> None:
        self.odds.update(s, viewer)
        self.rivals, self.covered = rivals, 0
        self.marked, self.doubly_marked = s.quarantined, s.doubly_quarantined
        self.time_left = time_left
        exponent = self.w.per_outbreak * float(s.outbreaks - 2) + self.w.early * (time_left - 0.5)
        self.alarm = math.exp(exponent) / (1.0 + self.w.haste * _cures_per_turn(s))
        if s.emergencies_in_force & Emergency.NEXT_OUTBREAK:
            self.alarm *= self.w.worse_outbreak
        for outlook in self.outlooks:
            outlook.infected = -1

    def value(self, s: State) -> float:
        self.promise = 0.0
        self._watch_others(s)
        self.marked, self.doubly_marked = s.quarantined, s.doubly_quarantined
        total = self._cubes_kept_out(s) if s.quarantined else 0.0
        for disease in s.diseases:
            if disease.is_eradicated:
                total += self.w.eradication * self.time_left
                continue
            outlook = self.outlooks[disease.colour]
            if not outlook.fits(s, disease):
                self._survey(disease, outlook)
            cost = outlook.cost - self._cover(s, disease, outlook) - self._shield(s, disease)
            total -= cost * self.alarm * self._virulence(s, disease)
            total -= self.w.shortage * self.w.by_supply[disease.supply]
        return total

    def _cubes_kept_out(self, s: State) -> float:
        """What a marker saves in any city. The cost of cubes leaves that out."""
        draws = 0.0
        rest = s.quarantined
        while rest:
            city = lowest(rest)
            rest &= rest - 1
            if not s.diseases[colour_of(city)].is_eradicated:
                draws += (self.odds.now[city] + self.odds.later[city]) * (1.0 - self._leak(city))
        return draws * self.w.kept_out * self.alarm

    def _leak(self, city: i64) -> float:
        """The share of a city's threat that its quarantine marker leaves."""
        return self.w.by_marker[(self.marked >> city & 1) + (self.doubly_marked >> city & 1)]

    def _virulence(self, s: State, disease: Disease) -> float:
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
                urgency = self.outlooks[disease.colour].urgency
                for city in members(disease.two_or_more & ~worst):
                    if urgency[city] > most:
                        most, found = urgency[city], worst | bit(city)
            worst = found
        return worst

    def _survey(self, disease: Disease, outlook: Outlook) -> None:
        outlook.infected, outlook.two_or_more, outlook.full = (
            disease.infected,
            disease.two_or_more,
            disease.full,
        )
        outlook.marked, outlook.doubly_marked = self.marked, self.doubly_marked
        outlook.cost = 0.0
        rest = disease.infected
        while rest:
            city = lowest(rest)
            rest &= rest - 1
            cubes = 1 + (disease.two_or_more >> city & 1) + (disease.full >> city & 1)
            cost = self.cost(disease, city, cubes)
            outlook.cost += cost
            if cubes > 1:
                outlook.urgency[city] = cost - self.cost(disease, city, cubes - 1)
                unavoidable = self._exposure(disease, city, self.odds.now[city])
                outlook.avoidable[city] = cost - unavoidable

    def cost(self, disease: Disease, city: i64, cubes: i64) -> float:
        """What this many cubes in a city cost, against none."""
        if cubes == 0:
            return 0.0
        w = self.w
        draws = self._draws(disease, city, self.odds.now[city] + self.odds.later[city])
        cost = w.cubes[cubes] + draws * (w.harm[cubes] - w.harm[0])
        if cubes == 3:
            cost *= self._spread(disease, city)
        cost += self._draws(disease, city, self.odds.struck[city]) * w.harm[3]
        return cost * self._leak(city) if self.marked else cost

    def saving(self, disease: Disease, city: i64) -> float:
        """What one cube less in a city would save."""
        cubes = disease.cubes(city)
        return self.cost(disease, city, cubes) - self.cost(disease, city, cubes - 1)

    def _draws(self, disease: Disease, city: i64, draws: float) -> float:
        """Purple grows with any city's card. Other cubes that have strayed from home don't."""
        if disease.colour == PURPLE:
            return draws if disease.infected >> city & 1 else 0.0
        return draws if colour_of(city) == disease.colour else 0.0

    def _spread(self, disease: Disease, city: i64) -> float:
        """How much worse than the least an outbreak here would be."""
        links = self.set_up.links(city)
        chain = self.w.chain * float(count(links & disease.full & ~self.marked))
        near_chain = self.w.near_chain * float(count(links & disease.two_or_more & ~self.marked))
        return 1.0 + self.w.link * float(count(links)) + chain + near_chain

    def _exposure(self, disease: Disease, city: i64, draws: float) -> float:
        if self.marked >> city & 1:
            return 0.0
        cubes = disease.cubes(city)
        harm = self._draws(disease, city, draws) * self.w.harm[cubes]
        return harm * self._spread(disease, city) if cubes == 3 else harm

    def harm(self, s: State, city: i64) -> float:
        """What drawing this city's Infection card would cost."""
        total = 0.0
        for disease in s.diseases:
            if not disease.is_eradicated and not disease.protected >> city & 1:
                total += self._exposure(disease, city, self.alarm) * self._virulence(s, disease)
        return total

    def next_infections(self, s: State) -> float:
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

    def _shield(self, s: State, disease: Disease) -> float:
        saved = 0.0
        rest = disease.protected & (self.regions[disease.colour] | disease.infected)
        while rest:
            city = lowest(rest)
            rest &= rest - 1
            draws = self.odds.now[city] + self.w.shield * self.odds.later[city]
            saved += self._exposure(disease, city, draws)
        return saved

    def _cover(self, s: State, disease: Disease, outlook: Outlook) -> float:
        """A threat counts for less with a pawn near enough to treat it."""
        saved = 0.0
        seat = s.seats[s.active]
        skill = self._skill(seat)
        rest = disease.two_or_more
        while rest:
            city = lowest(rest)
            rest &= rest - 1
            steps = self.routes.steps(seat.city, city)
            if steps < s.actions_left:
                self.promise = max(self.promise, skill * outlook.urgency[city] * self.alarm)
            cover = max(skill * self.w.to_threat[steps], self._others_cover(s, city))
            saved += cover * outlook.avoidable[city]
        return saved * self.w.cover

    def _skill(self, seat: Seat) -> float:
        return self.w.healer if seat.role == Role.MEDIC else 1.0

    def _others_cover(self, s: State, city: i64) -> float:
        if not self.covered >> city & 1:
            best = 0.0
            for index in range(s.set_up.players):
                seat = s.seats[index]
                if index != s.active and not self.rivals >> index & 1:
                    nearness = self.w.to_threat[self.routes.steps(seat.city, city)]
                    best = max(best, self._skill(seat) * nearness)
            self.others_cover[city] = best
            self.covered |= bit(city)
        return self.others_cover[city]

    def _watch_others(self, s: State) -> None:
        """The pawns that wait for their turn seldom move, so their cover is kept until they do."""
        others: i64 = 0
        for index in range(s.set_up.players):
            seat = s.seats[index]
            if index != s.active:
                others = others << 11 | seat.city << 5 | seat.role
        bases = s.stations | s.factories
        if others != self.others or bases != self.bases:
            self.others, self.bases, self.covered = others, bases, 0
