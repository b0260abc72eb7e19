"""Checking the output file of a script in `benchmarks/` or `tools/`, before it does any work."""

from collections.abc import Callable
from pathlib import Path

import typer

from pandemic_agents.errors import ConfigError
from pandemic_agents.output.files import prepare_output


def check_output(path: Path, flag: str, kind: str, is_ours: Callable[[bytes], object]) -> None:
    """Call `prepare_output`, and report a refusal as Typer reports any other bad flag."""
    try:
        prepare_output(path, flag, kind, is_ours)
    except ConfigError as error:
        raise typer.BadParameter(str(error)) from None
