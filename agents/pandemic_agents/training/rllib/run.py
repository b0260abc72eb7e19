"""A run in which every side learns at once, by RLlib's PPO."""

from collections.abc import Sequence

from pandemic_agents.checkpoints.record import PhaseName, Validation
from pandemic_agents.distributed.workers import current_cluster, use_ray, using_cluster
from pandemic_agents.training.joint import JointRun
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.phase import Phase
from pandemic_agents.training.rllib.ppo import MultiAgentPpo


class RllibRun(JointRun):
    def train(self) -> None:
        """As any run does, on the Ray in use, or else on a private one."""
        with use_ray(None if current_cluster() else "local", self.workers):
            super().train()

    def _make_phase(self, name: PhaseName, learners: Sequence[Learner], seed: int) -> Phase:
        if name == "imitation":
            return super()._make_phase(name, learners, seed)
        return MultiAgentPpo(self.config, learners, seed)

    def validate(self, phase: PhaseName) -> Validation:
        # The runners hold all of Ray's cores, so games sent there would wait for ever.
        with using_cluster(None if phase == "ppo" else current_cluster()):
            return super().validate(phase)
