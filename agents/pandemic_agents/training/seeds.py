"""Training one config with several seeds. Each seed's run is an ordinary one, in `seed-K`."""

import os
import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, Self

from pydantic import BaseModel, ValidationError
from rich.table import Table

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.checkpoints.record import (
    SEEDS_FILE,
    SeedsRecord,
    read_record,
    read_seeds,
    stored_config,
)
from pandemic_agents.errors import RunError
from pandemic_agents.evaluation.report import rate_cell
from pandemic_agents.output.console import OUT
from pandemic_agents.output.folders import locked, require_unused
from pandemic_agents.training.checks import checked
from pandemic_agents.training.folders import has_run, require_no_run
from pandemic_agents.training.hardware import find_device
from pandemic_agents.training.network_choice import with_network_chosen
from pandemic_agents.training.resuming import config_for_resuming
from pandemic_agents.training.trainer import EVALUATION_FILE
from pandemic_env.errors import FileFormatError
from pandemic_env.formats.files import read_json, write_json
from pandemic_env.formats.spelling import counted

if TYPE_CHECKING:
    from pandemic_agents.training.launch import Launch
    from pandemic_agents.training.league import League
    from pandemic_agents.training.trainer import Run

# A finished run is not opened again for a change in these.
WITHOUT_EFFECT_WHEN_FINISHED: Final = {"workers", "learners", "threads", "device"}


class Evaluation(BaseModel):
    """What is shown of a run's `evaluation.json`."""

    games: int
    wins: int
    failed: int
    failures: list[dict[str, Any]]


@dataclass(frozen=True)
class SeedRuns:
    """The runs of a launch that has `seeds`. Their shared config is kept in `seeds.json`.

    So a setting that changes on resuming reaches every seed, even if that command is stopped too.
    """

    launch: "Launch"
    record: SeedsRecord

    @classmethod
    def run(cls, launch: "Launch", count: int) -> list[dict[str, Any]]:
        """Train and evaluate each seed that is not finished. Returns the games that failed."""
        if launch.stored:
            with locked(launch.folder):
                return cls._resumed(launch, count)._finish()
        require_no_run(launch.folder)
        runs = cls(launch, SeedsRecord(config=with_network_chosen(launch.config), seeds=count))
        # Starting a run finds the config's mistakes before it makes any folder.
        first = runs._launch_of(runs.seeds[0])
        started = launch.kind.start(first.config, first.folder)
        with locked(launch.folder):
            require_unused(launch.folder, leftovers=[first.folder])
            return runs._finish(started)

    @classmethod
    def _resumed(cls, launch: "Launch", count: int) -> Self:
        stored = cls(launch, read_seeds(launch.folder))
        config = config_for_resuming(launch.folder, stored.record.config, launch.config)
        find_device(checked(config).device)  # A mistake must not be saved.
        if dropped := [seed for seed in stored.seeds[count:] if has_run(stored._folder_of(seed))]:
            raise RunError(
                f"{counted(count, 'seed')} would leave out {stored._folder_of(dropped[-1])}, which "
                "has been begun: leave out --seeds, or move that folder away"
            )
        finished = stored.record.finished if _are_alike(config, stored.record.config) else []
        return cls(launch, SeedsRecord(config=config, seeds=count, finished=finished))

    @property
    def seeds(self) -> range:
        first = self.record.config.seed
        return range(first, first + self.record.seeds)

    def _finish(self, started: "Run | League | None" = None) -> list[dict[str, Any]]:
        self.record.finished = list(filter(self._is_finished, self.seeds))
        self._save()
        for number, seed in enumerate(self.seeds, 1):
            title = f"Seed {seed} ({number} of {len(self.seeds)})"
            if seed in self.record.finished:
                OUT.print(f"{title} is finished")
                continue
            OUT.print(title)
            launch = self._launch_of(seed)
            failures = (replace(launch, stored=None) if started else launch).run_one(started)
            started = None
            if not failures:
                self.record.finished.append(seed)
                self._save()
        evaluations = {seed: self._evaluation_of(seed) for seed in self.seeds}
        self._show(evaluations)
        return [failure for each in evaluations.values() for failure in each.failures]

    def _is_finished(self, seed: int) -> bool:
        """Not if the user has since removed its run, or resumed it alone with other settings."""
        if seed not in self.record.finished:
            return False
        launch = self._launch_of(seed)
        is_evaluated = (self._agent_of(seed) / EVALUATION_FILE).is_file()
        return is_evaluated and bool(launch.stored and _are_alike(launch.stored, launch.config))

    def _launch_of(self, seed: int) -> "Launch":
        folder = self._folder_of(seed)
        stored = stored_config(folder) if has_run(folder) else None
        config = self.record.config.with_value("seed", seed)
        return replace(self.launch, folder=folder, config=config, stored=stored, seeds=None)

    def _folder_of(self, seed: int) -> Path:
        return self.launch.folder / f"seed-{seed}"

    def _runs_of(self, seed: int) -> list[Path]:
        """The runs that trained a seed's network, in order. A league has one in each generation."""
        config, folder = self.record.config, self._folder_of(seed)
        if not (last := config.league.generations):
            return [folder]
        return [folder / f"generation-{number}" / config.side for number in range(last + 1)]

    def _agent_of(self, seed: int) -> Path:
        return self._runs_of(seed)[-1]

    def _evaluation_of(self, seed: int) -> Evaluation:
        path = self._agent_of(seed) / EVALUATION_FILE
        try:
            return Evaluation.model_validate(read_json(path))
        except (FileFormatError, ValidationError):
            raise RunError(f"{path} is damaged: remove it, and resume to play it again") from None

    def _save(self) -> None:
        write_json(self.launch.folder / SEEDS_FILE, self.record.model_dump(mode="json"))

    def _show(self, evaluations: dict[int, Evaluation]) -> None:
        """The samples differ under a budget of minutes, or if a seed was trained further alone."""
        wins = f"Wins of {self.record.config.side} (95% interval)"
        table = Table("Seed", "Samples", "Games", wins)
        for seed, each in evaluations.items():
            samples = sum(read_record(run).samples for run in self._runs_of(seed) if has_run(run))
            games = f"{each.games:,}" + (f", {each.failed:,} failed" if each.failed else "")
            table.add_row(str(seed), f"{samples:,}", games, rate_cell(each.wins, each.games))
        OUT.print(table)
        OUT.print("To enter these runs as one method, give `evaluate --suite` these flags:")
        OUT.print(shlex.join(self._suite_flags()))

    def _suite_flags(self) -> list[str]:
        """The method is named after the folder, without what would end the name or begin a call."""
        folder_name = Path(os.path.abspath(self.launch.folder)).name  # noqa: PTH100  Not a link's target.
        name = folder_name.translate(str.maketrans("=()", "---")).strip() or "ours"
        flags = [("--agent", f"{name}={self._agent_of(seed)}") for seed in self.seeds]
        if network := self.record.config.network.module:
            flags.append(("--network", network))
        return [word for flag in flags for word in flag]


def _are_alike(one: Config, other: Config) -> bool:
    first, second = (
        each.model_dump(mode="json", exclude=WITHOUT_EFFECT_WHEN_FINISHED) for each in (one, other)
    )
    return first == second
