"""A replay as one HTML page or as a GIF, from an agent's view or showing everything."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from pandemic_env.drawing.gif import SIGNATURE, animate
from pandemic_env.drawing.pictures import checked_scale
from pandemic_env.drawing.shapes import group
from pandemic_env.drawing.steps import ReplaySteps
from pandemic_env.drawing.svg import SharedShapes, document
from pandemic_env.engine.replay import Replay
from pandemic_env.errors import OptionError
from pandemic_env.formats.spelling import normalise

__all__ = ["replay_gif", "replay_page"]

GIF_SCALE = 0.75
GIF_SECONDS = 1.0
# Browsers slow down frames that are any shorter.
MIN_SECONDS, MAX_SECONDS = 0.02, 60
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
    """Draw a replay as one HTML page that steps through the game, and needs no network.

    Args:
        replay: The game, such as `game.replay()` or `Replay.load(path)`.
            If it records who played each seat, the page says so.
        agent: An agent or a side. The page then holds nothing of the game that they didn't know.
            With None it shows everything.
        title: The page's title. By default it is the name of the game.

    Returns:
        The text of the page.

    Raises:
        OptionError: `replay` is not a `Replay`, the agent is unknown, or the seats of the side hide
            their hands from each other.
        FileFormatError: The replay can't be played.

    Example:
        >>> from pandemic_env import Game
        >>> from pandemic_env.drawing.replay import replay_page
        >>> replay_page(Game.new(game="dice", seed=0).replay(), "player_0")[:15]
        '<!DOCTYPE html>'
    """
    replay_steps, shapes = ReplaySteps(replay, agent), SharedShapes()
    steps = replay_steps.steps()
    frames = [(step.turn, shapes.add(step.scene.pieces), step.lines) for step in steps]
    return _template().render(
        title=title or _TITLES[replay_steps.game.rules.name],
        seats_by_name=_seats_by_name(replay, replay_steps.game.agents),
        board=document(steps[0].scene._replace(pieces=group())),
        data={"shapes": shapes.rows, "steps": frames},
    )


def _seats_by_name(replay: Replay, seats: Sequence[str]) -> dict[str, list[str]]:
    """Each name that the replay records, with the seats that it played."""
    names = {normalise(seat): name for seat, name in (replay.played_by or {}).items()}
    grouped = defaultdict(list)
    for seat in seats:
        if name := names.get(seat):
            grouped[name].append(seat)
    return grouped


def replay_gif(
    replay: Replay,
    agent: str | None = None,
    title: str = "",
    *,
    scale: float = GIF_SCALE,
    seconds: float = GIF_SECONDS,
) -> bytes:
    """Draw a replay as an animated GIF, with each step's lines of the log under its picture.

    Args:
        replay: The game, such as `game.replay()` or `Replay.load(path)`.
        agent: An agent or a side, to show only what they knew. With None it shows everything.
        title: Text to add to each step's caption.
        scale: The size, from 0.25 to 4, as in `picture`.
        seconds: How long each step is shown, from 0.02 to 60.

    Returns:
        The bytes of a GIF file.

    Raises:
        OptionError: `scale` or `seconds` is out of range, or as in `replay_page`.
        FileFormatError: The replay can't be played.

    Example:
        >>> from pandemic_env import Game
        >>> from pandemic_env.drawing.replay import replay_gif
        >>> replay_gif(Game.new(game="dice", seed=0).replay(), scale=0.25)[:6]
        b'GIF89a'
    """
    checked_scale(scale)
    if not isinstance(seconds, int | float) or not MIN_SECONDS <= seconds <= MAX_SECONDS:
        raise OptionError(f"seconds is from {MIN_SECONDS} to {MAX_SECONDS}, not {seconds!r:.60}")
    return animate(ReplaySteps(replay, agent).steps(), title, scale, seconds)


def is_replay_page(content: bytes) -> bool:
    """Whether a file holds what `replay_page` gives."""
    return content.startswith(b"<!DOCTYPE html>") and _PAGE_SIGNATURE in content


def is_replay_gif(content: bytes) -> bool:
    """Whether a file holds what `replay_gif` gives."""
    return content.startswith(b"GIF89a") and SIGNATURE in content
