"""Different ways to finish a turn."""

from typing import Any, Final, final

import numpy as np
from mypy_extensions import i64
from numpy.typing import NDArray

from pandemic_env.engine.view import View
from pandemic_env.errors import OptionError
from pandemic_env.search import board, dice
from pandemic_env.search.simulator import BaseSimulator
from pandemic_env.search.state import BaseState

_NARROWEST_BEAM: Final = 256
# A rank has these fields, from the highest: the outcome, cures, cards kept, progress.
_FIELD: Final = 1 << 14


@final
class Plan:
    """One way to finish a turn. `turn_plans` makes them."""

    def __init__(self, actions: tuple[int, ...], state: BaseState) -> None:
        self._actions: Final = actions
        self._state: Final = state

    @property
    def actions(self) -> tuple[int, ...]:
        """The ids with which the seat answers its prompts, in order."""
        return self._actions

    @property
    def state(self) -> Any:
        """The afterstate: the `board.State` or `dice.State` at the plan's end."""
        return self._state

    @property
    def observation(self) -> NDArray[np.uint8]:
        """What the seat would observe at the plan's end."""
        return self._state.observation()

    def __repr__(self) -> str:
        return f"Plan(actions={self._actions})"


@final
class _Node:
    """A sequence of answers, which is played out only if it ranks high enough to be kept."""

    def __init__(self, parent: BaseState, actions: tuple[int, ...], rank: i64) -> None:
        self.parent = parent
        self.actions = actions
        self.rank = rank


def _rank_of(node: _Node) -> int:
    return node.rank


def turn_plans(view: View, limit: Any = 500) -> list[Plan]:
    """Different ways to finish this turn, up to the next card or roll.

    A plan also ends where another seat must decide, as when a partner takes over or a hidden hand
    is asked for a card. Other seats are taken to pass in their windows. So follow a plan only while
    its next action is legal and nobody else has played, and then plan again.

    Args:
        view: The view of the seat that is asked.
        limit: The most plans to return. If there are more, a beam search keeps those that win or
            cure, then those that spend the fewest cards, then those with the most progress, as the
            shaped reward measures it.

    Returns:
        The plans in that order of preference. No two end alike. The list is empty if the seat has
        nothing to decide.

    Raises:
        OptionError: `limit` is not a whole number from 1.

    Example:
        >>> from pandemic_env import Game, search
        >>> game = Game.new("introductory", players=2, seed=0)
        >>> plans = search.turn_plans(game.view(game.agent), limit=50)
        >>> len(plans), plans[0].observation.shape
        (50, (3127,))
    """
    if isinstance(limit, bool) or not isinstance(limit, int | np.integer) or limit < 1:
        raise OptionError(f"limit must be a whole number from 1, not {limit!r:.60}")
    most, scratch = int(limit), _simulator_for(view)
    beam: list[Plan] = [Plan((), _simulator_for(view).state)]
    seen: set[object] = set()
    ends: list[_Node] = []
    while beam:
        going_on: list[_Node] = []
        for plan in beam:
            for action in plan._state.legal_actions():
                scratch.load(plan._state)
                scratch.apply(action)
                node = _Node(plan._state, (*plan._actions, action), _rank(scratch))
                (going_on if scratch.state._asked else ends).append(node)
        beam = _best_distinct(view, scratch, going_on, max(most, _NARROWEST_BEAM), seen)
    return _best_distinct(view, scratch, ends, most, set())


def _simulator_for(view: View) -> BaseSimulator:
    is_dice = isinstance(view, View) and view.rules.name == "dice"
    return dice.Simulator(view) if is_dice else board.Simulator(view)


def _rank(simulator: BaseSimulator) -> i64:
    state = simulator.state
    rules, s = state._rules, state._base
    side = s.seating.sides[state._viewer]
    outcome: i64 = 1
    if s.ending:
        outcome = 2 if state.has_won(state._viewer) else 0
    rank = (outcome * _FIELD + rules.cures(s)) * _FIELD + simulator._cards_kept()
    return rank * _FIELD + rules.progress(s, side) + _FIELD // 2


def _best_distinct(
    view: View, scratch: BaseSimulator, nodes: list[_Node], most: int, seen: set[object]
) -> list[Plan]:
    """The highest ranks, and among equals the first found, leaving out what has been seen."""
    plans: list[Plan] = []
    for node in sorted(nodes, key=_rank_of, reverse=True):
        if len(plans) == most:
            break
        scratch.load(node.parent)
        scratch.apply(node.actions[-1])
        key = scratch._key()
        if key not in seen:
            seen.add(key)
            kept = _simulator_for(view)
            kept.load(scratch.state)
            plans.append(Plan(node.actions, kept.state))
    return plans
