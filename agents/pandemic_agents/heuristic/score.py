"""The worth of a position to the players, when no more actions are taken this turn."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.heuristic.research import Research
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.threats import Threats
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.board.data import events
from pandemic_env.board.data.world import ALL_CITIES, colour_of
from pandemic_env.board.rules.drawing import CARDS_PER_TURN
from pandemic_env.board.rules.kinds import EVENT_KIND
from pandemic_env.board.rules.pieces import ERADICATED, Seat
from pandemic_env.board.rules.questions import hand_limit
from pandemic_env.board.rules.state import WON, State
from pandemic_env.board.rules.variant import Variant
from pandemic_env.core.bits import count, has, lowest

VICTORY: Final = 1e6
_FULL_DECK: Final = 50.0


@final
class Score:
    """`prepare` it for the position that a search starts from. It then values what follows."""

    def __init__(self, weights: Weights, variant: Variant) -> None:
        self.w = weights
        self.routes = Routes()
        self.threats = Threats(weights, self.routes, variant.colours)
        self.research = Research(weights, self.routes, variant.players, variant.colours)
        self.start = State(variant)
        self.time_left = 1.0
        self.promise = 0.0  # what the last position valued may yet gain this turn

    def prepare(self, s: State, viewer: i64) -> None:
        self.start = s
        self.time_left = float(s.player_cards_left) / _FULL_DECK
        self.routes.update(s.stations)
        self.threats.prepare(s, viewer, self.time_left)
        self.research.prepare(s)

    def value(self, s: State) -> float:
        if s.ending:
            return VICTORY if s.ending == WON else -VICTORY
        self.routes.update(s.stations)
        total = self.threats.value(s) + self.research.value(s) + self._events_played(s)
        total -= self.w.network * self.routes.remoteness * self.time_left
        for index in range(s.variant.players):
            total += self._hand(s, s.seats[index])
        self.promise = self.w.promise * max(self.threats.promise, self.research.promise)
        self.promise += self.w.action * float(s.actions_left)
        return total

    def _hand(self, s: State, seat: Seat) -> float:
        crowding = max(0, seat.hand_size + CARDS_PER_TURN - hand_limit(s, seat))
        total = self.w.card * float(seat.hand_size) - self.w.crowding * float(crowding)
        held = seat.events | seat.stored
        if held:
            worth = self.w.event * float(count(held))
            if has(held, events.AIRLIFT):
                worth += self.w.airlift - self.w.event
            total += worth * min(1.0, 4 * self.time_left)
        return total

    def _events_played(self, s: State) -> float:
        """The good of Events that act on the Infection deck, and leave the board as it is."""
        total = 0.0
        if has(s.in_force & ~self.start.in_force, events.ONE_QUIET_NIGHT):
            total += self.w.respite * self.threats.next_infections(s)
        if s.stack[-1].kind == EVENT_KIND + events.FORECAST:
            total += 0.8 * self.w.respite * self.threats.next_infections(s)
        removed = self.start.infection_discard & ~s.infection_discard & ALL_CITIES
        if removed:
            total += self._removal(s, lowest(removed))
        return total

    def _removal(self, s: State, city: i64) -> float:
        if s.diseases[colour_of(city)].status == ERADICATED:
            return 0.0
        draws = self.threats.odds.now[city] + self.threats.odds.later[city]
        return self.w.removal * draws * (self.threats.harm(s, city) + self.w.harm[1])
