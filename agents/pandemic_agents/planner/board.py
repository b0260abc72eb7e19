"""The board game's rollouts. A plan is the rest of a turn, found by the heuristic's beam search."""

from typing import Final, cast, final

from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import Action
from pandemic_agents.heuristic.policy import ActionChooser, passes_at_once
from pandemic_agents.heuristic.search import WIN_VALUE, BeamSearch
from pandemic_agents.heuristic.weights import DEFAULTS, Weights, emphasised
from pandemic_agents.planner.beliefs import HAND_WEIGHTS, Beliefs
from pandemic_agents.planner.convention import PRIVATE_WEIGHTS, ConventionEvaluator
from pandemic_agents.planner.features.board import BoardFeatures
from pandemic_agents.planner.features.encoding import Features
from pandemic_agents.planner.plans import (
    REVEALING_ACTIONS,
    ScoredPlan,
    is_event,
    plans_of,
    shortlist,
)
from pandemic_agents.planner.ranking import Ranker, can_rank
from pandemic_agents.planner.rollouts import Candidate, Rollouts, make_step
from pandemic_agents.planner.values import Values
from pandemic_agents.planner.winning import can_play_an_event, win_by_a_later_event
from pandemic_env import View
from pandemic_env.search import NONE, BaseState, count
from pandemic_env.search.board import Simulator, State, World

_LEAST_HORIZON: Final = 2
_PROMPTS: Final = 128
_NODES_PER_VALUE: Final = 20  # valuing an afterstate takes about as long as trying so many moves
# Plans to examine for each candidate, since those that differ only in another seat's moves become
# the same candidate.
_PLANS_PER_CANDIDATE: Final = 4
_RANKED_PER_CANDIDATE: Final = 8
_RANKED_TO_REPLAN: Final = 16


