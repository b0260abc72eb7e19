"""A strong baseline that plays its best few plans forward, in worlds sampled from its view."""

from pandemic_agents.planner.policy import Planner

__all__ = ["Planner"]
