"""Scenes as SVG: one whole picture, or a list of the shapes that many pictures share."""

from html import escape

from pandemic_env.drawing import style
from pandemic_env.drawing.fonts import BASELINE, extent
from pandemic_env.drawing.shapes import Box, Group, Path, Scene, Shape, Text

FONTS = "DejaVu Sans,Verdana,sans-serif"


def _paint(shape: Box | Path) -> str:
    stroke = f" stroke='{shape.stroke}' stroke-width='{shape.line:g}'" if shape.stroke else ""
    return f"fill='{shape.fill or 'none'}'{stroke}"


def _box(box: Box) -> str:
    inset = box.line / 2 if box.stroke else 0
    size = f"width='{box.width - 2 * inset:g}' height='{box.height - 2 * inset:g}'"
    radius = max(0, box.radius - inset)
    return f"<rect x='{inset:g}' y='{inset:g}' {size} rx='{radius:g}' {_paint(box)}/>"


def _path(path: Path) -> str:
    points = " ".join(f"{x:g},{y:g}" for x, y in path.points)
    return f"<path d='M{points}{'z' if path.fill else ''}' {_paint(path)}/>"


def _text(text: Text) -> str:
    """The text's length is fixed, so that it fits its place in whichever font the reader has."""
    length = f"textLength='{extent(text)[0]:g}' lengthAdjust='spacingAndGlyphs'"
    font = f"font-size='{text.size:g}' fill='{text.colour}'" + " font-weight='bold'" * text.bold
    return f"<text y='{text.size * BASELINE:.1f}' {font} {length}>{escape(text.text)}</text>"


def markup(shape: Shape) -> str:
    if isinstance(shape, Group):
        move = f"translate({shape.x:g} {shape.y:g}) scale({shape.scale:g})"
        inner = "".join(map(markup, shape.shapes))
        return inner if shape[:3] == (0, 0, 1) else f"<g transform='{move}'>{inner}</g>"
    if isinstance(shape, Text):
        return _text(shape)
    return _box(shape) if isinstance(shape, Box) else _path(shape)


def document(scene: Scene) -> str:
    """A scene as an SVG document. The pieces are its last group, which a replay page replaces."""
    paper = _box(Box(scene.width, scene.height, style.PAPER))
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {scene.width} {scene.height}' "
        f"font-family='{FONTS}' stroke-linejoin='round' text-rendering='geometricPrecision'>"
        f"<svg width='{scene.width}' height='{scene.height}'>{paper}{markup(scene.backdrop)}</svg>"
        f"<g>{markup(scene.pieces)}</g></svg>"
    )


class SharedShapes:
    """The distinct shapes of many scenes, each stored once as a row.

    A leaf's row is its markup. A group's row is its x, y and scale, and then its shapes' row
    numbers.
    """

    def __init__(self) -> None:
        self.rows: list[str | list[float]] = []
        self._row_of: dict[Shape, int] = {}

    def add(self, shape: Shape) -> int:
        if (row := self._row_of.get(shape)) is None:
            if isinstance(shape, Group):
                place = [int(number) if number % 1 == 0 else number for number in shape[:3]]
                self.rows.append([*place, *map(self.add, shape.shapes)])
            else:
                self.rows.append(markup(shape))
            row = self._row_of[shape] = len(self.rows) - 1
        return row
