"""Whose eyes a picture is drawn through, and the two lines that say so at its top."""

from typing import NamedTuple

from pandemic_env.core.state import BaseState
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import Block, fit, label


class Sight(NamedTuple):
    viewer: int | None  # None for the referee, who sees everything
    prompt: str | None  # what is being asked, if the picture is to say


def banner(s: BaseState, sight: Sight, headline: str, width: float) -> Block:
    agents = s.seating.agents
    line = "Everything shown" if sight.viewer is None else f"As {agents[sight.viewer]} sees it"
    if sight.prompt is not None:
        line += f" · {agents[s.stack[-1].seat]} decides: {style.spoken(sight.prompt)}"
    lines = [fit([[label(headline, 20, bold=True)]], width, 24)]
    lines += [fit([[label(line, 14, style.MUTED)]], width, 18)]
    return fit([[line] for line in lines], width + 1, 48)
