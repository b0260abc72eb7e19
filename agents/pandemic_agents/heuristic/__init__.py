"""A fast baseline for the board game: a beam search over one turn, with a hand-written score.

It is also the full-size example of `pandemic_env.search`. Read it in this order:

- `policy.py` decides whether a prompt is searched or has a fixed rule.
- `search.py` is the beam search, and defines the `Evaluator` that it needs for a side.
- `players.py` and `bioterrorist.py` are the two evaluators, and `pruning.py` limits the branching.
- `threats.py`, `research.py` and most other modules each compute one part of the players' score.

Throughout, `s` is a `State` and `w` is the `Weights`. Sets of cities, cards and seats are integers
with a bit for each member. The modules are compiled by mypyc, which is why they use `i64` and
`vec`, and why hot loops visit a set with `lowest(rest)` and `rest &= rest - 1`, not `members`.
"""

from pandemic_agents.heuristic.policy import Heuristic

__all__ = ["Heuristic"]
