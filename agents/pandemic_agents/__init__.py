"""Baselines, training and evaluation for pandemic-env. Importing this package needs no torch."""

from pandemic_agents.evaluation.play import GameRow, evaluate
from pandemic_agents.evaluation.summary import paired_difference, summarise, summarise_entries
from pandemic_agents.registry import load
from pandemic_agents.suites.run import run_suite
from pandemic_agents.workers import use_ray

__all__ = [
    "GameRow",
    "evaluate",
    "load",
    "paired_difference",
    "run_suite",
    "summarise",
    "summarise_entries",
    "use_ray",
]
