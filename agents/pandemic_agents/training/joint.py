"""A run in which several sides learn at once, each with a network of its own."""

import threading
from pathlib import Path
from typing import Self

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.checkpoints.record import PhaseName, Record, Validation
from pandemic_agents.evaluation.report import Report
from pandemic_agents.output.console import OUT
from pandemic_agents.training.charts import draw_curve
from pandemic_agents.training.folders import claimed
from pandemic_agents.training.games import learning_rivals
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.monitor import Monitor, show_side
from pandemic_agents.training.network_choice import with_parent_of_its_side
from pandemic_agents.training.trainer import Run
from pandemic_env.formats.files import write_atomically


class JointRun(Run):
    """The run of the config's `side`, with an ordinary run for each rival in a folder of its name.

    The sides imitate in turn, and then share one PPO phase and its budget. Each is validated
    against the frozen `opponent`.
    """

    def __init__(self, folder: Path, record: Record) -> None:
        super().__init__(folder, record)
        self.rivals: dict[str, Run] = {}

    @classmethod
    def start(cls, config: Config, folder: Path) -> Self:
        run = cls.new(config, folder)
        rivals = {own.side: Run.new(own, folder / own.side) for own in run._rival_configs()}
        # Its own checkpoint comes first. If a kill follows, `resume` starts the missing rivals.
        with claimed(folder):
            run.save()
            for rival in rivals.values():
                with claimed(rival.folder):
                    rival.save()
        run.rivals = rivals
        return run

    @classmethod
    def resume(cls, folder: Path, config: Config | None = None) -> Self:
        run = super().resume(folder, config)
        run.rivals = {own.side: Run.open(own, folder / own.side) for own in run._rival_configs()}
        return run

    def evaluate(self) -> Report:
        for rival in self.rivals.values():
            rival.evaluate().show()
        return super().evaluate()

    def save(self) -> None:
        for rival in self.rivals.values():
            rival.record.ppo = self.record.ppo.model_copy()
            rival.save()
        super().save()

    def validate(self, phase: PhaseName) -> Validation:
        if phase == "ppo":
            for rival in self.rivals.values():
                rival.record.ppo = self.record.ppo.model_copy()
                _show(rival, rival.validate(phase))
        return super().validate(phase)

    def _rival_configs(self) -> list[Config]:
        return [with_parent_of_its_side(own, self.config) for own in learning_rivals(self.config)]

    def _start_cpu_clock(self) -> None:
        super()._start_cpu_clock()
        for rival in self.rivals.values():
            rival.cpu_clock = self.cpu_clock

    def _learners(self, name: PhaseName) -> list[Learner]:
        others = [rival.learner for rival in self.rivals.values()] if name == "ppo" else []
        return [self.learner, *others]

    def _validate_kept(self, monitor: Monitor) -> None:
        for rival in self.rivals.values():
            if point := rival._score_kept():
                _show(rival, point)
        super()._validate_kept(monitor)

    def _check_weights(self) -> None:
        for rival in self.rivals.values():
            rival._check_weights()
        super()._check_weights()

    def _train_phase(self, name: PhaseName, monitor: Monitor, stop: threading.Event) -> None:
        super()._train_phase(name, monitor, stop)
        if name == "imitation":
            for rival in self.rivals.values():
                _imitate(rival, stop)


def _imitate(rival: Run, stop: threading.Event) -> None:
    if stop.is_set():
        return
    if rival.record.imitation.fraction_of(rival.config.imitation) < 1:
        OUT.print(f"Imitation for {rival.config.side}")
    elif not rival._has_unvalidated_weights("imitation"):
        return
    with Monitor(rival.folder, rival.record) as monitor:
        rival._train_phase("imitation", monitor, stop)


def _show(rival: Run, point: Validation) -> None:
    show_side(rival.config.side, point)
    if rival.record.samples:
        write_atomically(rival.folder / "curve.png", draw_curve(rival.record))
