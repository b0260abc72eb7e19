"""Finding a win that needs an Event in the middle of the turn.

The beam search tries an Event only as the first move of a plan. So this module searches again from
each state that the best plans pass through.
"""

from typing import Final

from pandemic_agents.heuristic.numbers import Prompt
from pandemic_agents.heuristic.search import WIN_VALUE, BeamSearch
from pandemic_agents.planner.plans import REVEALING_ACTIONS, is_event, plans_of, shortlist
from pandemic_env.search.board import STANDARD_COLOURS, Simulator, State

_PLANS_TO_INTERRUPT: Final = 24


def can_play_an_event(s: State) -> bool:
    """Whether the seat is choosing its next action, and could play an Event first."""
    return s.prompt == Prompt.ACTION and any(map(is_event, s.legal_actions()))


def win_by_a_later_event(
    s: State, finished: BeamSearch, search: BeamSearch, simulator: Simulator
) -> list[int]:
    """A plan that starts like one of a finished search and then wins, or an empty one.

    Args:
        s: The state from which `finished` searched.
        finished: The search whose plans to interrupt. There is nothing to find if it has a win.
        search: The search to run from the middle of those plans.
        simulator: A buffer in which to replay them.
    """
    uncured = sum(not disease.is_cured for disease in s.diseases[:STANDARD_COLOURS])
    if finished.best_value >= WIN_VALUE or uncured > 1 or not can_play_an_event(s):
        return []
    plans = [plan for _gap, plan in shortlist(plans_of(finished))[:_PLANS_TO_INTERRUPT]]
    starts = {tuple(plan[:length]) for plan in plans for length in range(1, len(plan) + 1)}
    for start in sorted(starts, key=lambda actions: (len(actions), actions)):
        if any(action in REVEALING_ACTIONS for action in start):
            continue
        simulator.load(s)
        after = simulator.state
        for action in start:
            simulator.try_pick(after, action)
        if after.decider == s.decider and can_play_an_event(after):
            search.run(after, s.decider)
            if search.best_value >= WIN_VALUE:
                return [*start, *search.tree.plan(search.best_node)]
    return []
