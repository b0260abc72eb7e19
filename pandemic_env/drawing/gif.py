"""Steps as the frames of a GIF, each with a caption."""

from collections.abc import Sequence
from io import BytesIO

from PIL import Image, ImageColor

from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import Block, Panel, heading, label, words
from pandemic_env.drawing.raster import rasterise
from pandemic_env.drawing.shapes import Scene, group
from pandemic_env.drawing.steps import Line, Step

# The comment in each file, by which `is_replay_gif` recognises a GIF that we wrote.
SIGNATURE = b"A replay drawn by pandemic-env"

_CAPTION = 104
_MARGIN = 6
_LONGEST_TITLE = 100
_HOLD_AT_THE_END = 4  # in steps


def _caption(lines: Sequence[Line]) -> list[Block]:
    """Lines of the log as words to lay out. Moves are bold, and what the rules did is plain."""
    blocks: list[Block] = []
    for line in lines:
        blocks += [label("•", colour=style.LINK)] if blocks else []
        said = [label(word, bold=True) for word in str(line).split()]
        blocks += said if line.agent else words(line.words)
    return blocks


def captioned(step: Step, number: int, steps: int, title: str) -> Scene:
    scene = step.scene
    name = heading(f"Step {number} of {steps}", style.clipped(title, _LONGEST_TITLE))
    panel = Panel(name, [_caption(step.lines)]).sized(scene.width - 2 * _MARGIN, _CAPTION - _MARGIN)
    pieces = group(scene.pieces, panel.at(_MARGIN, scene.height))
    return scene._replace(height=scene.height + _CAPTION, pieces=pieces)


def _palette(scenes: Sequence[Scene], scale: float) -> Image.Image:
    """One palette for all frames, so that unchanged pixels don't flicker or get stored again."""
    samples = [rasterise(scenes[at], scale) for at in (0, len(scenes) // 2, -1)]
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * height))
    # One entry stays free for the pixels that a frame leaves as they were.
    palette = sheet.quantize(255 - len(style.FILLS), Image.Quantize.MAXCOVERAGE)
    exact = [level for colour in style.FILLS for level in ImageColor.getrgb(colour)]
    palette.putpalette([*exact, *(palette.getpalette() or [])])
    return palette


def animate(steps: Sequence[Step], title: str, scale: float, seconds: float) -> bytes:
    scenes = [captioned(step, number, len(steps), title) for number, step in enumerate(steps, 1)]
    palette = _palette(scenes, scale)
    frames = (
        rasterise(s, scale).quantize(palette=palette, dither=Image.Dither.NONE) for s in scenes
    )
    times = [round(1000 * seconds)] * len(scenes)
    times[-1] *= _HOLD_AT_THE_END
    file = BytesIO()
    next(frames).save(
        file, "GIF", save_all=True, append_images=frames, duration=times, loop=0, comment=SIGNATURE
    )
    return file.getvalue()
