"""What may change when a run is resumed."""

from pathlib import Path
from typing import Final

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.errors import RunError
from pandemic_agents.training.network_choice import network_like

FIXED_ON_RESUME: Final = (
    "game",
    "position",
    "side",
    "other_sides",
    "share_network",
    "rllib",
    "seed",
)


def config_for_resuming(folder: Path, stored: Config, wanted: Config | None) -> Config:
    """Return `wanted`, or `stored` if it is None, with the run's own network and `start_from`.

    Raises:
        RunError: If `wanted` is for another game or another network.
        AgentError: If the run has the user's own class, and `wanted` does not carry that class.
    """
    wanted = wanted or stored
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
    network = network_like(stored, folder, wanted.network, "`network` cannot change on resuming")
    return wanted.model_copy(update={"start_from": stored.start_from, "network": network})


def _games(config: Config) -> object:
    """The games that are dealt, however they are spelt and whatever their reward."""
    entries = config.setup.resolve().entries
    return [(entry.options.as_dict() | {"reward": None}, entry.weight) for entry in entries]
