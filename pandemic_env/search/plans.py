"""Different ways to finish a turn."""

from typing import Any, Final, final

import numpy as np
from mypy_extensions import i64, mypyc_attr
from numpy.typing import NDArray

from pandemic_env.core.frames import NONE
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

    def __init__(self, view: View, actions: tuple[int, ...]) -> None:
        self._view: Final = view
        self._actions: Final = actions
        self._state: BaseState | None = None  # made when it is first wanted

    def __reduce__(self) -> tuple[object, ...]:
        return Plan, (self._view, self._actions)

    @property
    def actions(self) -> tuple[int, ...]:
        """The ids with which the seat answers its prompts, in order, as `Game.apply` takes them.

        Picks that hold no choice are left out, since a game makes them by itself.
        """
        return self._actions

    @property
    def state(self) -> Any:
        """The afterstate: the `board.State` or `dice.State` at the plan's end."""
        return self._afterstate()

    @property
    def observation(self) -> NDArray[np.uint8]:
        """What the seat would observe at the plan's end."""
        return self._afterstate().observation()

    def _afterstate(self) -> BaseState:
        if self._state is None:
            simulator = _simulator_for(self._view)
            for action in self._actions:
                simulator.apply(action)
            self._state = simulator.state
        return self._state

    def __repr__(self) -> str:
        return f"Plan(actions={self._actions})"


@final
@mypyc_attr(acyclic=True)
class _Node:
    """An action after those of `parent`. Playing them again is quicker than keeping each state."""

    def __init__(self, parent: "_Node | None", action: i64, rank: i64) -> None:
        self.parent = parent
        self.action = action
        self.rank = rank
        self.first: i64 = action if parent is None or parent.parent is None else parent.first

    def actions(self) -> tuple[int, ...]:
        return () if self.parent is None else (*self.parent.actions(), int(self.action))

    def play(self, simulator: BaseSimulator, start: BaseState) -> None:
        if self.parent is None:
            simulator.load(start)
        else:
            self.parent.play(simulator, start)
            simulator.apply(self.action)


def _rank_of(node: _Node) -> int:
    return node.rank


def turn_plans(view: View, limit: Any = 500) -> list[Plan]:
    """Different ways to finish this turn, up to the next card or roll.

    A plan also ends where another seat must decide, as when a partner takes over or a hidden hand
    is asked for a card. Other seats are taken to pass in their windows. So follow a plan only while
    its next action is legal and nobody else has played, and then plan again.

    A call tries tens of thousands of moves, which takes some hundredths of a second whatever the
    limit. So plan once a turn if time matters.

    Args:
        view: The view of the seat that is asked.
        limit: The most plans to return. If there are more, a beam search keeps those that win or
            cure, then those that spend the fewest cards and Events, then those with the most
            progress, as the shaped reward measures it. It keeps a place for each first action.

    Returns:
        The plans in that order of preference, or none if the seat has nothing to decide. No two
        end alike, but plans that end on an open question, such as a request for a card or a roll,
        may have the same observation.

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
    start = _simulator_for(view).state
    before, after = _simulator_for(view), _simulator_for(view)
    beam, width = [_Node(None, NONE, 0)], max(int(limit), _NARROWEST_BEAM)
    seen: set[object] = set()
    ends: list[_Node] = []
    while beam:
        going_on: list[_Node] = []
        for node in beam:
            node.play(before, start)
            for action in before.state.legal_actions():
                after.load(before.state)
                after.apply(action)
                (going_on if after.state._asked else ends).append(_Node(node, action, _rank(after)))
        beam = _best_distinct(going_on, width, seen, after, start)
    best = _best_distinct(ends, int(limit), set(), after, start)
    return [Plan(view, node.actions()) for node in best]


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
    nodes: list[_Node], most: int, seen: set[object], scratch: BaseSimulator, start: BaseState
) -> list[_Node]:
    """The highest ranks, and among equals the first found, leaving out what has been seen.

    A first action that would have no node left takes a place from one that has several.
    """
    kept: list[_Node] = []
    places: dict[int, int] = {}  # how many of those each first action has
    for node in sorted(nodes, key=_rank_of, reverse=True):
        if len(kept) < most or node.first not in places:
            node.play(scratch, start)
            key = scratch._key()
            if key not in seen:
                seen.add(key)
                kept.append(node)
                places[node.first] = places.get(node.first, 0) + 1
    for index in range(len(kept) - 1, 0, -1):
        if len(kept) > most and places[kept[index].first] > 1:
            places[kept.pop(index).first] -= 1
    return kept[:most]
