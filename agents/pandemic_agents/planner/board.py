"""The board game's plans: whole turns, from the heuristic's search."""

from typing import Final, cast, final

from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import Action, Prompt
from pandemic_agents.heuristic.policy import Searches, passes_at_once
from pandemic_agents.heuristic.search import VICTORY, Search
from pandemic_agents.heuristic.weights import DEFAULTS, Weights, emphasised
from pandemic_agents.planner.board_features import BoardFeatures
from pandemic_agents.planner.rollouts import Candidate, Rollouts, step
from pandemic_env import View
from pandemic_env.search import NONE, BaseState, count
from pandemic_env.search.board import Simulator, State, World

_LEAST_HORIZON: Final = 2
_PROMPTS: Final = 128
_SAMENESS: Final = 0.7  # the cost of each better plan that does the same deeds by other roads
_HOPELESS: Final = 40.0
_TRIES_FOR_A_PLACE: Final = 4  # lines that differ only in another seat's moves make one plan
_TIE: Final = 1e-7
# What these turn up is news, so a plan goes no further.
_BLIND: Final = [Action.DRAW, Action.DRAW_PLAYER_CARD, Action.SEQUENCE]


def _deeds(line: list[int]) -> tuple[int, ...]:
    """A line without its free travel."""
    return tuple(
        sorted(
            [
                action
                for action in line
                if not (Action.DRIVE <= action < Action.DIRECT)
                and not (Action.SHUTTLE <= action < Action.TREAT)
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
    return Action.EVENT <= action < Action.COLOUR


def _event_of(line: list[int]) -> int:
    return line[0] if _is_event(line[0]) else NONE


@final
class BoardRollouts(Rollouts):
    """The `wide` beam finds candidates, and the `narrow` one plays rollouts."""

    def __init__(self, view: View, wide: i64, narrow: i64) -> None:
        super().__init__(World(view), World(view))
        self.known = Simulator(view)  # what the seat that is asked knows of the world
        self.retraced = Simulator(view)
        weights = Weights(emphasised(DEFAULTS, self.known.state.set_up.rules_on))
        self.wide = Searches(weights, view, wide)
        self.narrow = Searches(weights, view, narrow)
        self.features = BoardFeatures(weights, view)

    def state_of(self, view: View) -> BaseState:
        return State.of(view)

    def candidates(self, view: View, most: i64) -> list[Candidate]:
        s = State.of(view)
        ruled = self.wide.by_rule(s, s.viewer)
        if ruled != NONE:
            return [Candidate([ruled], 0.0)]
        found = self._plans(s, most)
        if s.teams and self.wide.search.best_value >= VICTORY:
            self.wide.players.may_finish = False
            found = [found[0], *self._plans(s, most - 1)]
            self.wide.players.may_finish = True
        return found

    def _plans(self, s: State, most: i64) -> list[Candidate]:
        search = self._searched(self.wide, s)
        found: list[Candidate] = []
        for deficit, line in _shortlist(search)[: _TRIES_FOR_A_PLACE * most]:
            if len(found) == most:
                break
            steps = self._steps(s, line)
            if not any(steps == other.steps for other in found):
                found.append(Candidate(steps, deficit))
        return found

    def should_replan(self, state: BaseState) -> bool:
        """A line has an Event only as its first move, so each later action is looked at again."""
        s = cast(State, state)
        if s.prompt != Prompt.ACTION or not any(map(_is_event, s.legal_actions())):
            return False
        return _is_event(self.wide.answer(s, s.viewer))

    def quick_plan(self, world: BaseState) -> list[int]:
        if passes_at_once(cast(State, world)):
            return [Action.PASS]
        self.known.load_view(world, world.decider)
        known = self.known.state
        ruled = self.narrow.by_rule(known, known.viewer)
        if ruled != NONE:
            return [ruled]
        search = self._searched(self.narrow, known)
        return self._steps(known, search.tree.line(search.best_node))

    def _searched(self, searches: Searches, s: State) -> Search:
        search = searches.search_for(s, s.decider)
        search.explore(s, s.decider)
        self.nodes += search.tree.size()
        return search

    def _steps(self, start: State, line: list[int]) -> list[int]:
        """A line's real choices, as far as its seat makes them all and learns nothing new."""
        s, seat = self.retraced.state, start.decider
        self.retraced.load(start)
        steps = [int(step(self.moment(s), line[0]))]
        for index in range(1, len(line)):
            if line[index - 1] in _BLIND:
                break
            self.retraced.try_pick(s, line[index - 1])
            if s.is_over or s.decider != seat:
                break
            if s.set_up.private_hands and s.is_legal(Action.TAKE):
                break  # The search asks for an unseen card only as its first move.
            if not s.is_forced:
                steps.append(step(self.moment(s), line[index]))
        return steps

    def moment(self, state: BaseState) -> i64:
        s = cast(State, state)
        moment = (s.turns * _PROMPTS + s.prompt) * 8 + s.decider
        moment = moment * 64 + count(s.spent_events | s.events_in_force)
        if s.bioterrorist is not None and s.decider == s.bioterrorist.index:
            return moment * 64 * 16 * 4096 + s.bioterrorist.moves_left
        seat = s.seats[s.decider]
        pieces = seat.hand_size
        for disease in s.diseases:
            pieces = pieces + 16 * disease.supply
        return ((moment * 64 + seat.city) * 16 + s.actions_left) * 4096 + pieces

    def last_turn(self, state: BaseState, horizon: i64) -> i64:
        """By default a whole round, so that every pawn can answer the plan."""
        set_up = cast(State, state).set_up
        a_round = max(_LEAST_HORIZON, set_up.teams if set_up.teams else set_up.pawns)
        return state.turns + (a_round if horizon == NONE else horizon)

    def describe(self, world: BaseState, viewer: i64, out: list[float]) -> None:
        self.features.describe(cast(State, world), viewer, out)
