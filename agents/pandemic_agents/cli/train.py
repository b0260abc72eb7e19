"""`pandemic-env train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from joblib import cpu_count
from typer import Exit, Option

from pandemic_agents.checkpoints.config import Config, load_config, make_config
from pandemic_agents.checkpoints.record import read_record, stored_config
from pandemic_agents.cli.flags import INTERRUPTED, PositionFlag, RayFlag, announced_ray
from pandemic_agents.distributed.workers import MAX_WORKERS
from pandemic_agents.errors import needs_extra
from pandemic_agents.evaluation.description import describe
from pandemic_agents.output.console import ERR, OUT, shell_command
from pandemic_agents.output.folders import locked
from pandemic_agents.settings.reading import parse_settings
from pandemic_agents.training.folders import latest_folder, unused_folder

if TYPE_CHECKING:
    from pandemic_agents.training.league import League
    from pandemic_agents.training.trainer import Run


def train(
    config: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="A YAML file, or the name of a shipped config. Without this flag, the config "
            "called `default` is used.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The run's folder. Default: a new one under runs/."),
    ] = None,
    preset: Annotated[
        str | None, Option(help="Replace the config's preset, and keep its options.")
    ] = None,
    game: Annotated[str | None, Option(help="Replace the config's game: board or dice.")] = None,
    position: PositionFlag = None,
    seed: Annotated[int | None, Option(min=0, help="Replace the config's seed.")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Continue the run in --out, or the latest under runs/.")
    ] = False,
    device: Annotated[
        str | None, Option(help="Where to train the network: cpu, cuda or cuda:N.")
    ] = None,
    workers: Annotated[
        int | None,
        Option(
            min=1,
            max=MAX_WORKERS,
            help="The number of processes that play games. Default: the config's.",
        ),
    ] = None,
    ray: RayFlag = None,
    settings: Annotated[
        list[str] | None,
        Option(
            "--set",
            metavar="KEY=VALUE",
            help="Replace a setting of the config, as in ppo.minutes=20. May be repeated.",
        ),
    ] = None,
) -> None:
    """Train a network, and evaluate it on unseen games."""
    changes = parse_settings(
        settings,
        preset=preset,
        game=game,
        position=position,
        seed=seed,
        device=device,
        workers=workers,
    )
    name = Path(config).stem if config else None
    folder = out or (latest_folder(name) if resume else unused_folder(name or "default"))
    stored = stored_config(folder) if resume else None
    if stored and config is None:
        chosen = make_config(stored.model_dump(), changes)
    else:
        chosen = load_config(config or "default", changes)
    kind = _run_class(chosen)
    if chosen.rllib and ray is None:
        ray = "local"
    with announced_ray(ray, min(chosen.workers, cpu_count()) if ray == "local" else None):
        started = None if resume else kind.start(chosen, folder)
        try:
            with locked(folder):
                # Read under the lock, so that no other command saves a later checkpoint meanwhile.
                run = started or kind.resume(folder, chosen)
                OUT.print(f"{'Resuming' if resume else 'Training'} {chosen.side} in {folder}")
                _announce_setup(chosen)
                if stored:
                    _announce_changes(stored.model_dump(), run.config.model_dump())
                run.train()
                report = run.evaluate()
        except KeyboardInterrupt:
            ERR.print(f"Stopped. To continue, run: {_resume_command(folder, ray)}")
            raise Exit(INTERRUPTED) from None
    report.show()
    league = chosen.league.generations
    if not league:
        _announce_if_unimproved(folder)
    kept = "generations and league.png" if league else "network, curve.png and evaluation.json"
    OUT.print(f"The {kept} are in {folder}")
    if report.summary.failed:
        raise Exit(1)


def _resume_command(folder: Path, ray: str | None) -> str:
    """The command that resumes the run. It repeats `--ray`, which the config does not store."""
    return shell_command("train", "--resume", "--out", folder, *(["--ray", ray] if ray else []))


def _announce_setup(config: Config) -> None:
    mix = config.setup.resolve()
    rewards = " and ".join(sorted({entry.options.reward for entry in mix.entries}))
    against = f", against {config.opponent or 'random'}" if len(mix.sides) > 1 else ""
    OUT.print(f"Set-up: {describe(mix, config.position)}, {rewards} reward{against}")


def _announce_if_unimproved(folder: Path) -> None:
    record = read_record(folder)
    if record.samples and record.best and not record.best.samples:
        OUT.print("The run kept its first weights: no later network beat them in validation.")


def _announce_changes(old: dict[str, Any], new: dict[str, Any], section: str = "") -> None:
    """Print each changed setting, since resuming with `--config` drops earlier `--set` values."""
    for key in sorted(old.keys() | new.keys()):
        before, after = old.get(key, "not set"), new.get(key, "not set")
        if isinstance(before, dict) and isinstance(after, dict):
            _announce_changes(before, after, f"{section}{key}.")
        elif before != after:
            OUT.print(f"{section}{key} was {before}, and is now {after}")


def _run_class(config: Config) -> "type[Run | League]":
    if config.rllib:
        with needs_extra("train", "ray"):
            from pandemic_agents.training.rllib.run import RllibRun
        return RllibRun
    with needs_extra("train"):
        from pandemic_agents.training.league import League
        from pandemic_agents.training.trainer import Run
    return League if config.league.generations else Run
