"""When each city's Infection card will be drawn, from what one seat remembers of the decks."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.weights import Weights
from pandemic_env.board.data import emergencies, events
from pandemic_env.board.data.world import ALL_CITIES, CITIES, NOWHERE, SPACES
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.infection_deck import may_be_in_deck, memory_of_viewer
from pandemic_env.board.rules.questions import cards_per_turn, infection_rate
from pandemic_env.board.rules.state import ACTIONS, State
from pandemic_env.core.bits import count, lowest

_TURNS_AHEAD: Final = 5
_DIE_FACES: Final = 6


def calm_chance(s: State, cards: i64) -> float:
    """The chance of no Epidemic among the next Player cards. A pile holds one at most."""
    calm = 1.0
    top = s.player_cards_left
    epidemics = s.epidemics_left
    pile: i64 = len(s.pile_floors) - 1
    while cards > 0 and pile >= 0:
        floor: i64 = s.pile_floors[pile]
        under: i64 = s.epidemics_under[pile]
        if epidemics > under and top > floor:
            calm *= max(0.0, 1.0 - float(cards) / float(top - floor))
        cards -= top - floor
        top, epidemics, pile = floor, under, pile - 1
    return calm


def _add(table: vec[float], cards: i64, draws: float) -> None:
    """Share some expected draws between the cards that they may turn up."""
    each = draws / float(max(1, count(cards)))
    cards &= ALL_CITIES
    while cards:
        city = lowest(cards)
        cards &= cards - 1
        table[city] = table[city] + each


def _intensify_is_due(s: State) -> bool:
    return any(frame.kind == kinds.EPIDEMIC for frame in s.stack) or len(s.unresolved) > 0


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
        places = memory_of_viewer(s, viewer).places
        self._coming_turns(s, places)
        self._without_cards(s)
        if s.infection_top > s.infection_bottom:
            bottom = places[s.infection_bottom] & s.infection_unseen
            _add(self.struck, bottom, 1.0 - calm_chance(s, 4 * cards_per_turn(s)))
            seen = (s.infection_unseen | s.infection_discard) & ~bottom
            _add(self.later, seen, self.w.recurring * float(count(seen) * s.epidemics_left) / 2)

    def _without_cards(self, s: State) -> None:
        """The Hinterlands die and Patient Zero infect in every turn."""
        turns = self.w.soon * (self.w.by_turn[0] + self.w.by_turn[1] + self.w.by_turn[2])
        for space in range(i64(CITIES), SPACES if s.variant.hinterlands else 0):
            self.now[space] = 0.0 if s.infections else 1.0 / _DIE_FACES
            self.later[space] = self.w.die * turns / _DIE_FACES
        if s.emergency_deck is not None and s.emergency_deck.patient_zero != NOWHERE:
            self.now[s.emergency_deck.patient_zero] = 0.0 if s.infections else 1.0
            self.later[s.emergency_deck.patient_zero] = turns

    def _coming_turns(self, s: State, places: vec[i64]) -> None:
        """Cards come off the deck until an Epidemic, and from the discards after it."""
        rate = infection_rate(s)
        place = s.infection_top - 1
        recycled = s.infection_discard
        untouched = 0.0 if _intensify_is_due(s) else 1.0
        for turn in range(i64(_TURNS_AHEAD)):
            drawn = cards_per_turn(s) * (turn + 1 if s.phase == ACTIONS else turn)
            if drawn > s.player_cards_left:
                break
            calm = untouched * calm_chance(s, drawn)
            table = self.later if turn else self.now
            weight = self.w.soon * self.w.by_turn[turn - 1] if turn else 1.0
            cards = rate if turn else self._cards_this_turn(s)
            share = float(count(recycled)) / float(count(recycled) + 1 + turn)
            _add(table, recycled, weight * (1.0 - calm) * float(cards) * share)
            for _each in range(min(cards, place + 1 - s.infection_bottom)):
                _add(table, places[place] & may_be_in_deck(s), weight * calm)
                place -= 1

    def _cards_this_turn(self, s: State) -> i64:
        if s.is_in_force(events.ONE_QUIET_NIGHT) and s.infections == 0:
            return 0
        steps: i64 = 2 if s.suffers(emergencies.LOGISTICS_FAILURE) else 1
        return max(0, steps * infection_rate(s) - s.infections)
