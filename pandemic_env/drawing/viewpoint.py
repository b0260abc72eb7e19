"""Whose view a picture shows, and the two lines at its top that say so."""

from typing import NamedTuple

from pandemic_env.core.state import BaseState
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import Block, fit, label


class Viewpoint(NamedTuple):
    """The seat whose view a picture shows, and the prompt that the picture names."""

    viewer: int | None  # None for the referee, who sees everything
    prompt: str | None  # None if the picture should not say what is being asked


def banner(s: BaseState, viewpoint: Viewpoint, headline: str, width: float) -> Block:
    agents = s.seating.agents
    line = (
        "Everything shown" if viewpoint.viewer is None else f"As {agents[viewpoint.viewer]} sees it"
    )
    if viewpoint.prompt is not None:
        line += f" · {agents[s.stack[-1].seat]} decides: {style.spoken(viewpoint.prompt)}"
    lines = [fit([[label(headline, 20, bold=True)]], width, 24)]
    lines += [fit([[label(line, 14, style.MUTED)]], width, 18)]
    return fit([[line] for line in lines], width + 1, 48)
