"""A fast baseline for the dice game: a beam search over the unspent dice, with a tuned score.

It is also the full-size example of `pandemic_env.search.dice`. Read `policy.py`, then `search.py`,
and then `score.py`. Throughout, `s` is a `State` and `w` is the `Weights`.
"""

from pandemic_agents.dice_heuristic.policy import DiceHeuristic

__all__ = ["DiceHeuristic"]
