"""The shortest way from the lab's dishes to a full Sequence card. Cubes and spots are tallies."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import (
    Dish,
)
from pandemic_env.search import count, tally
from pandemic_env.search.board import (
    COLOURS,
)

_ANY_NUMBER: Final = 24


def _less(spots: i64, cubes: i64, times: i64) -> i64:
    """The spots that stay empty if each cube fills this many."""
    for colour in range(i64(COLOURS) if cubes and spots else 0):
        filled = min(tally.number(spots, colour), times * tally.number(cubes, colour))
        spots -= tally.of(colour, filled)
    return spots


def _cubes_for(spots: i64, times: i64) -> i64:
    cubes: i64 = 0
    for colour in range(i64(COLOURS)):
        cubes += tally.of(colour, (tally.number(spots, colour) + times - 1) // times)
    return cubes


def _one_of_each(spots: i64, at_most: i64) -> i64:
    """A cube of each colour that has some spots, but no more than this."""
    cubes: i64 = 0
    for colour in range(i64(COLOURS)):
        if 0 < tally.number(spots, colour) <= at_most:
            cubes += tally.of(colour, 1)
    return cubes


@final
class Recipe:
    def __init__(self, actions: float, wanted: i64) -> None:
        self.actions = actions
        self.wanted = wanted  # the colours of which it needs more samples


@final
class Recipes:
    """Those for one content of the dishes. `prices` are the actions that a sample takes."""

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
        """A cube fills `spun` spots from the centrifuge and `separated` from the separator.

        That is 2 by way of the growth dish. Colours that lack `at_most` cubes share one trip to
        the separator, and each colour that is still short has a trip to the centrifuge.
        """
        after_growth = _less(spots, self.dishes[Dish.GROWTH], 1)
        after_centrifuge = _less(after_growth, self.dishes[Dish.CENTRIFUGE], spun)
        after_separator = _less(after_centrifuge, self.dishes[Dish.SEPARATOR], separated)
        singles = _one_of_each(after_separator, at_most)
        batches = _cubes_for(_less(after_separator, singles, separated), spun)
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
        """Those still to take, when each sample dish serves the trip that it does most for."""
        samples = singles + batches
        for turn in range(i64(2)):
            dish = second if turn else first
            if dish == 0:
                continue
            served = singles - _less(singles, dish, 1)
            trip: i64 = 0
            for colour in range(i64(COLOURS)):
                batch = tally.of(colour, tally.number(batches, colour))
                cubes = batch - _less(batch, dish, 1) if batch else 0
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
