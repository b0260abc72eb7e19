"""Scenes as pixels. Pillow doesn't smooth edges, so each shape is drawn large once, and reduced."""

from collections.abc import Callable
from functools import lru_cache, partial
from math import ceil, floor
from typing import NamedTuple

from PIL import Image, ImageDraw

from pandemic_env.drawing import style
from pandemic_env.drawing.fonts import BASELINE, extent, font
from pandemic_env.drawing.shapes import Box, Group, Leaf, Path, Scene, Text, leaves

_SUPERSAMPLING = 4
_MARGIN = 2


class _Stencil(NamedTuple):
    """The pixels that one colour of a shape covers, and their offset from the shape's origin."""

    colour: str
    mask: Image.Image
    left: int
    top: int


class _Canvas(NamedTuple):
    """An enlarged mask to draw on, with the transform from a shape's points to its pixels."""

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
    draw: Callable[[_Canvas], None],
) -> _Stencil:
    x0, y0, x1, y1 = (edge * scale for edge in _bounds(leaf))
    left, top = floor(x0) - _MARGIN, floor(y0) - _MARGIN
    width, height = ceil(x1) + _MARGIN - left, ceil(y1) + _MARGIN - top
    mask = Image.new("L", (width * _SUPERSAMPLING, height * _SUPERSAMPLING))
    x, y = (shift[0] - left) * _SUPERSAMPLING, (shift[1] - top) * _SUPERSAMPLING
    draw(_Canvas(ImageDraw.Draw(mask), scale * _SUPERSAMPLING, x, y))
    return _Stencil(colour, mask.reduce(_SUPERSAMPLING), left, top)


def _write(text: Text, canvas: _Canvas) -> None:
    typeface = font(round(text.size * canvas.zoom, 1), text.bold)
    canvas.pen.text(canvas.point(0, text.size * BASELINE), text.text, 255, typeface, anchor="ls")


def _rectangle(box: Box, canvas: _Canvas, outline: bool) -> None:
    (x0, y0), (x1, y1) = canvas.point(0, 0), canvas.point(box.width, box.height)
    corners = round(x0), round(y0), round(x1) - 1, round(y1) - 1
    line = max(1, round(box.line * canvas.zoom))
    radius = round(box.radius * canvas.zoom)
    canvas.pen.rounded_rectangle(corners, radius, None if outline else 255, 255, line)


def _path(path: Path, canvas: _Canvas, outline: bool) -> None:
    points = [canvas.point(x, y) for x, y in path.points]
    if outline:
        points += points[:2] if path.fill else []
        canvas.pen.line(points, 255, max(1, round(path.line * canvas.zoom)), joint="curve")
    else:
        canvas.pen.polygon(points, 255)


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
    """Paint shapes on an image. With `keep`, their stencils are cached for later pictures.

    Shapes start on whole pixels, for sharp edges. Text may start on half pixels, to be centred.
    """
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
