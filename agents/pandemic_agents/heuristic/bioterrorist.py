"""The Bio-Terrorist's side: he builds outbreaks far from the pawns, and keeps them guessing."""

from typing import Final, cast, final

from librt.vecs import append, vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import (
    Action,
    Prompt,
)
from pandemic_agents.heuristic.odds import Odds
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.search import VICTORY, Side
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import NONE, count, has, lowest, members
from pandemic_env.search.board import (
    PURPLE,
    SPACES,
    Disease,
    SetUp,
    State,
)
from pandemic_env.search.board import Bioterrorist as BioterroristState

_USEFUL_CARDS: Final = 3
_CAPTIVE: Final = 1000.0  # any escape is better than none
_REACH: Final = 3  # the steps that leave a pawn an action to capture with


def terrorist_of(s: State) -> BioterroristState:
    return cast(BioterroristState, s.bioterrorist)


@final
class Bioterrorist(Side):
    def __init__(self, weights: Weights, set_up: SetUp) -> None:
        super().__init__(set_up)
        self.w = weights
        self.routes = Routes(set_up)
        self.odds = Odds(weights)
        self.safety = vec[float]([0.0] * SPACES)  # how long cubes would last in each city
        self.within_reach: i64 = 0  # of the pawn that moves next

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

    def worth_trying(self, s: State, first: bool, nearer: i64) -> vec[i64]:
        chartering = s.prompt == Prompt.BIOTERRORIST_CHARTER and not first
        targets = s.diseases[PURPLE].infected | terrorist_of(s).cards | s.stations
        kept = vec[i64]()
        for offer in s.legal_actions():
            action: i64 = offer
            if chartering and not has(targets, action - Action.SPACE):
                continue
            if first or action != Action.PASS:
                kept = append(kept, action)
        return kept

    def may_act(self, s: State) -> bool:
        return terrorist_of(s).moves_left > 0 and s.prompt == Prompt.BIOTERRORIST_ACTION

    def value(self, s: State) -> float:
        if s.is_over:
            return VICTORY if s.has_won(terrorist_of(s).index) else -VICTORY
        terrorist, purple = terrorist_of(s), s.diseases[PURPLE]
        self.routes.update(s, s.stations)
        total = self.w.panic * float(s.outbreaks) + self.w.sabotage * self.routes.remoteness
        total += self.w.shortage * self.w.by_supply[purple.supply] + self._cubes(purple)
        total += self._hand(terrorist, purple)
        if terrorist.city == NONE:
            self.promise = 0.0
            return total - _CAPTIVE
        danger = self._danger(terrorist, purple)
        self.promise = self._promise(terrorist, danger)
        return total + self._foothold(terrorist, purple) - danger

    def _promise(self, terrorist: BioterroristState, danger: float) -> float:
        """With a move left he can still slip away."""
        moves_left, actions_left = terrorist.moves_left, terrorist.actions_left
        return danger + self.w.infection[1] * float(actions_left) + self.w.drive * float(moves_left)

    def _worth(self, city: i64, cubes: i64) -> float:
        """A purple cube breeds when its city's card is drawn, and spreads by the city's links."""
        growth = 1.0 + self.w.breeding * (self.odds.now[city] + self.odds.later[city])
        spread = 1.0 + self.w.link * float(count(self.set_up.links(city)) * cubes) / 3
        return self.w.infection[cubes] * growth * spread * self.safety[city]

    def _cubes(self, purple: Disease) -> float:
        total = 0.0
        rest = purple.infected
        while rest:
            total += self._worth(lowest(rest), purple.cubes(lowest(rest)))
            rest &= rest - 1
        return total

    def _hand(self, terrorist: BioterroristState, purple: Disease) -> float:
        cards = min(terrorist.hand_size, _USEFUL_CARDS) + count(
            terrorist.cards & purple.two_or_more
        )
        return self.w.infection_card * float(cards)

    def _foothold(self, terrorist: BioterroristState, purple: Disease) -> float:
        """What his next cube would be worth where he stands."""
        city = terrorist.city
        cubes = min(purple.cubes(city) + (1 if has(terrorist.cards, city) else 0), 2)
        return self.w.foothold * (self._worth(city, cubes + 1) - self._worth(city, cubes))

    def _danger(self, terrorist: BioterroristState, purple: Disease) -> float:
        """The next pawn may search one of the cities where the players think he could be."""
        danger = self.w.drive if terrorist.is_spotted else 0.0
        if has(self.within_reach, terrorist.city):
            loss = self.w.captivity + self._hand(terrorist, purple)
            danger += loss / float(max(1, count(terrorist.suspects & self.within_reach)))
        return danger
