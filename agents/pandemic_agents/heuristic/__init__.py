"""A fast baseline that searches its own turn and scores where the turn ends."""

from pandemic_agents.heuristic.policy import Heuristic

__all__ = ["Heuristic"]
