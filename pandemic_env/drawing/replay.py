"""A replay as one HTML page or as a GIF, from an agent's view or showing everything."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from pandemic_env.drawing.gif import SIGNATURE, animate
from pandemic_env.drawing.pictures import checked_scale
from pandemic_env.drawing.shapes import group
from pandemic_env.drawing.steps import Telling
from pandemic_env.drawing.svg import ShapeTable, document
from pandemic_env.engine.replay import Replay
from pandemic_env.errors import OptionError

GIF_SCALE = 0.75
GIF_SECONDS = 1.0
# Browsers slow down frames that are any shorter.
LEAST_SECONDS, MOST_SECONDS = 0.02, 60
_TITLES = {"board": "Pandemic", "dice": "Pandemic: The Cure"}
# A line of the page's template that no other page has.
_PAGE_SIGNATURE = b'\n<main id="board" role="img" aria-label="The game after this step">'


@cache
def _template() -> Template:
    loader = PackageLoader("pandemic_env.drawing", "page")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template("replay.html")


def replay_page(replay: Replay, agent: str | None = None, title: str = "") -> str:
    """A document that steps through the game, and needs no network.

    With an agent or a side, it holds nothing that they didn't know.
    """
    telling, table = Telling(replay, agent), ShapeTable()
    steps = telling.steps()
    frames = [(step.turn, table.add(step.scene.pieces), step.lines) for step in steps]
    return _template().render(
        title=title or _TITLES[telling.game.rules.name],
        board=document(steps[0].scene._replace(pieces=group())),
        data={"shapes": table.rows, "steps": frames},
    )


def replay_gif(
    replay: Replay,
    agent: str | None = None,
    title: str = "",
    *,
    scale: float = GIF_SCALE,
    seconds: float = GIF_SECONDS,
) -> bytes:
    """An animation that shows each step for so many seconds, with its words underneath."""
    checked_scale(scale)
    if not isinstance(seconds, int | float) or not LEAST_SECONDS <= seconds <= MOST_SECONDS:
        raise OptionError(f"seconds is from {LEAST_SECONDS} to {MOST_SECONDS}, not {seconds!r:.60}")
    return animate(Telling(replay, agent).steps(), title, scale, seconds)


def is_replay_page(content: bytes) -> bool:
    """Whether a file holds what `replay_page` gives."""
    return content.startswith(b"<!DOCTYPE html>") and _PAGE_SIGNATURE in content


def is_replay_gif(content: bytes) -> bool:
    """Whether a file holds what `replay_gif` gives."""
    return content.startswith(b"GIF89a") and SIGNATURE in content
