"""Running a phase of training."""

from collections.abc import Sequence

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.phase import Phase, PhaseKind


def open_phase(kind: PhaseKind, config: Config, learners: Sequence[Learner], seed: int) -> Phase:
    return kind(config, learners, seed)
