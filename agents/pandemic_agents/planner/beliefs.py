"""What the planner believes about hidden hands, beyond what the rules allow.

A sampled world deals hidden hands at random. Real hands are not random: their players have kept
the colours that they collect, and may stand in the city of a card that they offer. So each world is
chosen among several random ones, by sampling importance resampling. A world's weight is log-linear
in the features of its hidden hands.
"""

import json
import math
from importlib.resources import files
from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.planner.convention import unknown_cards
from pandemic_env import View
from pandemic_env.search import count, has
from pandemic_env.search.board import (
    CITIES,
    STANDARD_COLOURS,
    Seat,
    State,
    World,
    cities_of,
    colour_of,
)

HAND_WEIGHTS: Final[list[float]] = json.loads(
    files("pandemic_agents.planner").joinpath("beliefs.json").read_bytes()
)
DEALS: Final = 16  # the random worlds among which one is chosen
HAND_FEATURES: Final = 20
_TURNS_TO_FILL_A_HAND: Final = 4
_GOLDEN_RATIO: Final = (1 + math.sqrt(5)) / 2


def hand_features(known: State, world: State) -> list[float]:
    """The features of a world's hands, summed over the seats that the viewer can't see."""
    total = [0.0] * HAND_FEATURES
    for seat in known.seats:
        if unknown_cards(seat):
            features = _features_of(known, world.seats[seat.index])
            for index in range(i64(HAND_FEATURES)):
                total[index] += features[index]
    return total


def _features_of(known: State, seat: Seat) -> list[float]:
    """A hand says more about its player's choices the more turns that player has had."""
    turns = known.turns // known.set_up.players
    age = float(min(turns, _TURNS_TO_FILL_A_HAND)) / _TURNS_TO_FILL_A_HAND
    own = known.seats[known.viewer].cards if known.viewer < known.set_up.players else 0
    cured, discarded, contested, contested_discards, singles, squares = 0, 0, 0, 0, 0, 0
    fewest_missing: i64 = CITIES
    for colour in range(i64(STANDARD_COLOURS)):
        cities = cities_of(colour)
        held, discards = count(seat.cards & cities), count(known.discarded_cards & cities)
        if known.diseases[colour].is_cured:
            cured += held
            continue
        discarded += held * discards
        contested += held * count(own & cities)
        contested_discards += held * discards * count(own & cities)
        singles += int(held == 1)
        squares += held * held
        fewest_missing = min(fewest_missing, seat.cards_to_cure(colour) - held)
    out = [float(cured), discarded / 4, contested / 4, contested_discards / 16, float(singles)]
    out += [squares / 8, float(count(seat.events))]
    for most in range(i64(3), -2, -1):
        out.append(1.0 if fewest_missing <= most else 0.0)
    out.append(float(cured) * float(seat.hand_size >= seat.hand_limit))
    out.append(float(count(seat.cards & known.set_up.linked_to(1 << seat.city))))
    return [age * feature for feature in out] + _features_of_place(known, seat, turns > 0)


def _features_of_place(known: State, seat: Seat, has_moved: bool) -> list[float]:
    """Whether the seat holds the card of its city, and how many others of that colour."""
    if not has_moved or seat.city >= CITIES:
        return [0.0] * 6
    disease = known.diseases[colour_of(seat.city)]
    holds = float(has(seat.cards, seat.city))
    if disease.is_cured:
        return [holds, 0.0, 0.0, 0.0, 0.0, 0.0]
    others = float(count(seat.cards & cities_of(disease.colour))) - holds
    at_station, by_cubes = has(known.stations, seat.city), has(disease.infected, seat.city)
    return [0.0, holds, holds * at_station, holds * by_cubes, holds * others / 2, others / 2]


@final
class Beliefs:
    """Chooses likely worlds. It holds reusable buffers only."""

    def __init__(self, view: View, weights: list[float]) -> None:
        self.world = World(view)
        self.weights = weights

    def deal_features(self, view: View, seed: int) -> list[list[float]]:
        """The hands' features in each of the worlds among which `likely_seed` chooses."""
        known = State.of(view)
        features: list[list[float]] = []
        for deal in range(DEALS):
            self.world.deal(view, seed * DEALS + deal)
            features.append(hand_features(known, self.world.state))
        return features

    def likely_seed(self, view: View, seed: int) -> int:
        """The seed of a world that is drawn by its weight. It depends on the arguments alone."""
        odds: list[float] = []
        for features in self.deal_features(view, seed):
            log_odds = 0.0
            for index in range(i64(HAND_FEATURES)):
                log_odds += self.weights[index] * features[index]
            odds.append(math.exp(log_odds))
        # Multiples of the golden ratio spread evenly over the unit interval.
        lot = (seed % 2**20) * _GOLDEN_RATIO % 1.0 * sum(odds)
        for deal in range(DEALS - 1):
            lot -= odds[deal]
            if lot < 0:
                return seed * DEALS + deal
        return seed * DEALS + DEALS - 1
