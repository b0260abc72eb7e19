"""`pandemic-env replay`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pandemic_agents.errors import ConfigError
from pandemic_agents.output.console import OUT
from pandemic_agents.output.files import prepare_output
from pandemic_env.engine.replay import Replay
from pandemic_env.envs.rendering import EVERYTHING
from pandemic_env.formats.files import write_atomically
from pandemic_env.formats.spelling import normalise

_PAGES = (".html", ".htm")
_GIF = ".gif"


def replay(
    file: Annotated[Path, Argument(help="A replay or a save, as Game.save writes it.")],
    out: Annotated[
        Path | None,
        Option(help="The .html page or the .gif to write. Default: a new page beside FILE."),
    ] = None,
    view: Annotated[
        str,
        Option(
            metavar="AGENT|SIDE",
            help="Show only what this seat or side knew. By default everything is shown.",
        ),
    ] = EVERYTHING,
    title: Annotated[str, Option(help="A title to show with the game.")] = "",
    scale: Annotated[
        float | None, Option(help="The scale of a GIF's pictures, from 0.25 to 4. Default: 0.75.")
    ] = None,
    seconds: Annotated[
        float | None, Option(help="The seconds for which a GIF shows each step. Default: 1.")
    ] = None,
) -> None:
    """Turn a replay into a page or a GIF that steps through the game, with each move in words."""
    game = Replay.load(file)
    target = out or file.with_suffix(_PAGES[0])
    given = {"scale": scale, "seconds": seconds}
    gif_options = {name: value for name, value in given.items() if value is not None}
    _check_target(target, file, list(gif_options))
    if out is None and target.exists():
        raise ConfigError(
            f"{target} exists: give --out a new name, or that name to replace an earlier page"
        )
    content = _render(
        game, target, None if normalise(view) == EVERYTHING else view, title, gif_options
    )
    write_atomically(target, content)
    OUT.print(f"Wrote {target} ({len(content) / 1000:,.0f} kB)")


def _check_target(target: Path, file: Path, gif_options: list[str]) -> None:
    if target.is_dir():
        raise ConfigError(f"--out takes a file, and {target} is a folder")
    if target.suffix.lower() not in (*_PAGES, _GIF):
        raise ConfigError(f"--out takes a name that ends in .html or .gif, not {target}")
    if target.exists() and target.samefile(file):
        raise ConfigError(f"{target} is the replay itself: give another name with --out")
    if gif_options and target.suffix.lower() != _GIF:
        raise ConfigError(f"--{gif_options[0]} is only for a GIF; a page has controls of its own")


def _render(
    game: Replay, target: Path, agent: str | None, title: str, gif_options: dict[str, float]
) -> bytes:
    """Render the page or the GIF, after checking that `target` may be overwritten."""
    from pandemic_env.drawing import replay as drawing  # The other commands needn't import it.

    if target.suffix.lower() == _GIF:
        prepare_output(target, "--out", "a replay's GIF", drawing.is_replay_gif)
        return drawing.replay_gif(game, agent, title, **gif_options)
    prepare_output(target, "--out", "a replay page", drawing.is_replay_page)
    return drawing.replay_page(game, agent, title).encode(errors="replace")
