"""The board game's plans: whole turns, from the heuristic's search."""

from typing import Final, cast, final

from mypy_extensions import i64

from pandemic_agents.heuristic.policy import Searches, passes_at_once
from pandemic_agents.heuristic.search import VICTORY, Search, settle
from pandemic_agents.heuristic.weights import DEFAULTS, Weights, emphasised
from pandemic_agents.planner.board_features import BoardFeatures
from pandemic_agents.planner.simulator import Candidate, Simulator, step
from pandemic_env.board.data import actions
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.machine import MACHINE, work
from pandemic_env.board.rules.questions import partner_follows
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.variant import Variant
from pandemic_env.board.views.projection import project
from pandemic_env.core.bits import count
from pandemic_env.core.frames import NONE
from pandemic_env.core.offers import Offers
from pandemic_env.core.state import BaseState
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.engine.view import View

_LEAST_HORIZON: Final = 2
_SAMENESS: Final = 0.7  # the cost of each better plan that does the same deeds by other roads
_HOPELESS: Final = 40.0
_TRIES_FOR_A_PLACE: Final = 4  # lines that differ only in another seat's moves make one plan
_TIE: Final = 1e-7
# What these turn up is news, so a plan goes no further.
_BLIND: Final = [actions.DRAW, actions.DRAW_PLAYER_CARD, actions.SEQUENCE]


def _deeds(line: list[int]) -> tuple[int, ...]:
    """A line without its free travel."""
    return tuple(
        sorted(
            [
                action
                for action in line
                if not (actions.DRIVE <= action < actions.DIRECT)
                and not (actions.SHUTTLE <= action < actions.TREAT)
            ]
        )
    )


def _shortlist(search: Search) -> list[tuple[float, list[int]]]:
    """The best lines of unlike kinds come first, and among them one for each Event."""
    tree = search.tree
    ends = sorted([(search.best_value - tree.values[i], i) for i in range(len(tree.ends))])
    ranked = [(-2 * _HOPELESS, 0.0, tree.line(search.best_node))]
    openings = {_event_of(ranked[0][2])}
    alike = {_deeds(ranked[0][2]): 1}
    last = 0.0
    for deficit, index in ends:
        if deficit > _HOPELESS:
            break
        line = tree.line(tree.ends[index])
        if _event_of(line) not in openings:
            openings.add(_event_of(line))
            ranked.append((deficit - _HOPELESS, deficit, line))
        elif deficit > last + _TIE:
            deeds = _deeds(line)
            ranked.append((deficit + _SAMENESS * alike.get(deeds, 0), deficit, line))
            alike[deeds] = alike.get(deeds, 0) + 1
        last = deficit
    return [(entry[1], entry[2]) for entry in sorted(ranked)]


def _is_event(action: int) -> bool:
    return actions.EVENT <= action < actions.COLOUR


def _event_of(line: list[int]) -> int:
    return line[0] if _is_event(line[0]) else NONE


