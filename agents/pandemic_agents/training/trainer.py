"""A training run from its config to its final evaluation."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final, Protocol

import torch
from joblib import cpu_count
from stable_baselines3.common.utils import set_random_seed

from pandemic_agents.checkpoints.config import Config, PhaseConfig
from pandemic_agents.checkpoints.record import (
    RECORD_FILE,
    PhaseName,
    Record,
    Spent,
    Validation,
    read_record,
)
from pandemic_agents.checkpoints.tensors import (
    copy_weights,
    optimiser_tensors,
    read_tensors,
    restore_optimiser,
    restore_weights,
    save_checkpoint,
)
from pandemic_agents.errors import RunError
from pandemic_agents.evaluation.play import play_games
from pandemic_agents.evaluation.report import Report
from pandemic_agents.evaluation.summary import summarise
from pandemic_agents.folders import require_unused
from pandemic_agents.networks.base import Network
from pandemic_agents.networks.policy import NetworkPolicy, new_network, torch_threads
from pandemic_agents.pretrained import folder_for
from pandemic_agents.training.games import check_game, match_for, stream_seed, validation_seeds
from pandemic_agents.training.hardware import find_device
from pandemic_agents.training.imitation import Imitation
from pandemic_agents.training.monitor import Monitor
from pandemic_agents.training.ppo import Ppo
from pandemic_env.files import write_json

SECONDS_BETWEEN_SAVES: Final = 30
EVALUATION_FILE: Final = "evaluation.json"
RESUME_ADVICE: Final = "continue its run with --resume, or choose another --out"
FIXED_ON_RESUME: Final = (
    "game",
    "preset",
    "options",
    "position",
    "side",
    "rllib",
    "seed",
    "network",
)


class Phase(Protocol):
    def step(self, fraction: float) -> tuple[int, dict[str, float]]:
        """Learn a little, `fraction` of the way through. Returns new samples, and scalars."""

    def close(self) -> None:
        """End any processes of its own."""


PHASES: Final[dict[PhaseName, Callable[[Config, Network, torch.optim.Optimizer, int], Phase]]] = {
    "imitation": Imitation,
    "ppo": Ppo,
}


class Run:
    """A network in training, and the folder that holds it. Make one by `start` or `resume`."""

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
        self.optimiser = torch.optim.Adam(self.network.parameters(), eps=1e-6, fused=True)
        self.best = copy_weights(self.network)
        self._saved_at = time.monotonic()

    @classmethod
    def start(cls, config: Config, folder: Path) -> "Run":
        require_unused(folder, RESUME_ADVICE)
        run = cls(folder, Record.new(config))
        if config.start_from is not None:
            shipped = config.start_from.lower() == "pretrained"
            run._inherit(folder_for(config.side) if shipped else Path(config.start_from))
        folder.mkdir(parents=True, exist_ok=True)
        run.save()
        return run

    @classmethod
    def open(cls, config: Config, folder: Path) -> "Run":
        """For a run that is part of another: resume it, or start it if it was never saved."""
        started = (folder / RECORD_FILE).exists()
        return cls.resume(folder, config) if started else cls.start(config, folder)

    @classmethod
    def resume(cls, folder: Path, config: Config | None = None) -> "Run":
        """Continue from the last checkpoint. `config` may change budgets, rates and opponents."""
        record = read_record(folder)
        check_resumable(folder, record.config, config or record.config)
        record.change_config(config or record.config)
        tensors = read_tensors(folder, record)
        run = cls(folder, record)
        restore_weights(run.network, tensors["latest"], folder)
        restore_optimiser(run.optimiser, tensors["optimiser"])
        run.best = tensors["best"]
        return run

    def train(self) -> None:
        """Use up the budgets. Ctrl-C saves, and then raises `KeyboardInterrupt`."""
        with (
            torch_threads(self.config.threads),
            _postponed_stop() as stop,
            Monitor(self.folder, self.record) as monitor,
        ):
            for name in PHASES:
                self._train_phase(name, monitor, stop)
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
        latest = copy_weights(self.network)
        groups = {
            "best": self.best if self.record.curve else latest,
            "latest": latest,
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
        weights = read_tensors(folder, parent)["best"]
        restore_weights(self.network, weights, folder)
        self.record.parent = parent.digest

    def _train_phase(self, name: PhaseName, monitor: Monitor, stop: threading.Event) -> None:
        budget: PhaseConfig = getattr(self.config, name)
        spent: Spent = getattr(self.record, name)
        if (fraction := spent.fraction_of(budget)) >= 1:
            return
        (self.folder / EVALUATION_FILE).unlink(missing_ok=True)  # It is of the earlier weights.
        monitor.begin(name, fraction)
        began = time.monotonic() - spent.seconds
        with closing(self._open_phase(name, spent)) as phase:
            while fraction < 1 and not stop.is_set():
                samples, scalars = phase.step(fraction)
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
        return PHASES[name](self.config, self.network, self.optimiser, seed)

    def validate(self, phase: PhaseName) -> Validation:
        """Play the validation games, and keep the network if none has played them better."""
        player = self.network.copy_on_cpu()
        match = match_for(self.config, NetworkPolicy(player))
        rows = list(play_games(match, validation_seeds(self.config), self.workers))
        summary = summarise(rows, self.config.side)
        point = Validation(
            phase=phase,
            samples=self.record.samples,
            seconds=self.record.seconds,
            games=summary.games,
            wins=summary.wins,
            mean_return=summary.mean_return or 0.0,
            mean_cures=summary.mean_cures or 0.0,
        )
        self.record.curve.append(point)
        if self.record.best is point:
            self.best = player.state_dict()
        return point


def check_resumable(folder: Path, stored: Config, wanted: Config) -> None:
    for key in FIXED_ON_RESUME:
        if getattr(wanted, key) != getattr(stored, key):
            raise RunError(f"`{key}` cannot change when {folder} is resumed")


@contextmanager
def _postponed_stop() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C or SIGTERM into a flag, so that no update is cut in half."""
    stop = threading.Event()
    on_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if on_main_thread else ()

    def request_stop(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    handlers = {number: signal.signal(number, request_stop) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
