"""When each city's Infection card will be drawn, from what one seat remembers of the decks."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import (
    ACTIONS_PHASE,
    ALL_CITIES,
    Emergency,
    Event,
)
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import NONE, count, has, lowest
from pandemic_env.search.board import (
    CITIES,
    SPACES,
    State,
)

_TURNS_AHEAD: Final = 5
_DIE_FACES: Final = 6


def _add(table: vec[float], cards: i64, draws: float) -> None:
    """Share some expected draws between the cards that they may turn up."""
    each = draws / float(max(1, count(cards)))
    cards &= ALL_CITIES
    while cards:
        city = lowest(cards)
        cards &= cards - 1
        table[city] = table[city] + each


@final
class Odds:
    def __init__(self, weights: Weights) -> None:
        self.w = weights
        self.now = vec[float]([0.0] * SPACES)  # before any pawn acts again
        self.later = vec[float]([0.0] * SPACES)  # after that, and counting for less with time
        self.struck = vec[float]([0.0] * SPACES)  # by the next Epidemic, if that comes soon

    def update(self, s: State, viewer: i64) -> None:
        for city in range(i64(SPACES)):
            self.now[city] = self.later[city] = self.struck[city] = 0.0
        self._coming_turns(s, viewer)
        self._without_cards(s)
        if s.infection_cards_left:
            bottom = s.infection_layer(s.infection_cards_left - 1, viewer)
            _add(self.struck, bottom, 1.0 - s.chance_of_no_epidemic(4 * s.cards_per_turn))
            seen = (s.face_down_infection_cards | s.infection_discard) & ~bottom
            _add(self.later, seen, self.w.recurring * float(count(seen) * s.epidemics_left) / 2)

    def _without_cards(self, s: State) -> None:
        """The Hinterlands die and Patient Zero infect in every turn."""
        turns = self.w.soon * (self.w.by_turn[0] + self.w.by_turn[1] + self.w.by_turn[2])
        for space in range(i64(CITIES), SPACES if s.set_up.hinterlands else 0):
            self.now[space] = 0.0 if s.infections_drawn else 1.0 / _DIE_FACES
            self.later[space] = self.w.die * turns / _DIE_FACES
        if s.patient_zero != NONE:
            self.now[s.patient_zero] = 0.0 if s.infections_drawn else 1.0
            self.later[s.patient_zero] = turns

    def _coming_turns(self, s: State, viewer: i64) -> None:
        """Cards come off the deck until an Epidemic, and from the discards after it."""
        rate = s.infection_rate
        depth: i64 = 0
        held: i64 = 0 if s.bioterrorist is None else s.bioterrorist.cards
        recycled = s.infection_discard
        untouched = 0.0 if s.intensify_is_due else 1.0
        for turn in range(i64(_TURNS_AHEAD)):
            drawn = s.cards_per_turn * (turn + 1 if s.phase == ACTIONS_PHASE else turn)
            if drawn > s.player_cards_left:
                break
            calm = untouched * s.chance_of_no_epidemic(drawn)
            table = self.later if turn else self.now
            weight = self.w.soon * self.w.by_turn[turn - 1] if turn else 1.0
            cards = rate if turn else self._cards_this_turn(s)
            share = float(count(recycled)) / float(count(recycled) + 1 + turn)
            _add(table, recycled, weight * (1.0 - calm) * float(cards) * share)
            for _each in range(min(cards, s.infection_cards_left - depth)):
                _add(table, s.infection_layer(depth, viewer) & ~held, weight * calm)
                depth += 1

    def _cards_this_turn(self, s: State) -> i64:
        if has(s.events_in_force, Event.ONE_QUIET_NIGHT) and s.infections_drawn == 0:
            return 0
        steps: i64 = 2 if has(s.emergencies_in_force, Emergency.LOGISTICS_FAILURE) else 1
        return max(0, steps * s.infection_rate - s.infections_drawn)
