"""The Lab challenge's part of the players' score: the lab actions that the cures still need."""

from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import DISHES, LINES, Dish
from pandemic_agents.heuristic.recipes import Recipes
from pandemic_agents.heuristic.research import ResearchScore
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import NONE, bit, count, has, lowest, tally
from pandemic_env.search.board import (
    COLOURS,
    PURPLE,
    STANDARD_COLOURS,
    Lab,
    ResearchLine,
    State,
    cities_of,
)

_EMPTY: Final = (0,) * DISHES
_IDLE: Final = COLOURS  # in place of a colour, for a line that is put to no use
_USES: Final = COLOURS + 1
_PLAIN_SPOTS: Final = 4  # the spots assumed for a cure that has no Sequence card yet
_CARDS_PER_LINE: Final = 2
_FAR: Final = 6
_WAY_BACK: Final = 2  # the steps assumed from a sample's city back to a station
_PLENTY: Final = 3  # with this many cubes on the board, a colour is easy to sample
_SAMPLE_DOUBLED: Final = 2
_RECIPES_KEPT: Final = 2000


def lab_of(s: State) -> Lab:
    return cast(Lab, s.lab)


def most_advanced_line(lab: Lab) -> i64:
    done = [count(line.cards) + tally.total(line.cubes) for line in lab.lines]
    return done.index(max(done))


