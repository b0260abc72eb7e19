"""Baselines, training and evaluation for pandemic-env. Importing this package needs no torch."""

from pandemic_agents.distributed.workers import use_ray
from pandemic_agents.evaluation.play import Failure, GameRow, evaluate
from pandemic_agents.evaluation.summary import (
    Difference,
    Summary,
    paired_difference,
    summarise,
    summarise_entries,
)
from pandemic_agents.registry.loading import load
from pandemic_agents.suites.results import Results, load_results
from pandemic_agents.suites.run import run_suite

__all__ = [
    "Difference",
    "Failure",
    "GameRow",
    "Results",
    "Summary",
    "evaluate",
    "load",
    "load_results",
    "paired_difference",
    "run_suite",
    "summarise",
    "summarise_entries",
    "use_ray",
]
