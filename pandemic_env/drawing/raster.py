"""Scenes as pixels. Pillow doesn't smooth edges, so each shape is drawn large once, and reduced."""

from collections.abc import Callable
from functools import lru_cache, partial
from math import ceil, floor
from typing import NamedTuple

from PIL import Image, ImageDraw

from pandemic_env.drawing import style
from pandemic_env.drawing.fonts import BASELINE, extent, font
from pandemic_env.drawing.shapes import Box, Group, Leaf, Path, Scene, Text, leaves

_FINE = 4
_MARGIN = 2


class _Stencil(NamedTuple):
    colour: str
    mask: Image.Image
    left: int
    top: int


class _Sheet(NamedTuple):
    """An enlarged mask, and the way from a shape's points to its pixels."""

    pen: ImageDraw.ImageDraw
    zoom: float
    x: float
    y: float

    def point(self, x: float, y: float) -> tuple[float, float]:
        return x * self.zoom + self.x, y * self.zoom + self.y


def _bounds(leaf: Leaf) -> tuple[float, float, float, float]:
    if isinstance(leaf, Path):
        xs, ys = zip(*leaf.points, strict=True)
        return min(xs) - leaf.line, min(ys) - leaf.line, max(xs) + leaf.line, max(ys) + leaf.line
    width, height = extent(leaf) if isinstance(leaf, Text) else (leaf.width, leaf.height)
    return 0, 0, width, height


def _stencil(
    leaf: Leaf,
    scale: float,
    shift: tuple[float, float],
    colour: str,
    draw: Callable[[_Sheet], None],
) -> _Stencil:
    x0, y0, x1, y1 = (edge * scale for edge in _bounds(leaf))
    left, top = floor(x0) - _MARGIN, floor(y0) - _MARGIN
    width, height = ceil(x1) + _MARGIN - left, ceil(y1) + _MARGIN - top
    mask = Image.new("L", (width * _FINE, height * _FINE))
    x, y = (shift[0] - left) * _FINE, (shift[1] - top) * _FINE
    draw(_Sheet(ImageDraw.Draw(mask), scale * _FINE, x, y))
    return _Stencil(colour, mask.reduce(_FINE), left, top)


def _write(text: Text, sheet: _Sheet) -> None:
    face = font(round(text.size * sheet.zoom, 1), text.bold)
    sheet.pen.text(sheet.point(0, text.size * BASELINE), text.text, 255, face, anchor="ls")


def _rectangle(box: Box, sheet: _Sheet, outline: bool) -> None:
    (x0, y0), (x1, y1) = sheet.point(0, 0), sheet.point(box.width, box.height)
    corners = round(x0), round(y0), round(x1) - 1, round(y1) - 1
    line = max(1, round(box.line * sheet.zoom))
    radius = round(box.radius * sheet.zoom)
    sheet.pen.rounded_rectangle(corners, radius, None if outline else 255, 255, line)


def _path(path: Path, sheet: _Sheet, outline: bool) -> None:
    points = [sheet.point(x, y) for x, y in path.points]
    if outline:
        points += points[:2] if path.fill else []
        sheet.pen.line(points, 255, max(1, round(path.line * sheet.zoom)), joint="curve")
    else:
        sheet.pen.polygon(points, 255)


def _cut_stencils(leaf: Leaf, scale: float, shift: tuple[float, float]) -> list[_Stencil]:
    if isinstance(leaf, Text):
        return [_stencil(leaf, scale, shift, leaf.colour, partial(_write, leaf))]
    draw = partial(_rectangle, leaf) if isinstance(leaf, Box) else partial(_path, leaf)
    return [
        _stencil(leaf, scale, shift, colour, partial(draw, outline=outline))
        for colour, outline in [(leaf.fill, False), (leaf.stroke, True)]
        if colour
    ]


_stencils = lru_cache(maxsize=4096)(_cut_stencils)


def _paint(image: Image.Image, shapes: Group, scale: float, keep: bool) -> None:
    """Shapes start on whole pixels, for sharp edges. Text may start on halves, to be centred."""
    for leaf, x, y, zoom in leaves(shapes, scale=scale):
        steps = 2 if isinstance(leaf, Text) else 1
        (left, across), (top, down) = (divmod(round(at * steps), steps) for at in (x, y))
        cut = _stencils if keep else _cut_stencils
        for stencil in cut(leaf, zoom, (across / steps, down / steps)):
            image.paste(stencil.colour, (left + stencil.left, top + stencil.top), stencil.mask)


@lru_cache(maxsize=4)
def _backdrop(backdrop: Group, width: int, height: int, scale: float) -> Image.Image:
    # Video encoders need even sides.
    size = 2 * round(width * scale / 2), 2 * round(height * scale / 2)
    image = Image.new("RGB", size, style.PAPER)
    _paint(image, backdrop, scale, keep=False)
    return image


def rasterise(scene: Scene, scale: float = 1) -> Image.Image:
    image = _backdrop(scene.backdrop, scene.width, scene.height, scale).copy()
    _paint(image, scene.pieces, scale, keep=True)
    return image
