"""A fast baseline for the dice game, which plans its dice and knows the odds of the rest."""

from pandemic_agents.dice_heuristic.policy import DiceHeuristic

__all__ = ["DiceHeuristic"]
