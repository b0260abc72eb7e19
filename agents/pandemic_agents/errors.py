"""The mistakes that a user can make with agents, configs and runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import distributions

from pandemic_env.errors import PandemicError

TRAIN_EXTRA = ("torch", "stable_baselines3", "sb3_contrib", "safetensors", "tensorboard")
RAY_EXTRA = ("ray", "tree", "lz4", "ormsgpack", "pandas", "pyarrow")
EXTRAS = {"train": TRAIN_EXTRA, "ray": RAY_EXTRA}


class AgentError(PandemicError):
    """A name that gives no policy."""


class ConfigError(PandemicError):
    """A training config, or a setting on the command line, that cannot be used."""


class RunError(PandemicError):
    """A run folder that cannot be read, continued or written."""


class DivergenceError(RunError):
    """A network whose weights or outputs are no longer finite numbers."""


class WorkerDiedError(RunError):
    """A worker process that ended before its job did."""

    def __str__(self) -> str:
        return "a worker died, perhaps in a policy or for lack of memory"


class ClusterError(PandemicError):
    """A Ray that cannot be started or joined, or that cannot do a job."""


@contextmanager
def needs_extra(*extras: str) -> Iterator[None]:
    """Turn a failed import of an optional library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        library = str(error.name).partition(".")[0]
        if not any(library in EXTRAS[extra] for extra in extras):
            raise
        # For a package that is installed, pip only adds what the extra needs.
        project = "pandemic-env" if any(distributions(name="pandemic-env")) else "."
        command = f'pip install "{project}[{",".join(extras)}]"'
        raise AgentError(f"this needs {library}: install it with `{command}`") from error
