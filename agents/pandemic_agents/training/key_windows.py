"""Training games that ask for Events only at their key moments.

In the exact game, over a third of all decisions are windows in which nearly every answer is a
pass. Most training games can do without them, and the others teach the network to pass there.
"""

from pandemic_agents.checkpoints.config import Config


def with_key_windows(config: Config, share: float) -> Config:
    """The config with `event_windows: key` in this share of its games."""
    if not share:
        return config
    entries = [
        entry.options.as_dict() | changes | {"weight": entry.weight * part, "name": entry.name}
        for entry in config.setup.resolve().entries
        for changes, part in (({"event_windows": "key"}, share), ({}, 1 - share))
    ]
    for entry in entries:
        entry.pop("game", None)
    options = {"game": config.game, "mix": entries}
    return config.model_copy(update={"preset": None, "options": options})
