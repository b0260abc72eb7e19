"""The plans that a beam search of the board game has found, and which of them to try first."""

from typing import Final

from pandemic_agents.heuristic.numbers import Action
from pandemic_agents.heuristic.search import BeamSearch
from pandemic_env.search import NONE

# A plan's actions, after how far its score is below the best plan's.
ScoredPlan = tuple[float, list[int]]

# These actions reveal a card, so a plan ends with them.
REVEALING_ACTIONS: Final = [Action.DRAW, Action.DRAW_PLAYER_CARD, Action.SEQUENCE]
_SIMILARITY_PENALTY: Final = 0.7  # the penalty for each better plan that differs only in its route
_LARGEST_GAP: Final = 40.0  # a plan that scores this far below the best is never a candidate
_TIE: Final = 1e-7


def is_event(action: int) -> bool:
    return Action.EVENT <= action < Action.COLOUR


def plans_of(search: BeamSearch) -> list[ScoredPlan]:
    """The plans of a finished search, the best first."""
    tree = search.tree
    leaves = sorted([(search.best_value - tree.leaf_values[i], i) for i in range(len(tree.leaves))])
    plans = [(0.0, tree.plan(search.best_node))]
    return plans + [(gap, tree.plan(tree.leaves[i])) for gap, i in leaves if gap <= _LARGEST_GAP]


def shortlist(plans: list[ScoredPlan]) -> list[ScoredPlan]:
    """Put plans that are sorted by score into the order in which to try them, and drop ties.

    The best plan comes first. Next is the best for each other choice of Event, or of none. The rest
    follow by score, with a penalty for repeating a better plan by another route.
    """
    best = plans[0][1]
    ranked = [(float("-inf"), 0.0, best)]
    events_seen = {_event_of(best)}
    times_seen = {_non_travel_actions(best): 1}
    last_gap = 0.0
    for score_gap, plan in plans:
        if _event_of(plan) not in events_seen:
            events_seen.add(_event_of(plan))
            ranked.append((score_gap - _LARGEST_GAP, score_gap, plan))
        elif score_gap > last_gap + _TIE:
            non_travel = _non_travel_actions(plan)
            penalty = _SIMILARITY_PENALTY * times_seen.get(non_travel, 0)
            ranked.append((score_gap + penalty, score_gap, plan))
            times_seen[non_travel] = times_seen.get(non_travel, 0) + 1
        last_gap = score_gap
    return [(entry[1], entry[2]) for entry in sorted(ranked)]


def _event_of(plan: list[int]) -> int:
    return plan[0] if is_event(plan[0]) else NONE


def _is_free_travel(action: int) -> bool:
    return Action.DRIVE <= action < Action.DIRECT or Action.SHUTTLE <= action < Action.TREAT


def _non_travel_actions(plan: list[int]) -> tuple[int, ...]:
    """What a plan does apart from Drive/Ferry and Shuttle Flights, in sorted order."""
    return tuple(sorted([action for action in plan if not _is_free_travel(action)]))
