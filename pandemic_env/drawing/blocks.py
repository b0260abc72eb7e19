"""Arranging shapes in rows, columns and panels. Each block has a size, so none overlap."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from pandemic_env.drawing import style
from pandemic_env.drawing.fonts import extent
from pandemic_env.drawing.shapes import Box, Group, Shape, Text, group

BODY = 13.5
_SHRINK = 0.94
_ROOMY = 1.2  # the scale of a panel's body while it has room to spare
_SHORTEN_BELOW = 0.8  # below this scale, a panel uses its shorter body if it has one
_PADDING = 8
_GAP = 5


class Block(NamedTuple):
    """A shape with its width and height."""

    width: float
    height: float
    shape: Shape

    def at(self, x: float, y: float, across: float = 0, down: float = 0) -> Group:
        """Place the block with its top left corner at a point.

        `across` and `down` choose another anchor, as fractions of its size: 0.5 and 0.5 centre it.
        """
        x, y = round(x - across * self.width, 1), round(y - down * self.height, 1)
        return Group(x, y, 1, (self.shape,))

    def scaled(self, scale: float) -> "Block":
        if scale == 1:
            return self
        return Block(self.width * scale, self.height * scale, Group(0, 0, scale, (self.shape,)))


# Each paragraph starts on a new line, and wraps.
Paragraphs = Sequence[Sequence[Block]]


@lru_cache(maxsize=4096)
def label(text: str, size: float = BODY, colour: str = style.INK, bold: bool = False) -> Block:
    shape = Text(text, size, colour, bold)
    return Block(*extent(shape), shape)


def note(text: str) -> Block:
    return label(text, BODY, style.MUTED)


def words(text: str, size: float = BODY, colour: str = style.INK) -> list[Block]:
    return [label(word, size, colour) for word in text.split()]


def box(
    width: float,
    height: float,
    fill: str | None,
    stroke: str | None = None,
    line: float = 1,
    radius: float = 4,
) -> Block:
    width, height = round(width, 1), round(height, 1)
    return Block(width, height, Box(width, height, fill, stroke, line, radius))


def over(back: Block, front: Block, down: float = 0.5) -> Block:
    """One block centred on another."""
    middle = front.at(back.width / 2, back.height * down, 0.5, 0.5)
    return Block(back.width, back.height, group(back.shape, middle))


def framed(inner: Block, fill: str, stroke: str | None = None, x: float = 5, y: float = 2) -> Block:
    return over(box(inner.width + 2 * x, inner.height + 2 * y, fill, stroke), inner)


def row(blocks: Iterable[Block], gap: float = 4, down: float = 0.5) -> Block:
    blocks = list(blocks)
    height = max((block.height for block in blocks), default=0)
    x, placed = 0.0, []
    for block in blocks:
        placed.append(block.at(x, height * down, 0, down))
        x += block.width + gap
    return Block(max(0, x - gap), height, group(*placed))


def column(blocks: Iterable[Block], gap: float = 3, across: float = 0) -> Block:
    blocks = list(blocks)
    width = max((block.width for block in blocks), default=0)
    y, placed = 0.0, []
    for block in blocks:
        placed.append(block.at(width * across, y, across))
        y += block.height + gap
    return Block(width, max(0, y - gap), group(*placed))


def _wrapped(paragraphs: Paragraphs, width: float, gap: float) -> list[list[Block]]:
    lines: list[list[Block]] = []
    for paragraph in paragraphs:
        room = -1.0
        for block in paragraph:
            if block.width > room:
                lines.append([])
                room = width
            lines[-1].append(block)
            room -= block.width + gap
    return lines


def _scale_to_fit(
    paragraphs: Paragraphs, width: float, height: float, gap: float, scale: float
) -> float:
    widest = max((block.width for blocks in paragraphs for block in blocks), default=0)
    while True:
        lines = _wrapped(paragraphs, width / scale, gap)
        tall = sum(max(block.height for block in line) + gap / 2 for line in lines) - gap / 2
        if widest * scale <= width and tall * scale <= height:
            return scale
        scale = round(scale * _SHRINK, 4)


def fit(
    paragraphs: Paragraphs,
    width: float,
    height: float,
    gap: float = _GAP,
    across: float = 0,
    most: float = 1,
) -> Block:
    """Wrap the paragraphs within a size, and shrink them only as far as that needs."""
    scale = _scale_to_fit(paragraphs, width, height, gap, most)
    lines = _wrapped(paragraphs, width / scale, gap)
    return column([row(line, gap) for line in lines], gap / 2, across).scaled(scale)


class Panel(NamedTuple):
    """A frame with a title and a body. `shorter` replaces a body that is too small to read."""

    title: Block
    body: Paragraphs
    weight: float = 1  # its share of the width of a `strip`
    active: bool = False
    shorter: Paragraphs | None = None

    def sized(self, width: float, height: float) -> Block:
        inner = width - 2 * _PADDING
        title = fit([[self.title]], inner, height / 2)
        top = _PADDING - 2 + title.height + 4
        body, room = self.body, height - top - _PADDING + 2
        if self.shorter is not None and _scale_to_fit(body, inner, room, _GAP, 1) < _SHORTEN_BELOW:
            body = self.shorter
        stroke, line = (style.INK, 2.5) if self.active else (style.RULE, 1)
        back = box(width, height, style.WHITE, stroke, line, 7).shape
        parts = (
            title.at(_PADDING, _PADDING - 2),
            fit(body, inner, room, most=_ROOMY).at(_PADDING, top),
        )
        return Block(width, height, group(back, *parts))


def heading(text: str, aside: str = "") -> Block:
    return row([label(text, 15, bold=True), *([note(aside)] if aside else [])], 8, down=0.8)


def strip(panels: Sequence[Panel], width: float, height: float, gap: float = 6) -> Block:
    """Panels side by side, which share the width by their weights."""
    unit = (width - gap * (len(panels) - 1)) / sum(panel.weight for panel in panels)
    return row([panel.sized(round(unit * panel.weight), height) for panel in panels], gap)
