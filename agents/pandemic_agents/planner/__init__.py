"""A strong baseline that compares its best few plans by rollouts in worlds sampled from its view.

Read it in this order:

- `policy.py` puts the steps of a decision together.
- `rollouts.py` plays plans forward in the `World`s of `pandemic_env.search`.
- `board.py` and `dice.py` get each game's candidate plans and rollout policy from its heuristic.
- `plans.py` and `ranking.py` put the board game's plans in order.
- `winning.py` looks for a win that needs an Event in the middle of the turn.
- `features/` and `values.py` evaluate the state after a plan, or where a rollout stops.
- `elimination.py` decides which plans get more rollouts.
"""

from pandemic_agents.planner.policy import Planner

__all__ = ["Planner"]
