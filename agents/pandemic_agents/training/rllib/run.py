"""A run that trains every side at once. Its rivals are ordinary runs, in folders inside its own."""

import threading
from pathlib import Path

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.checkpoints.record import PhaseName, Record, Spent, Validation
from pandemic_agents.distributed.workers import current_cluster, use_ray, using_cluster
from pandemic_agents.evaluation.report import Report, rate_cell
from pandemic_agents.output.console import ERR, OUT
from pandemic_agents.training.charts import draw_curve
from pandemic_agents.training.games import rival_configs, stream_seed
from pandemic_agents.training.monitor import Monitor
from pandemic_agents.training.rllib.ppo import MultiAgentPpo
from pandemic_agents.training.trainer import Phase, Run
from pandemic_env.formats.files import write_atomically


class RllibRun(Run):
    """PPO is among the sides' own networks. Each is validated against the frozen `opponent`."""

    def __init__(self, folder: Path, record: Record) -> None:
        super().__init__(folder, record)
        self.rivals: dict[str, Run] = {}

    @classmethod
    def start(cls, config: Config, folder: Path) -> "RllibRun":
        run = super().start(config, folder)
        assert isinstance(run, cls)
        run.rivals = {own.side: Run.start(own, folder / own.side) for own in rival_configs(config)}
        return run

    @classmethod
    def resume(cls, folder: Path, config: Config | None = None) -> "RllibRun":
        run = super().resume(folder, config)
        assert isinstance(run, cls)
        rivals = rival_configs(run.config)
        run.rivals = {own.side: Run.open(own, folder / own.side) for own in rivals}
        return run

    def train(self) -> None:
        """As any run does, on the Ray in use, or else on a private one."""
        with use_ray(None if current_cluster() else "local", self.workers):
            super().train()

    def evaluate(self) -> Report:
        for rival in self.rivals.values():
            rival.evaluate().show()
        return super().evaluate()

    def save(self) -> None:
        for rival in self.rivals.values():
            rival.record.ppo = self.record.ppo.model_copy()
            rival.save()
        super().save()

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

    def _open_phase(self, name: PhaseName, spent: Spent) -> Phase:
        if name == "imitation":
            return super()._open_phase(name, spent)
        runs = {self.config.side: self, **self.rivals}
        if spent.samples == 0:
            for run in runs.values():
                run.optimiser.state.clear()
        cluster = current_cluster()
        assert cluster is not None
        seed = stream_seed(self.config.seed, name, spent.samples)
        return MultiAgentPpo(self.config, runs, cluster.cores, seed)

    def validate(self, phase: PhaseName) -> Validation:
        if phase == "imitation":
            return super().validate(phase)
        # The runners hold all of Ray's cores, so games sent there would wait for ever.
        with using_cluster(None):
            for rival in self.rivals.values():
                rival.record.ppo = self.record.ppo.model_copy()
                _show(rival, rival.validate(phase))
            return super().validate(phase)


def _imitate(rival: Run, stop: threading.Event) -> None:
    if rival.record.imitation.fraction_of(rival.config.imitation) < 1 and not stop.is_set():
        OUT.print(f"Imitation for {rival.config.side}")
        with Monitor(rival.folder, rival.record) as monitor:
            rival._train_phase("imitation", monitor, stop)


def _show(rival: Run, point: Validation) -> None:
    wins = rate_cell(point.wins, point.games)
    (ERR if ERR.is_terminal else OUT).print(f"{'':8}{rival.config.side:28}  wins {wins}")
    if rival.record.samples:
        write_atomically(rival.folder / "curve.png", draw_curve(rival.record))