@final
class LabScore:
    """Estimates the actions that the cures need, under the best assignment of cures to lines.

    Each of the two research lines is used for one cure, or is idle. A cure with no line waits for a
    later Sequence card. The cubes now in the dishes are counted for one cure only.
    """

    def __init__(self, weights: Weights, routes: Routes) -> None:
        self.w = weights
        self.routes = routes
        self.prices = vec[float]([0.0] * COLOURS)  # the actions that a sample of each colour takes
        # The cost of blocking a line while waiting for a cure's City cards.
        self.delays = vec[float]([0.0] * COLOURS)
        self.sources = vec[i64]([0] * COLOURS)  # the cities to take samples in
        self.trip_costs = vec[float]([0.0] * COLOURS)  # the cost of the trip to get a sample
        self.from_scratch = Recipes(_EMPTY, self.prices)
        self.recipes: dict[tuple[int, ...], Recipes] = {}
        self.needed_cures: i64 = 0  # the set of colours that still need a cure
        # For each line and each use of it: the actions saved compared with waiting for a later
        # Sequence card, and the further actions saved by the cubes in the dishes.
        self.savings = vec[float]([0.0] * (LINES * _USES))
        self.head_starts = vec[float]([0.0] * (LINES * _USES))
        # The actions that those cubes save for a cure with no line.
        self.early_starts = vec[float]([0.0] * COLOURS)
        self.assignment = vec[i64]([_IDLE] * LINES)  # the best use of each line
        self.purple_line = 0.0
        self.to_station: i64 = 0
        self.potential = 0.0

    def prepare(self, s: State, research: ResearchScore) -> None:
        self.needed_cures = 0
        for disease in s.diseases:
            self.sources[disease.colour] = disease.infected
            if not disease.is_cured and _is_needed(s, disease.colour, self.needed_cures):
                self.needed_cures |= bit(disease.colour)
        self.purple_line = self.w.superbug_line if s.set_up.superbug else 0.0
        self._expect_delays(s, research)
        self._price_samples(s)

    def _price_samples(self, s: State) -> None:
        """Update the price of each colour's samples, and drop the cached recipes if one changed."""
        stale = len(self.recipes) > _RECIPES_KEPT
        for disease in s.diseases:
            scarcity = self.w.by_missing[min(disease.on_board, _PLENTY)]
            price = self.w.sampling + self.w.rare_sample * scarcity
            stale = stale or price != self.prices[disease.colour]
            self.prices[disease.colour] = price
        if stale:
            self.from_scratch = Recipes(_EMPTY, self.prices)
            self.recipes = {_EMPTY: self.from_scratch}

    def _expect_delays(self, s: State, research: ResearchScore) -> None:
        cures = [p for p in research.cures if has(self.needed_cures, p.colour)]
        least = min([p.fewest_missing for p in cures]) if cures else 0
        visible = s.face_up_cards & ~s.discarded_cards
        for seat in s.seats:
            visible |= seat.cards
        for cure in cures:
            cards = cure.fewest_missing - least + (0 if visible & cities_of(cure.colour) else 2)
            self.delays[cure.colour] = self.w.delay * float(cards)

    def value(self, s: State) -> float:
        lab = lab_of(s)
        recipes = self.recipes.get(lab.dishes)
        if recipes is None:
            recipes = self.recipes[lab.dishes] = Recipes(lab.dishes, self.prices)
        self._update_trips(s)
        work, uncured = 0.0, self.needed_cures
        for disease in s.diseases:
            if disease.is_cured:
                uncured &= ~bit(disease.colour)
            elif has(uncured, disease.colour):
                work += self._cost_without_line(disease.colour)
                self.early_starts[disease.colour] = self._early_start(recipes, disease.colour)
        first, second = self._uses(s, 0, uncured, recipes), self._uses(s, 1, uncured, recipes)
        work -= self._best_assignment(first, second, uncured) + self._unseen_cards(s, lab, uncured)
        if s.set_up.superbug and has(uncured, PURPLE):
            work += self._purple_sample_cost(lab)
        return self._assets(s, lab) - self.w.lab_action * work

    def _purple_sample_cost(self, lab: Lab) -> float:
        """The cost of adding the Superbug's one sample to the dishes early, or of wasting it."""
        has_line = lab.lines[0].colour == PURPLE or lab.lines[1].colour == PURPLE
        blocking = 0.0 if lab.has_spare_purple or has_line else self.w.new_line
        return blocking + self.w.wasted_sample * float(_purple_cubes_short(lab))

    def _update_trips(self, s: State) -> None:
        """Update the travel costs to stations and to samples, and the potential."""
        self.to_station = _FAR
        for index in range(s.set_up.pawns):
            self.to_station = min(self.to_station, self.routes.to_station[s.seats[index].city])
        for colour in range(s.set_up.colours):
            steps: i64 = _FAR
            rest = self.sources[colour]
            while rest:
                for index in range(s.set_up.pawns):
                    steps = min(steps, self.routes.steps(s.seats[index].city, lowest(rest)))
                rest &= rest - 1
            self.trip_costs[colour] = self.w.errand * float(steps + _WAY_BACK)
        if s.set_up.superbug:
            self.trip_costs[PURPLE] = self.w.errand * float(self.to_station)
        spare = s.actions_left - self.routes.to_station[s.seats[s.active].city]
        self.potential = self.w.lab_action * float(max(0, spare))

    def _cost_without_line(self, colour: i64) -> float:
        """The actions that a cure takes if it waits for a later Sequence card."""
        plain = self.from_scratch.to_fill(tally.of(colour, _PLAIN_SPOTS))
        extra = self.purple_line if colour == PURPLE else 0.0
        return plain.actions + self.w.new_line + _CARDS_PER_LINE + extra

    def _early_start(self, recipes: Recipes, colour: i64) -> float:
        spots = tally.of(colour, _PLAIN_SPOTS)
        saved = self.from_scratch.to_fill(spots).actions - recipes.to_fill(spots).actions
        return self.w.foresight * saved

    def _uses(self, s: State, index: i64, uncured: i64, recipes: Recipes) -> i64:
        """The set of a line's possible uses. It also fills in `savings` and `head_starts`."""
        line = lab_of(s).lines[index]
        if not line.has_sequence_card:
            return bit(_IDLE)
        vials = line.vials
        uses = uncured & (vials if line.colour == NONE else bit(line.colour))
        rest = uses
        while rest:
            colour = lowest(rest)
            rest &= rest - 1
            spots = _spots(s, line, colour)
            filling = self._filling_cost(self.from_scratch, spots)
            cards = float(_CARDS_PER_LINE - count(line.cards)) + self.delays[colour]
            self.savings[index * _USES + colour] = self._cost_without_line(colour) - filling - cards
            self.head_starts[index * _USES + colour] = filling - self._filling_cost(recipes, spots)
        return uses if uses and line.colour != NONE else uses | bit(_IDLE)

    def _filling_cost(self, recipes: Recipes, spots: i64) -> float:
        """The actions to fill these spots, with the trip to the samples or else to a station."""
        recipe = recipes.to_fill(spots)
        if recipe.wanted == 0:
            return recipe.actions + self.w.errand * float(self.to_station)
        total = recipe.actions
        for colour in range(i64(COLOURS)):
            total += self.trip_costs[colour] if has(recipe.wanted, colour) else 0.0
        return total

    def _best_assignment(self, first: i64, second: i64, uncured: i64) -> float:
        """Choose a use for each line from these two sets, and return the actions that it saves."""
        best = float("-inf")
        for one in range(i64(_USES)):
            for other in range(i64(_USES) if has(first, one) else 0):
                if has(second, other) and (one != other or one == _IDLE):
                    saved = self._saved(one, other, uncured & ~bit(one) & ~bit(other))
                    if saved > best:
                        best, self.assignment[0], self.assignment[1] = saved, one, other
        return best

    def _saved(self, one: i64, other: i64, unplanned: i64) -> float:
        start = max(self.head_starts[one], self.head_starts[_USES + other])
        while unplanned:
            start = max(start, self.early_starts[lowest(unplanned)])
            unplanned &= unplanned - 1
        return self.savings[one] + self.savings[_USES + other] + start

    def _unseen_cards(self, s: State, lab: Lab, uncured: i64) -> float:
        """The actions that Sequence cards drawn in the plan, and still face down, should save.

        Such a card may give a cure its line, or may be better than the card already on a line.
        """
        if lab.unseen_cards == 0:
            return 0.0
        unplanned = uncured & ~bit(self.assignment[0]) & ~bit(self.assignment[1])
        best = 0.0
        for index in range(i64(LINES)):
            line, use = lab.lines[index], self.assignment[index]
            if use == _IDLE:
                is_open = line.has_sequence_card or count(s.stations) >= LINES
                best = max(best, 1.0 if unplanned and is_open else 0.0)
            elif line.colour == NONE:
                best = max(best, 1.0 - self.savings[index * _USES + use] / self.w.good_card)
        return best * self.w.sequencing * float(min(lab.unseen_cards, 2) + 1) / 2

    def _assets(self, s: State, lab: Lab) -> float:
        """The value of cards on the lines, of spare samples, and of pawns near stations."""
        total = self.w.card * float(count(lab.lines[0].cards | lab.lines[1].cards))
        for dish in range(i64(Dish.GROWTH)):
            cubes: i64 = lab.dishes[dish]
            for colour in range(s.set_up.colours if cubes else 0):
                total += self.w.stock * float(min(2, tally.number(cubes, colour)))
        for index in range(s.set_up.pawns):
            total += self.w.at_lab * self.w.to_station[self.routes.to_station[s.seats[index].city]]
        return total


