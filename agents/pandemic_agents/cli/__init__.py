"""The `pandemic-env` command."""

import sys
from collections.abc import Sequence
from pathlib import Path

import typer

from pandemic_agents.cli.evaluate import evaluate
from pandemic_agents.cli.play import play
from pandemic_agents.cli.replay import replay
from pandemic_agents.cli.train import train
from pandemic_agents.console import ERR
from pandemic_agents.names import is_import_path
from pandemic_env.errors import PandemicError

app = typer.Typer(
    help="Train and evaluate agents for Pandemic.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(train)
app.command()(evaluate)
app.command()(replay)
app.command()(play)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. A user's mistake ends it with one message and no traceback."""
    # An installed script does not search the working directory for `module:callable`.
    if any(is_import_path(word.rpartition("=")[2]) for word in arguments or sys.argv[1:]):
        sys.path.append(str(Path.cwd()))
    try:
        app(arguments, prog_name="pandemic-env")
    except (PandemicError, OSError) as error:
        ERR.print(f"Error: {error}")
        sys.exit(1)
