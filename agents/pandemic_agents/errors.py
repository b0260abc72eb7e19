"""The mistakes that a user can make with agents, configs and runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from pandemic_env.errors import PandemicError

TRAIN_EXTRA = ("torch", "stable_baselines3", "sb3_contrib", "safetensors", "tensorboard")


class AgentError(PandemicError):
    """A name that gives no policy."""


class ConfigError(PandemicError):
    """A training config, or a setting on the command line, that cannot be used."""


class RunError(PandemicError):
    """A run folder that cannot be read, continued or written."""


@contextmanager
def needs_train_extra() -> Iterator[None]:
    """Turn a failed import of the learning stack into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in TRAIN_EXTRA:
            raise
        raise AgentError(
            f"networks need {error.name}: install it with `pip install 'pandemic-env[train]'`"
        ) from error
