"""The supported way to look ahead. Everything here is made from a view, and sees no more than it.

- `turn_plans(view)` lists different ways to finish the turn, for either game.
- `search.board` and `search.dice` each have a typed, read-only `State` with rule queries, a
  `Simulator` that tries moves up to the next card or roll, and a `World` that plays on through
  sampled cards and rolls.
- States hold a set of spaces, cards or seats as an integer with a bit for each member. `members`,
  `has`, `count` and `lowest` read such a set, and `bit` and `set_of` make one. A set is never
  negative, so use `~` only as in `a & ~b`. `tally` does the same for counts by colour or kind.

Example:
    >>> from pandemic_env import Game, search
    >>> game = Game.new("introductory", players=2, seed=0)
    >>> plans = search.turn_plans(game.view(game.agent), limit=100)
    >>> fewest_cubes = min(plans, key=lambda plan: plan.state.cubes_on_board)
    >>> game.apply(fewest_cubes.actions[0])
"""

from pandemic_env.core import tally
from pandemic_env.core.bits import bit, count, has, lowest, members, set_of
from pandemic_env.core.frames import NONE
from pandemic_env.search import board, dice
from pandemic_env.search.plans import Plan, turn_plans
from pandemic_env.search.simulator import BaseSimulator
from pandemic_env.search.state import BaseState
from pandemic_env.search.world import BaseWorld

__all__ = [
    "NONE",
    "BaseSimulator",
    "BaseState",
    "BaseWorld",
    "Plan",
    "bit",
    "board",
    "count",
    "dice",
    "has",
    "lowest",
    "members",
    "set_of",
    "tally",
    "turn_plans",
]