def _is_needed(s: State, colour: i64, others: i64) -> bool:
    """Whether a colour must be cured. Minor purple can be cleared from the board instead."""
    return colour != PURPLE or others == 0 or s.set_up.major_purple


def _purple_cubes_short(lab: Lab) -> i64:
    """The purple cubes that the Superbug's cure would lack, if its one sample were doubled."""
    wanted: i64 = _SAMPLE_DOUBLED
    for line in lab.lines:
        if line.colour == PURPLE:
            wanted = tally.number(line.open_spots, PURPLE)
    wanted -= _SAMPLE_DOUBLED if lab.has_spare_purple else 0
    for dish in range(i64(DISHES)):
        wanted -= tally.number(lab.dishes[dish], PURPLE) * (1 if dish == Dish.GROWTH else 2)
    return max(0, wanted)


def _spots(s: State, line: ResearchLine, colour: i64) -> i64:
    """The spots to fill. Those that take any cube are counted with the cure's own colour."""
    if line.colour != NONE:
        wild = line.wild_spots
        return line.open_spots - wild + tally.of(colour, tally.total(wild))
    spots = line.spots(colour)
    for other in range(i64(STANDARD_COLOURS)):
        if s.diseases[other].is_eradicated:
            number = tally.number(spots, other)
            spots += tally.of(colour, number) - tally.of(other, number)
    return spots
