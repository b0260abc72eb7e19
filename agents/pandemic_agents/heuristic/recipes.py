"""The fewest lab actions that turn the cubes in the dishes into a full Sequence card.

Cubes and spots are tallies by colour (see `pandemic_env.search.tally`).
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import Dish
from pandemic_env.search import count, tally
from pandemic_env.search.board import COLOURS

_ANY_NUMBER: Final = 24


def _unfilled(spots: i64, cubes: i64, times: i64) -> i64:
    """The spots that stay empty if each of the cubes fills `times` spots of its colour."""
    for colour in range(i64(COLOURS) if cubes and spots else 0):
        filled = min(tally.number(spots, colour), times * tally.number(cubes, colour))
        spots -= tally.of(colour, filled)
    return spots


def _cubes_for(spots: i64, times: i64) -> i64:
    """The cubes that it takes to fill the spots, if each fills `times` of them."""
    cubes: i64 = 0
    for colour in range(i64(COLOURS)):
        cubes += tally.of(colour, (tally.number(spots, colour) + times - 1) // times)
    return cubes


def _one_of_each(spots: i64, at_most: i64) -> i64:
    """One cube of each colour that has from 1 to `at_most` spots."""
    cubes: i64 = 0
    for colour in range(i64(COLOURS)):
        if 0 < tally.number(spots, colour) <= at_most:
            cubes += tally.of(colour, 1)
    return cubes


@final
class Recipe:
    """One way to fill a Sequence card: its cost in actions, and the samples that it lacks."""

    def __init__(self, actions: float, wanted: i64) -> None:
        self.actions = actions
        self.wanted = wanted  # the colours of which it needs more samples


@final
class Recipes:
    """The cached recipes for one content of the dishes. `prices` are the actions per sample."""

    def __init__(self, dishes: tuple[int, ...], prices: vec[float]) -> None:
        self.dishes = vec[i64](list(dishes))
        self.prices = prices
        self.known: dict[int, Recipe] = {}

    def to_fill(self, spots: i64) -> Recipe:
        recipe = self.known.get(spots)
        if recipe is None:
            recipe = self.known[spots] = self._shortest(spots)
        return recipe

    def _shortest(self, spots: i64) -> Recipe:
        best = self._recipe(spots, 1, 1, 0)
        for spun in range(i64(1), 3):
            for separated in range(i64(1), 3):
                for at_most in (0, separated, _ANY_NUMBER):
                    if at_most == 0 and separated == 2 and self.dishes[Dish.SEPARATOR] == 0:
                        continue
                    recipe = self._recipe(spots, spun, separated, at_most)
                    best = recipe if recipe.actions < best.actions else best
        return best

    def _recipe(self, spots: i64, spun: i64, separated: i64, at_most: i64) -> Recipe:
        """The recipe for one choice of routes through the dishes.

        A cube from the centrifuge fills `spun` spots, and one from the separator fills `separated`.
        Each is 2 if the cube goes through the growth dish, and otherwise 1. The colours that lack
        no more than `at_most` cubes share one trip to the separator, and each colour that is still
        short gets a trip to the centrifuge.
        """
        after_growth = _unfilled(spots, self.dishes[Dish.GROWTH], 1)
        after_centrifuge = _unfilled(after_growth, self.dishes[Dish.CENTRIFUGE], spun)
        after_separator = _unfilled(after_centrifuge, self.dishes[Dish.SEPARATOR], separated)
        singles = _one_of_each(after_separator, at_most)
        batches = _cubes_for(_unfilled(after_separator, singles, separated), spun)
        spins = batches != 0 or after_centrifuge != after_growth
        separates = singles != 0 or after_separator != after_centrifuge
        grows = after_growth != spots or (spins and spun == 2) or (separates and separated == 2)
        trips = count(tally.kinds(batches)) + (1 if singles else 0)
        trips += (1 if spins else 0) + (1 if separates else 0) + (1 if grows else 0)
        one_way = self._samples(singles, batches, self.dishes[0], self.dishes[1])
        other_way = self._samples(singles, batches, self.dishes[1], self.dishes[0])
        samples = one_way if self._price(one_way) <= self._price(other_way) else other_way
        return Recipe(float(trips) + self._price(samples), tally.kinds(samples))

    def _samples(self, singles: i64, batches: i64, first: i64, second: i64) -> i64:
        """The samples still to take, if each sample dish goes to the trip where it saves most."""
        samples = singles + batches
        for turn in range(i64(2)):
            dish = second if turn else first
            if dish == 0:
                continue
            served = singles - _unfilled(singles, dish, 1)
            trip: i64 = 0
            for colour in range(i64(COLOURS)):
                batch = tally.of(colour, tally.number(batches, colour))
                cubes = batch - _unfilled(batch, dish, 1) if batch else 0
                if cubes and self._price(cubes) > self._price(served):
                    served, trip = cubes, batch
            samples -= served
            batches -= trip
            singles = 0 if served and not trip else singles
        return samples

    def _price(self, samples: i64) -> float:
        total = 0.0
        for colour in range(i64(COLOURS)):
            total += self.prices[colour] * float(tally.number(samples, colour))
        return total
