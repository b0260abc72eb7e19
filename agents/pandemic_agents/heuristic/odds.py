"""How likely each city is to be infected soon, from what one seat remembers of the decks."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import ACTIONS_PHASE, ALL_CITIES, Emergency, Event
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import NONE, count, has, lowest
from pandemic_env.search.board import CITIES, SPACES, State

_TURNS_AHEAD: Final = 5
_DIE_FACES: Final = 6


def _add_draws(expected: vec[float], cards: i64, draws: float) -> None:
    """Divide an expected number of draws evenly among a set of Infection cards."""
    each = draws / float(max(1, count(cards)))
    cards &= ALL_CITIES
    while cards:
        city = lowest(cards)
        cards &= cards - 1
        expected[city] = expected[city] + each


@final
class InfectionOdds:
    """For each space, the expected number of times that it is infected."""

    def __init__(self, weights: Weights) -> None:
        self.w = weights
        # In this turn's Infect step, before any pawn acts again.
        self.now = vec[float]([0.0] * SPACES)
        # In later turns, discounted by how far off they are.
        self.later = vec[float]([0.0] * SPACES)
        self.epidemic = vec[float]([0.0] * SPACES)  # by an Epidemic in the next four turns

    def update(self, s: State, viewer: i64) -> None:
        for city in range(i64(SPACES)):
            self.now[city] = self.later[city] = self.epidemic[city] = 0.0
        self._add_coming_turns(s, viewer)
        self._add_other_infections(s)
        if s.infection_cards_left:
            bottom = s.infection_layer(s.infection_cards_left - 1, viewer)
            _add_draws(self.epidemic, bottom, 1.0 - s.chance_of_no_epidemic(4 * s.cards_per_turn))
            seen = (s.face_down_infection_cards | s.infection_discard) & ~bottom
            _add_draws(
                self.later, seen, self.w.recurring * float(count(seen) * s.epidemics_left) / 2
            )

    def _add_other_infections(self, s: State) -> None:
        """Add the Hinterlands die and Patient Zero, which infect in every turn without a card."""
        turns = self.w.soon * (self.w.by_turn[0] + self.w.by_turn[1] + self.w.by_turn[2])
        for space in range(i64(CITIES), SPACES if s.set_up.hinterlands else 0):
            self.now[space] = 0.0 if s.infections_drawn else 1.0 / _DIE_FACES
            self.later[space] = self.w.die * turns / _DIE_FACES
        if s.patient_zero != NONE:
            self.now[s.patient_zero] = 0.0 if s.infections_drawn else 1.0
            self.later[s.patient_zero] = turns

    def _add_coming_turns(self, s: State, viewer: i64) -> None:
        """Add the next turns' draws: from the deck until an Epidemic, then from the discards."""
        rate = s.infection_rate
        depth: i64 = 0
        held: i64 = 0 if s.bioterrorist is None else s.bioterrorist.cards
        recycled = s.infection_discard
        order_holds = 0.0 if s.intensify_is_due else 1.0
        for turn in range(i64(_TURNS_AHEAD)):
            drawn = s.cards_per_turn * (turn + 1 if s.phase == ACTIONS_PHASE else turn)
            if drawn > s.player_cards_left:
                break
            no_epidemic = order_holds * s.chance_of_no_epidemic(drawn)
            expected = self.later if turn else self.now
            weight = self.w.soon * self.w.by_turn[turn - 1] if turn else 1.0
            cards = rate if turn else self._cards_this_turn(s)
            share = float(count(recycled)) / float(count(recycled) + 1 + turn)
            _add_draws(expected, recycled, weight * (1.0 - no_epidemic) * float(cards) * share)
            for _each in range(min(cards, s.infection_cards_left - depth)):
                _add_draws(expected, s.infection_layer(depth, viewer) & ~held, weight * no_epidemic)
                depth += 1

    def _cards_this_turn(self, s: State) -> i64:
        if has(s.events_in_force, Event.ONE_QUIET_NIGHT) and s.infections_drawn == 0:
            return 0
        steps: i64 = 2 if has(s.emergencies_in_force, Emergency.LOGISTICS_FAILURE) else 1
        return max(0, steps * s.infection_rate - s.infections_drawn)
