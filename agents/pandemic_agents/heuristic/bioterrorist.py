"""The Bio-Terrorist's evaluator. He builds up outbreaks far from the pawns, and stays hidden."""

from typing import Final, cast, final

from librt.vecs import append, vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import Action, Prompt
from pandemic_agents.heuristic.odds import InfectionOdds
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.search import WIN_VALUE, Evaluator
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import NONE, count, has, lowest, members
from pandemic_env.search.board import PURPLE, SPACES, Bioterrorist, Disease, SetUp, State

_USEFUL_CARDS: Final = 3
_CAPTURED_COST: Final = 1000.0  # the cost of being captured, so high that any escape is better
_REACH: Final = 3  # the most steps after which a pawn still has an action to capture him


def terrorist_of(s: State) -> Bioterrorist:
    return cast(Bioterrorist, s.bioterrorist)


@final
class BioterroristEvaluator(Evaluator):
    """Values his cubes, outbreaks, sabotage and cards, and subtracts his risk of capture."""

    def __init__(self, weights: Weights, set_up: SetUp) -> None:
        super().__init__(set_up)
        self.w = weights
        self.routes = Routes(set_up)
        self.odds = InfectionOdds(weights)
        # For each city, higher the farther it is from the pawns.
        self.safety = vec[float]([0.0] * SPACES)
        self.within_reach: i64 = 0  # the cities in which the next pawn to move could capture him

    def prepare(self, s: State, viewer: i64) -> None:
        self.routes.update(s, s.stations)
        self.odds.update(s, viewer)
        opening = s.prompt == Prompt.BIOTERRORIST_START
        hunter = s.seats[s.active if opening else (s.active + 1) % s.set_up.players]
        self.within_reach = 0
        for city in members(s.set_up.spaces):
            steps = self.routes.steps(hunter.city, city)
            self.within_reach |= (1 if steps <= _REACH else 0) << city
            for seat in s.seats:
                steps = min(steps, self.routes.steps(seat.city, city) + 1)
            self.safety[city] = 1.0 - self.w.exposure * self.w.to_meeting[steps]

    def candidate_actions(self, s: State, at_root: bool, detours: i64) -> vec[i64]:
        chartering = s.prompt == Prompt.BIOTERRORIST_CHARTER and not at_root
        targets = s.diseases[PURPLE].infected | terrorist_of(s).cards | s.stations
        kept = vec[i64]()
        for legal in s.legal_actions():
            action: i64 = legal
            if chartering and not has(targets, action - Action.SPACE):
                continue
            if at_root or action != Action.PASS:
                kept = append(kept, action)
        return kept

    def can_move(self, s: State) -> bool:
        return terrorist_of(s).moves_left > 0 and s.prompt == Prompt.BIOTERRORIST_ACTION

    def value(self, s: State) -> float:
        if s.is_over:
            return WIN_VALUE if s.has_won(terrorist_of(s).index) else -WIN_VALUE
        terrorist, purple = terrorist_of(s), s.diseases[PURPLE]
        self.routes.update(s, s.stations)
        total = self.w.panic * float(s.outbreaks) + self.w.sabotage * self.routes.remoteness
        total += self.w.shortage * self.w.by_supply[purple.supply] + self._cubes_value(purple)
        total += self._hand_value(terrorist, purple)
        if terrorist.city == NONE:
            self.potential = 0.0
            return total - _CAPTURED_COST
        danger = self._danger(terrorist, purple)
        self.potential = self._potential(terrorist, danger)
        return total + self._next_cube_value(terrorist, purple) - danger

    def _potential(self, terrorist: Bioterrorist, danger: float) -> float:
        """What his remaining moves could gain. That includes escaping from the present danger."""
        moves_left, actions_left = terrorist.moves_left, terrorist.actions_left
        return danger + self.w.infection[1] * float(actions_left) + self.w.drive * float(moves_left)

    def _city_value(self, city: i64, cubes: i64) -> float:
        """The value of purple cubes in a city, which grows with its infection odds and links."""
        growth = 1.0 + self.w.breeding * (self.odds.now[city] + self.odds.later[city])
        spread = 1.0 + self.w.link * float(count(self.set_up.links(city)) * cubes) / 3
        return self.w.infection[cubes] * growth * spread * self.safety[city]

    def _cubes_value(self, purple: Disease) -> float:
        total = 0.0
        rest = purple.infected
        while rest:
            total += self._city_value(lowest(rest), purple.cubes(lowest(rest)))
            rest &= rest - 1
        return total

    def _hand_value(self, terrorist: Bioterrorist, purple: Disease) -> float:
        cards = min(terrorist.hand_size, _USEFUL_CARDS) + count(
            terrorist.cards & purple.two_or_more
        )
        return self.w.infection_card * float(cards)

    def _next_cube_value(self, terrorist: Bioterrorist, purple: Disease) -> float:
        """The value of the next cube that he could place in his current city."""
        city = terrorist.city
        cubes = min(purple.cubes(city) + (1 if has(terrorist.cards, city) else 0), 2)
        return self.w.foothold * (self._city_value(city, cubes + 1) - self._city_value(city, cubes))

    def _danger(self, terrorist: Bioterrorist, purple: Disease) -> float:
        """The expected cost of capture, if the next pawn searches a city where he could be."""
        danger = self.w.drive if terrorist.is_spotted else 0.0
        if has(self.within_reach, terrorist.city):
            loss = self.w.captivity + self._hand_value(terrorist, purple)
            danger += loss / float(max(1, count(terrorist.suspects & self.within_reach)))
        return danger
