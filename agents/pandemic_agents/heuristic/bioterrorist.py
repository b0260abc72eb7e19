"""The Bio-Terrorist's side: he builds outbreaks far from the pawns, and keeps them guessing."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from pandemic_agents.heuristic.odds import Odds
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.search import VICTORY, Side
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.board.data import actions
from pandemic_env.board.data.amounts import BIOTERRORIST_ACTIONS
from pandemic_env.board.data.world import NOWHERE, PURPLE, SPACES
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.machine import MACHINE
from pandemic_env.board.rules.on_the_brink.bioterrorist import terrorist_of
from pandemic_env.board.rules.on_the_brink.trail import MOVES_PER_TURN, acted_in
from pandemic_env.board.rules.pieces import Disease, Terrorist
from pandemic_env.board.rules.scoring import side_won
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.variant import Variant
from pandemic_env.core.bits import count, has, lowest, members
from pandemic_env.core.offers import Offers
from pandemic_env.core.seats import BIOTERRORIST

_USEFUL_CARDS: Final = 3
_CAPTIVE: Final = 1000.0  # any escape is better than none
_REACH: Final = 3  # the steps that leave a pawn an action to capture with


@final
class Bioterrorist(Side):
    def __init__(self, weights: Weights, variant: Variant) -> None:
        super().__init__(variant)
        self.w = weights
        self.routes = Routes(variant.map)
        self.odds = Odds(weights)
        self.safety = vec[float]([0.0] * SPACES)  # how long cubes would last in each city
        self.within_reach: i64 = 0  # of the pawn that moves next

    def prepare(self, s: State, viewer: i64) -> None:
        self.routes.update(s, s.stations)
        self.odds.update(s, viewer)
        opening = s.stack[-1].kind == kinds.BIOTERRORIST_START
        hunter = s.seats[s.active if opening else (s.active + 1) % s.variant.players]
        self.within_reach = 0
        for city in members(s.variant.map.spaces):
            steps = self.routes.steps(hunter.city, city)
            self.within_reach |= (1 if steps <= _REACH else 0) << city
            for seat in s.seats:
                steps = min(steps, self.routes.steps(seat.city, city) + 1)
            self.safety[city] = 1.0 - self.w.exposure * self.w.to_meeting[steps]

    def worth_trying(self, s: State, offers: Offers, first: bool, nearer: i64) -> vec[i64]:
        chartering = s.stack[-1].kind == kinds.BIOTERRORIST_CHARTER and not first
        targets = s.diseases[PURPLE].one | terrorist_of(s).cards | s.stations
        kept = vec[i64]()
        for offer in offers.ids():
            action: i64 = offer
            if chartering and not has(targets, action - actions.SPACE):
                continue
            if first or action != actions.PASS:
                kept = append(kept, action)
        return kept

    def may_act(self, s: State) -> bool:
        terrorist = terrorist_of(s)
        moves = terrorist.actions + terrorist.drives
        return moves < MOVES_PER_TURN and s.stack[-1].kind == kinds.BIOTERRORIST_ACTION

    def play(self, s: State, action: i64) -> None:
        """A view has no deck, so a line draws a card that it can't look at."""
        if action == actions.DRAW:
            terrorist_of(s).actions += 1
            terrorist_of(s).hand_size += 1
            acted_in(s, terrorist_of(s), s.variant.map.spaces)
        else:
            MACHINE.answer(s, action, True)

    def value(self, s: State) -> float:
        if s.ending:
            return VICTORY if side_won(s, BIOTERRORIST) else -VICTORY
        terrorist, purple = terrorist_of(s), s.diseases[PURPLE]
        self.routes.update(s, s.stations)
        total = self.w.panic * float(s.outbreaks) + self.w.sabotage * self.routes.remoteness
        total += self.w.shortage * self.w.by_supply[purple.supply] + self._cubes(purple)
        total += self._hand(terrorist, purple)
        if terrorist.city == NOWHERE:
            self.promise = 0.0
            return total - _CAPTIVE
        danger = self._danger(terrorist, purple)
        self.promise = self._promise(terrorist, danger)
        return total + self._foothold(terrorist, purple) - danger

    def _promise(self, terrorist: Terrorist, danger: float) -> float:
        """With a move left he can still slip away."""
        moves_left = MOVES_PER_TURN - terrorist.actions - terrorist.drives
        actions_left = min(moves_left, BIOTERRORIST_ACTIONS - terrorist.actions)
        return danger + self.w.infection[1] * float(actions_left) + self.w.drive * float(moves_left)

    def _worth(self, city: i64, cubes: i64) -> float:
        """A purple cube breeds when its city's card is drawn, and spreads by the city's links."""
        growth = 1.0 + self.w.breeding * (self.odds.now[city] + self.odds.later[city])
        spread = 1.0 + self.w.link * float(count(self.variant.map.links[city]) * cubes) / 3
        return self.w.infection[cubes] * growth * spread * self.safety[city]

    def _cubes(self, purple: Disease) -> float:
        total = 0.0
        rest = purple.one
        while rest:
            total += self._worth(lowest(rest), purple.cubes(lowest(rest)))
            rest &= rest - 1
        return total

    def _hand(self, terrorist: Terrorist, purple: Disease) -> float:
        cards = min(terrorist.hand_size, _USEFUL_CARDS) + count(terrorist.cards & purple.two)
        return self.w.infection_card * float(cards)

    def _foothold(self, terrorist: Terrorist, purple: Disease) -> float:
        """What his next cube would be worth where he stands."""
        city = terrorist.city
        cubes = min(purple.cubes(city) + (1 if has(terrorist.cards, city) else 0), 2)
        return self.w.foothold * (self._worth(city, cubes + 1) - self._worth(city, cubes))

    def _danger(self, terrorist: Terrorist, purple: Disease) -> float:
        """The next pawn may search one of the cities where the players think he could be."""
        danger = self.w.drive if terrorist.spotted else 0.0
        if has(self.within_reach, terrorist.city):
            loss = self.w.captivity + self._hand(terrorist, purple)
            danger += loss / float(max(1, count(terrorist.suspects & self.within_reach)))
        return danger
