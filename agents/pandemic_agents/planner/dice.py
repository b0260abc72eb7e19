"""The dice game's plans. A roll may follow any answer, so each plan is a single one."""

from typing import Final, cast, final

from mypy_extensions import i64

from pandemic_agents.dice_heuristic.policy import DiceHeuristic
from pandemic_agents.planner.dice_features import DiceFeatures
from pandemic_agents.planner.simulator import Candidate, Simulator
from pandemic_env.core.frames import NONE
from pandemic_env.core.offers import Offers
from pandemic_env.core.state import BaseState
from pandemic_env.dice.data import actions
from pandemic_env.dice.rules import kinds
from pandemic_env.dice.rules.machine import work
from pandemic_env.dice.rules.state import INFECT, State
from pandemic_env.dice.rules.variant import Variant
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.engine.view import View

_RUNNERS_UP: Final = 3
_DOUBT: Final = 1.0  # the deficit of an answer that the heuristic doesn't choose


@final
class DiceSimulator(Simulator):
    def __init__(self, rules: Rulebook, variant: Variant, wide: i64, narrow: i64) -> None:
        super().__init__(rules, variant)
        self.wide = DiceHeuristic(width=wide)
        self.narrow = DiceHeuristic(width=narrow)
        self.features = DiceFeatures(variant)

    def candidates(self, view: View, most: i64) -> list[Candidate]:
        """The heuristic's answer, its runners-up, and the other side of pressing one's luck."""
        s, offers = cast(State, view.known), cast(Offers, view.offers)
        search = self.wide.search_for(s.variant)
        search.worths.clear()
        favourite = self._decide(self.wide, s, offers)
        ranked = sorted([(-worth, action) for action, worth in search.worths.items()])
        others = [entry[1] for entry in ranked[:_RUNNERS_UP]]
        if s.stack[-1].kind == kinds.ACTION:
            others += [actions.PASS, search.poorest_reroll(s)]
        found = [Candidate([favourite], 0.0)]
        for action in dict.fromkeys(others):
            same = action == favourite or (action == actions.PASS and favourite == actions.WAIT)
            if offers.allows(action) and not same:
                found.append(Candidate([action], _DOUBT))
        return found[:most]

    def quick_plan(self, world: BaseState) -> list[int]:
        """Nothing is face down, and the heuristic never rolls, so the world serves as a view."""
        return [self._decide(self.narrow, cast(State, world), self.offers)]

    def _decide(self, heuristic: DiceHeuristic, s: State, offers: Offers) -> i64:
        search = heuristic.search_for(s.variant)
        before = search.nodes
        action = heuristic.answer(s, offers)
        self.nodes += search.nodes - before
        return action

    def moment(self, state: BaseState) -> i64:
        return 0

    def last_turn(self, state: BaseState, horizon: i64) -> i64:
        """By default the turn under way: later dice add more noise than knowledge."""
        over: i64 = 1 if cast(State, state).phase == INFECT else 0
        return max(1, state.turns + (over if horizon == NONE else horizon))

    def run(self, world: BaseState, last_turn: i64) -> bool:
        s = cast(State, world)
        while not s.ending:
            if s.turns >= last_turn and s.stack[-1].kind == kinds.BEFORE_INFECTION:
                return False
            if work(s):
                return not s.ending
        return False

    def describe(self, world: BaseState, viewer: i64, out: list[float]) -> None:
        self.features.describe(cast(State, world), out)