@final
class BoardRollouts(Rollouts):
    """The `wide` beam search finds the candidates, and the `narrow` one is the rollout policy.

    Where the game allows it, the `values` rank the candidates, and choose among the best
    `plans_to_rank` plans of each search in a rollout. With private hands both searches follow the
    convention, and `private_weights` may replace its weights.
    """

    def __init__(
        self,
        view: View,
        values: Values | None,
        wide: i64,
        narrow: i64,
        plans_to_rank: i64,
        private_weights: dict[str, float] | None = None,
    ) -> None:
        super().__init__(World(view), World(view))
        self.known = Simulator(view)  # what the seat that is asked knows of the world
        self.replayed = Simulator(view)  # replays a plan, to find the key of each of its prompts
        set_up = self.known.state.set_up
        self.features = BoardFeatures(Weights(emphasised(DEFAULTS, set_up.rules_on)), view)
        changes = (private_weights or PRIVATE_WEIGHTS) if set_up.private_hands else {}
        weights = Weights(emphasised({**DEFAULTS, **changes}, set_up.rules_on))
        self.wide = ActionChooser(weights, view, wide)
        self.narrow = ActionChooser(weights, view, narrow)
        self.ranker = None if values is None else Ranker(view, self.features, values)
        self.plans_to_rank = plans_to_rank
        self.beliefs = Beliefs(view, HAND_WEIGHTS) if changes else None
        self.convention: ConventionEvaluator | None = None
        for chooser in [self.wide, self.narrow] if changes else []:
            self.convention = ConventionEvaluator(changes, chooser.players)
            chooser.players_search = BeamSearch(self.convention, view, chooser.players_search.width)

    def state_of(self, view: View) -> BaseState:
        return State.of(view)

    def candidates(self, view: View, most: i64) -> list[Candidate]:
        s = State.of(view)
        fixed = self._fixed_rule_action(s)
        if fixed != NONE:
            return [Candidate([fixed], 0.0)]
        found = self._search_candidates(s, most)
        if s.teams and self.wide.players_search.best_value >= WIN_VALUE:
            # Ending the game may hand it to a rival, so also try plans that don't end it.
            self.wide.players.may_finish = False
            found = [found[0], *self._search_candidates(s, most - 1)]
            self.wide.players.may_finish = True
        return found

    def _fixed_rule_action(self, s: State) -> i64:
        answer: i64 = NONE if self.convention is None else self.convention.answer_request(s)
        return self.narrow.fixed_rule_action(s, s.viewer) if answer == NONE else answer

    def _search_candidates(self, s: State, most: i64) -> list[Candidate]:
        search = self._run_search(self.wide, s)
        if can_rank(s):
            win = win_by_a_later_event(s, search, self.narrow.players_search, self.replayed)
            if win:
                return [Candidate(self._steps(s, win), 0.0)]
        plans = self._best_plans(search, s, _RANKED_PER_CANDIDATE * most)
        found: list[Candidate] = []
        for score_gap, plan in shortlist(plans)[: _PLANS_PER_CANDIDATE * most]:
            if len(found) == most:
                break
            steps = self._steps(s, plan)
            if not any(steps == other.steps for other in found):
                found.append(Candidate(steps, score_gap))
        return found

    def should_replan(self, state: BaseState) -> bool:
        """Whether the best plan now is to play an Event, which plans have only as a first move."""
        s = cast(State, state)
        if not can_play_an_event(s):
            return False
        best = self._best_plans(self._run_search(self.wide, s), s, _RANKED_TO_REPLAN)[0]
        return is_event(best[1][0])

    def rollout_plan(self, world: BaseState) -> list[int]:
        if passes_at_once(cast(State, world)):
            return [Action.PASS]
        self.known.load_view(world, world.decider)
        known = self.known.state
        fixed = self._fixed_rule_action(known)
        if fixed != NONE:
            return [fixed]
        search = self._run_search(self.narrow, known)
        if self.plans_to_rank > 1 and can_rank(known):
            return self._steps(known, self._best_plans(search, known, self.plans_to_rank)[0][1])
        return self._steps(known, search.tree.plan(search.best_node))

    def _best_plans(self, search: BeamSearch, s: State, plans_to_rank: i64) -> list[ScoredPlan]:
        """A finished search's plans, the best first: by their values, if the game allows that."""
        plans = plans_of(search)
        if self.ranker is None or not can_rank(s):
            return plans
        plans = shortlist(plans)[:plans_to_rank]
        self.nodes += _NODES_PER_VALUE * len(plans)
        return self.ranker.rank(s, plans)

    def _run_search(self, chooser: ActionChooser, s: State) -> BeamSearch:
        search = chooser.search_for(s, s.decider)
        search.run(s, s.decider)
        self.nodes += search.tree.size()
        return search

    def _steps(self, start: State, plan: list[int]) -> list[int]:
        """Turn a plan's actions into steps, leaving out the prompts that hold no choice.

        The steps end where another seat must decide, or where the seat would learn something new.
        """
        s, seat = self.replayed.state, start.decider
        self.replayed.load(start)
        steps = [int(make_step(self.prompt_key(s), plan[0]))]
        for index in range(1, len(plan)):
            if plan[index - 1] in REVEALING_ACTIONS:
                break
            self.replayed.try_pick(s, plan[index - 1])
            if s.is_over or s.decider != seat:
                break
            if s.set_up.private_hands and s.is_legal(Action.TAKE):
                break  # The search asks for an unseen card only as its first move.
            if not s.is_forced:
                steps.append(make_step(self.prompt_key(s), plan[index]))
        return steps

    def prompt_key(self, state: BaseState) -> i64:
        s = cast(State, state)
        key = (s.turns * _PROMPTS + s.prompt) * 8 + s.decider
        key = key * 64 + count(s.spent_events | s.events_in_force)
        if s.bioterrorist is not None and s.decider == s.bioterrorist.index:
            return key * 2 * 64 * 16 * 4096 + s.bioterrorist.moves_left
        # Plans assume that a hidden Bio-Terrorist is elsewhere, so they end when he is found.
        key = key * 2 + int(s.bioterrorist is not None and s.bioterrorist.is_spotted)
        seat = s.seats[s.decider]
        pieces = seat.hand_size
        for disease in s.diseases:
            pieces = pieces + 16 * disease.supply
        return ((key * 64 + seat.city) * 16 + s.actions_left) * 4096 + pieces

    def last_turn(self, state: BaseState, horizon: i64) -> i64:
        """The default horizon is a whole round, so that every pawn can follow up on the plan."""
        set_up = cast(State, state).set_up
        a_round = max(_LEAST_HORIZON, set_up.teams if set_up.teams else set_up.pawns)
        return state.turns + (a_round if horizon == NONE else horizon)

    def likely_seed(self, view: View, seed: int) -> int:
        return seed if self.beliefs is None else self.beliefs.likely_seed(view, seed)

    def append_features(self, world: BaseState, viewer: i64, out: Features) -> None:
        self.features.append_features(cast(State, world), viewer, out)
