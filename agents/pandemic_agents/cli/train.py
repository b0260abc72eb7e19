"""`pandemic-env train`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from joblib import cpu_count
from typer import Exit, Option

from pandemic_agents.checkpoints.config import Config, load_config, make_config
from pandemic_agents.checkpoints.record import stored_config
from pandemic_agents.cli.flags import INTERRUPTED, RayFlag, announced_ray
from pandemic_agents.console import ERR, OUT
from pandemic_agents.errors import needs_extra
from pandemic_agents.folders import locked
from pandemic_agents.training.folders import latest_folder, unused_folder

if TYPE_CHECKING:
    from pandemic_agents.training.league import League
    from pandemic_agents.training.trainer import Run


def train(
    config: Annotated[
        str | None,
        Option(metavar="FILE", help="A YAML file, or a shipped config's name. By default default."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The run's folder. By default a new one under runs/."),
    ] = None,
    seed: Annotated[int | None, Option(min=0, help="Replace the config's seed.")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Continue the run in --out, or the latest under runs/.")
    ] = False,
    device: Annotated[str | None, Option(help="cpu, cuda or cuda:N.")] = None,
    ray: RayFlag = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Replace a setting, as in ppo.minutes=20."),
    ] = None,
) -> None:
    """Train a network, and evaluate it on unseen games."""
    flags = {"seed": seed, "device": device}
    changes = [f"{key}={json.dumps(value)}" for key, value in flags.items() if value is not None]
    changes = [*(settings or []), *changes]
    name = Path(config).stem if config else None
    folder = out or (latest_folder(name) if resume else unused_folder(name or "default"))
    stored = stored_config(folder) if resume else None
    if stored and config is None:
        chosen = make_config(stored.model_dump(), changes)
    else:
        chosen = load_config(config or "default", changes)
    kind = _kind_of_run(chosen)
    if chosen.rllib and ray is None:
        ray = "local"
    with announced_ray(ray, min(chosen.workers, cpu_count()) if ray == "local" else None):
        run = kind.resume(folder, chosen) if resume else kind.start(chosen, folder)
        OUT.print(f"{'Resuming' if resume else 'Training'} {chosen.side} in {folder}")
        if stored:
            _announce_changes(stored.model_dump(), chosen.model_dump())
        try:
            with locked(folder):
                run.train()
                report = run.evaluate()
        except KeyboardInterrupt:
            ERR.print(f"Stopped. To continue, train with --resume --out {folder}")
            raise Exit(INTERRUPTED) from None
    report.show()
    league = chosen.league.generations
    kept = "generations and league.png" if league else "network, curve.png and evaluation.json"
    OUT.print(f"The {kept} are in {folder}")
    if report.summary.failed:
        raise Exit(1)


def _announce_changes(old: dict[str, Any], new: dict[str, Any], section: str = "") -> None:
    """With `--config`, a resumed run loses its earlier `--set`s, which should not pass unseen."""
    for key in sorted(old.keys() & new.keys()):
        if isinstance(old[key], dict) and isinstance(new[key], dict):
            _announce_changes(old[key], new[key], f"{section}{key}.")
        elif old[key] != new[key]:
            OUT.print(f"{section}{key} was {old[key]}, and is now {new[key]}")


def _kind_of_run(config: Config) -> "type[Run | League]":
    if config.rllib:
        with needs_extra("train", "ray"):
            from pandemic_agents.rllib.run import RllibRun
        return RllibRun
    with needs_extra("train"):
        from pandemic_agents.training.league import League
        from pandemic_agents.training.trainer import Run
    return League if config.league.generations else Run