@final
class BoardSimulator(Simulator):
    """The `wide` beam finds candidates, and the `narrow` one plays simulations."""

    def __init__(self, rules: Rulebook, variant: Variant, wide: i64, narrow: i64) -> None:
        super().__init__(rules, variant)
        weights = Weights(emphasised(DEFAULTS, variant.options.rules_on))
        self.wide = Searches(weights, variant, wide)
        self.narrow = Searches(weights, variant, narrow)
        self.features = BoardFeatures(weights, variant)
        self.retraced = State(variant)
        self.retraced_offers = Offers()

    def candidates(self, view: View, most: i64) -> list[Candidate]:
        s, offers = cast(State, view.known), cast(Offers, view.offers)
        ruled = self.wide.by_rule(s, view.seat, offers)
        if ruled != NONE:
            return [Candidate([ruled], 0.0)]
        found = self._plans(s, offers, most)
        if s.teams and self.wide.search.best_value >= VICTORY:
            self.wide.players.may_finish = False
            found = [found[0], *self._plans(s, offers, most - 1)]
            self.wide.players.may_finish = True
        return found

    def _plans(self, s: State, offers: Offers, most: i64) -> list[Candidate]:
        search = self._searched(self.wide, s, offers)
        found: list[Candidate] = []
        for deficit, line in _shortlist(search)[: _TRIES_FOR_A_PLACE * most]:
            if len(found) == most:
                break
            steps = self._steps(search, s, line)
            if not any(steps == other.steps for other in found):
                found.append(Candidate(steps, deficit))
        return found

    def has_news(self, view: View) -> bool:
        """A line has an Event only as its first move, so each later action is looked at again."""
        s, offers = cast(State, view.known), cast(Offers, view.offers)
        if s.stack[-1].kind != kinds.ACTION or not any(map(_is_event, offers.ids())):
            return False
        return _is_event(self.wide.answer(s, view.seat, offers))

    def quick_plan(self, world: BaseState) -> list[int]:
        f, known = world.stack[-1], cast(State, self.known)
        if passes_at_once(f, self.offers):
            return [actions.PASS]
        project(cast(State, world), f.seat, known)
        ruled = self.narrow.by_rule(known, f.seat, self.offers)
        if ruled != NONE:
            return [ruled]
        search = self._searched(self.narrow, known, self.offers)
        return self._steps(search, known, search.tree.line(search.best_node))

    def _searched(self, searches: Searches, s: State, offers: Offers) -> Search:
        seat = s.stack[-1].seat
        search = searches.search_for(s, seat)
        search.explore(s, seat, offers)
        self.nodes += search.tree.size()
        return search

    def _steps(self, search: Search, start: State, line: list[int]) -> list[int]:
        """A line's real choices, as far as its seat makes them all and learns nothing new."""
        s, offers, seat = self.retraced, self.retraced_offers, start.stack[-1].seat
        s.load(start)
        steps = [int(step(self.moment(s), line[0]))]
        for index in range(1, len(line)):
            if line[index - 1] in _BLIND:
                break
            search.side.play(s, line[index - 1])
            settle(s, False)
            if s.ending or s.stack[-1].seat != seat:
                break
            MACHINE.list_offers(s, offers)
            if s.variant.private_hands and offers.allows(actions.TAKE):
                break  # The search asks for an unseen card only as its first move.
            if not offers.forced():
                steps.append(step(self.moment(s), line[index]))
        return steps

    def moment(self, state: BaseState) -> i64:
        s, f = cast(State, state), state.stack[-1]
        moment = (s.turns * kinds.KIND_SLOTS + f.kind) * 8 + f.seat
        moment = moment * 64 + count(s.discarded_events | s.removed_events | s.in_force)
        if s.terrorist is not None and f.seat == s.terrorist.index:
            return moment * 64 * 16 * 4096 + s.terrorist.actions + s.terrorist.drives
        seat = s.seats[f.seat]
        pieces = seat.hand_size
        for disease in s.diseases:
            pieces = pieces + 16 * disease.supply
        return ((moment * 64 + seat.city) * 16 + s.actions_left) * 4096 + pieces

    def last_turn(self, state: BaseState, horizon: i64) -> i64:
        """By default a whole round, so that every pawn can answer the plan."""
        variant = cast(State, state).variant
        a_round = max(_LEAST_HORIZON, variant.teams if variant.teams else variant.pawns)
        return state.turns + (a_round if horizon == NONE else horizon)

    def run(self, world: BaseState, last_turn: i64) -> bool:
        s = cast(State, world)
        while not s.ending:
            acted = s.actions_left == 0 and s.stack[-1].kind == kinds.ACTION
            if acted and s.turns >= last_turn and not partner_follows(s):
                return False
            if work(s):
                return not s.ending
        return False

    def describe(self, world: BaseState, viewer: i64, out: list[float]) -> None:
        self.features.describe(cast(State, world), viewer, out)
