"""What may change when a run is resumed."""

from pathlib import Path
from typing import Final

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.errors import RunError

FIXED_ON_RESUME: Final = ("game", "position", "side", "rllib", "seed", "network")


def config_for_resuming(folder: Path, stored: Config, wanted: Config | None) -> Config:
    """Return `wanted` with the `start_from` that the run began with, or `stored` if it is None.

    Raises:
        RunError: If `wanted` is for another game or another network.
    """
    if wanted is None:
        return stored
    changed = [key for key in FIXED_ON_RESUME if getattr(wanted, key) != getattr(stored, key)]
    if not changed and _games(wanted) != _games(stored):
        changed = ["preset" if wanted.preset != stored.preset else "options"]
    if not changed and wanted.start_from not in (None, stored.start_from):
        changed = ["start_from"]
    if changed:
        raise RunError(
            f"`{changed[0]}` cannot change when {folder} is resumed: leave it as it was, or start "
            "a new run, which can take this one's network with `start_from`"
        )
    return wanted.model_copy(update={"start_from": stored.start_from})


def _games(config: Config) -> object:
    """The games that are dealt, however the preset and the options spell them."""
    return [(entry.options, entry.weight) for entry in config.setup.resolve().entries]
