"""A training run from its config to its final evaluation."""

import threading
import time
from contextlib import closing
from pathlib import Path
from typing import Final

import torch
from joblib import cpu_count
from stable_baselines3.common.utils import set_random_seed

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.checkpoints.phases import PhaseConfig
from pandemic_agents.checkpoints.record import (
    RECORD_FILE,
    PhaseName,
    Record,
    Spent,
    Validation,
    read_record,
)
from pandemic_agents.checkpoints.tensors import (
    Tensors,
    all_finite,
    copy_weights,
    optimiser_tensors,
    read_tensors,
    require_finite,
    restore_optimiser,
    restore_weights,
    save_checkpoint,
)
from pandemic_agents.errors import DivergenceError, RunError
from pandemic_agents.evaluation.report import FORMAT as EVALUATION_FORMAT
from pandemic_agents.evaluation.report import Report
from pandemic_agents.networks.policy import NetworkPolicy, new_network, torch_threads
from pandemic_agents.pretrained import folder_for
from pandemic_agents.training.folders import claimed, require_no_run
from pandemic_agents.training.games import check_game, match_for, stream_seed, validation_seeds
from pandemic_agents.training.hardware import find_device
from pandemic_agents.training.imitation import Imitation
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.monitor import Monitor
from pandemic_agents.training.phase import Phase, PhaseKind
from pandemic_agents.training.ppo import Ppo
from pandemic_agents.training.processes import open_phase
from pandemic_agents.training.resuming import config_for_resuming
from pandemic_agents.training.signals import postponed_stop
from pandemic_agents.training.validation import FixedGames
from pandemic_env.errors import FileFormatError
from pandemic_env.formats.files import read_json, write_json

SECONDS_BETWEEN_SAVES: Final = 30
EVALUATION_FILE: Final = "evaluation.json"


PHASES: Final[dict[PhaseName, PhaseKind]] = {
    "imitation": Imitation,
    "ppo": Ppo,
}


class Run:
    """A network in training, and the folder that holds it. Make one by `start` or `resume`.

    `best` holds the kept weights. At first they are the run's first weights, and they give way
    only to weights that play the same validation games better.
    """

    def __init__(self, folder: Path, record: Record) -> None:
        config = record.config
        device = find_device(config.device)
        check_game(config)
        self.folder = folder
        self.record = record
        self.config = config
        self.workers = min(config.workers, cpu_count())
        torch.manual_seed(config.seed)
        self.network = new_network(config).to(device)
        self.learner = Learner(config, self.network, [config.side])
        self.optimiser = self.learner.optimiser
        self.best = copy_weights(self.network)
        self._validation_games = FixedGames(config, validation_seeds(config), self.workers)
        self._saved_at = time.monotonic()

    @classmethod
    def start(cls, config: Config, folder: Path) -> "Run":
        require_no_run(folder)
        run = cls(folder, Record.new(config))
        if config.start_from is not None:
            shipped = config.start_from.lower() == "pretrained"
            run._inherit(folder_for(config.side) if shipped else Path(config.start_from))
        with claimed(folder):
            run.save()
        return run

    @classmethod
    def open(cls, config: Config, folder: Path) -> "Run":
        """For a run that is part of another: resume it, or start it if it was never saved."""
        if not (folder / RECORD_FILE).exists():
            return cls.start(config, folder)
        # The path in `start_from` is another if the outer run has been moved.
        return cls.resume(folder, config.model_copy(update={"start_from": None}))

    @classmethod
    def resume(cls, folder: Path, config: Config | None = None) -> "Run":
        """Continue from the last checkpoint. `config` may change budgets, rates and opponents."""
        record = read_record(folder)
        record.config = config_for_resuming(folder, record.config, config)
        _require_own_evaluation(folder / EVALUATION_FILE)
        tensors = read_tensors(folder, record)
        run = cls(folder, record)
        restore_weights(run.network, tensors["best"], folder)  # To check them.
        if not all_finite(tensors["latest"].values()):
            raise RunError(
                f"{folder} cannot be resumed, because its training diverged. The network that it "
                "kept is sound: give the folder as a new run's `start_from`"
            )
        restore_weights(run.network, tensors["latest"], folder)
        restore_optimiser(run.optimiser, tensors["optimiser"])
        run.best = tensors["best"]
        return run

    def train(self) -> None:
        """Use up the budgets. Ctrl-C saves, and then raises `KeyboardInterrupt`."""
        with (
            torch_threads(self.config.threads),
            postponed_stop() as stop,
            Monitor(self.folder, self.record) as monitor,
        ):
            self._validate_kept(monitor)
            for name in PHASES:
                try:
                    self._train_phase(name, monitor, stop)
                except DivergenceError as error:
                    raise DivergenceError(
                        f"training diverged: {error}. The last checkpoint in {self.folder} is "
                        f"unharmed. Lower {name}.learning_rate, and resume it or start again"
                    ) from None
                self.save()
                if stop.is_set():
                    raise KeyboardInterrupt

    def evaluate(self) -> Report:
        """Play unseen games with the network that was kept, and write `evaluation.json`."""
        config, settings = self.config, self.config.evaluation
        match = match_for(config, self.folder)
        report = Report.play(match, config.side, settings.games, settings.seed, self.workers)
        write_json(self.folder / EVALUATION_FILE, report.as_dict())
        return report

    def save(self) -> None:
        groups = {
            "best": self.best,
            "latest": copy_weights(self.network),
            "optimiser": optimiser_tensors(self.optimiser),
        }
        save_checkpoint(self.folder, self.record, groups)
        self._saved_at = time.monotonic()

    def _inherit(self, folder: Path) -> None:
        parent = read_record(folder)
        if (parent.game, parent.config.network) != (self.config.game, self.config.network):
            raise RunError(
                f"start_from: {folder} has a {parent.game} network of {parent.config.network}, "
                f"and this run a {self.config.game} network of {self.config.network}"
            )
        self.best = read_tensors(folder, parent)["best"]
        restore_weights(self.network, self.best, folder)
        self.record.parent = parent.digest

    def _train_phase(self, name: PhaseName, monitor: Monitor, stop: threading.Event) -> None:
        budget: PhaseConfig = getattr(self.config, name)
        spent: Spent = getattr(self.record, name)
        if (fraction := spent.fraction_of(budget)) >= 1:
            if self._has_unvalidated_weights(name):  # Its budget was lowered when it resumed.
                monitor.validated(self.validate(name))
            return
        monitor.begin(name, fraction)
        began = time.monotonic() - spent.seconds
        with closing(self._open_phase(name, spent)) as phase:
            while fraction < 1 and not stop.is_set():
                samples, scalars = phase.step(fraction)
                self._check_weights()
                spent.samples += samples
                spent.seconds = time.monotonic() - began
                before, fraction = fraction, spent.fraction_of(budget)
                monitor.advance(name, fraction, scalars)
                if int(fraction * budget.validations) > int(before * budget.validations):
                    monitor.validated(self.validate(name))
                    self.save()
                elif time.monotonic() - self._saved_at > SECONDS_BETWEEN_SAVES:
                    self.save()

    def _open_phase(self, name: PhaseName, spent: Spent) -> Phase:
        if spent.samples == 0:
            self.optimiser.state.clear()  # Another loss, so gradients of another size.
        # The parent and the samples so far give a continued or a resumed phase new games.
        seed = stream_seed(self.config.seed, name + self.record.parent, spent.samples)
        set_random_seed(seed)
        return open_phase(PHASES[name], self.config, [self.learner], seed)

    def validate(self, phase: PhaseName) -> Validation:
        """Play the validation games, and keep the network if it beats the one kept so far."""
        weights = copy_weights(self.network)
        point = self._play_validation(weights, phase, self.record.samples, self.record.seconds)
        self.record.curve.append(point)
        if self.record.best is point:
            self.best = weights
            (self.folder / EVALUATION_FILE).unlink(missing_ok=True)  # It is of other weights.
        return point

    def _validate_kept(self, monitor: Monitor) -> None:
        if point := self._score_kept():
            monitor.validated(point)

    def _score_kept(self) -> Validation | None:
        """Record the score that later networks must beat, and return it if it is new.

        A stored score is not trusted. Even with the same settings, the opponent's folder or the
        rules may have changed since it was measured.
        """
        record = self.record
        if kept := record.best:
            point = self._play_validation(self.best, kept.phase, kept.samples, kept.seconds)
        else:
            phase: PhaseName = "imitation" if self.config.imitation.samples else "ppo"
            point = self._play_validation(self.best, phase, record.samples, record.seconds)
        if point == kept:
            return None
        record.comparable_from = len(record.curve)
        record.curve.append(point)
        return point

    def _play_validation(
        self, weights: Tensors, phase: PhaseName, samples: int, seconds: float
    ) -> Validation:
        player = self.network.copy_on_cpu()
        player.load_state_dict(weights)
        summary = self._validation_games.play(NetworkPolicy(player))
        return Validation(
            phase=phase,
            samples=samples,
            seconds=seconds,
            games=summary.games,
            wins=summary.wins,
            mean_return=summary.mean_return or 0.0,
            mean_cures=summary.mean_cures or 0.0,
        )

    def _has_unvalidated_weights(self, phase: PhaseName) -> bool:
        record = self.record
        latest = "ppo" if record.ppo.samples else "imitation"
        return phase == latest and all(point.samples < record.samples for point in record.curve)

    def _check_weights(self) -> None:
        require_finite(self.network.parameters())


def _require_own_evaluation(path: Path) -> None:
    """A resumed run replaces this file, so it must not be one that the user put there."""
    if not path.exists():
        return
    try:
        data = read_json(path)
    except FileFormatError:
        data = None
    if not isinstance(data, dict) or data.get("format") != EVALUATION_FORMAT:
        raise RunError(f"{path} is not an evaluation, and the run would replace it: move it away")
