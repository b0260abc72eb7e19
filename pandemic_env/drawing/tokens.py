"""The pieces that both games have. Each disease has a shape of its own, as well as a colour."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import cos, pi, sin

from pandemic_env.core import tally
from pandemic_env.core.bits import members
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import Block, box, column, framed, label, note, over, row
from pandemic_env.drawing.shapes import Path, Point, group

HOUSE = ((0.5, 0), (1, 0.42), (1, 1), (0, 1), (0, 0.42))
_STAR = tuple(
    (0.5 + reach * sin(step * pi / 5), 0.54 - reach * cos(step * pi / 5))
    for step, reach in enumerate([0.56, 0.32] * 5)
)
# Each colour's shape, within a unit square. Blue has no entry, since it is a disc.
_OUTLINES: dict[int, tuple[Point, ...]] = {
    1: ((0.5, 0), (1, 0.95), (0, 0.95)),
    2: ((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)),
    3: ((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)),
    4: _STAR,
}
_MIDDLES = (0.5, 0.64, 0.5, 0.5, 0.54)  # how far down each shape its caption is centred


def polygon(
    outline: Iterable[Point], width: float, height: float, fill: str, stroke: str, line: float = 1
) -> Block:
    """An outline in the unit square, stretched to a size."""
    points = tuple((round(x * width, 1), round(y * height, 1)) for x, y in outline)
    return Block(width, height, Path(points, fill, stroke, line))


@lru_cache(maxsize=1024)
def mark(colour: int, size: float = 13, caption: str = "", hollow: bool = False) -> Block:
    """A disease's shape: solid for cubes and dice, hollow for places and cards."""
    fill = style.TINT[colour] if hollow else style.SOLID[colour]
    line = round(size / 11, 1) if hollow else 1
    if colour in _OUTLINES:
        shape = polygon(_OUTLINES[colour], size, size, fill, style.EDGE[colour], line)
    else:
        shape = box(size, size, fill, style.EDGE[colour], line, size / 2)
    if not caption:
        return shape
    ink = style.INK if hollow else style.ON_SOLID[colour]
    letters = min(size - 5, size * 0.3 + 5.5) if len(caption) == 1 else size * 0.42
    return over(shape, label(caption, round(letters, 1), ink, True), _MIDDLES[colour])


def each_of(counts: int, size: float = 13, hollow: bool = False) -> list[Block]:
    """A mark for every thing in a tally by colour."""
    return [mark(colour, size, hollow=hollow) for colour in tally.listed(counts)]


def counts_of(counts: int, size: float = 14) -> list[Block]:
    """A mark and a number for each colour in a tally."""
    return [
        row([mark(colour, size), label(str(tally.number(counts, colour)), size, bold=True)], 2)
        for colour in members(tally.kinds(counts))
    ]


@lru_cache(maxsize=512)
def pawn(letters: str, fill: str, active: bool = False, ink: str = style.INK) -> Block:
    """A pawn, with the role's initials on its head. Its base is dark during its own turn."""
    foot = Path(((8, 16), (14, 16), (19, 26), (3, 26)), style.INK if active else fill, style.INK)
    head = box(22, 21, fill, style.INK, 1.8 if active else 1, 10.5)
    return Block(22, 27, group(foot, over(head, label(letters, 10.5, ink, True)).shape))


@lru_cache(maxsize=512)
def tag(letters: str, fill: str, active: bool = False, ink: str = style.INK) -> Block:
    """A pawn at half the height, for a crowded city. Its outline is thick during its own turn."""
    plate = box(23, 14, fill, style.INK, 2 if active else 0.8)
    return over(plate, label(letters, 10.5, ink, True))


PawnShape = Callable[[str, str, bool, str], Block]


def seat_title(token: Block, name: str, aside: str) -> Block:
    return row([token, column([label(name, 15, bold=True), label(aside, 13, style.MUTED)], 0)], 7)


@lru_cache(maxsize=1024)
def chip(text: str, fill: str = style.EVENT_TINT, sign: str = "") -> Block:
    """A name in a small coloured frame, which stands for a card or an effect."""
    return framed(label(f"{sign} {text}".strip(), 13), fill, style.RULE)


def event_chip(text: str) -> Block:
    return chip(text, style.EVENT_TINT, "✦")


def threat_chip(text: str) -> Block:
    return chip(text, style.BAD_TINT, "⚠")


def listing(name: str, blocks: Sequence[Block]) -> list[Block]:
    """A paragraph that begins with its name, or nothing if there are no blocks."""
    return [note(name), *blocks] if blocks else []


def track(captions: Sequence[str], marker: int, width: float = 21, fatal: int = -1) -> Block:
    """A track's spaces. The one with the marker is dark, and those before it are grey."""
    spaces = []
    for index, caption in enumerate(captions):
        ahead = style.BAD_TINT if index == fatal else style.WHITE
        fill = style.INK if index == marker else style.RULE if index < marker else ahead
        ink = style.WHITE if index == marker else style.INK
        space = box(width, 24, fill, style.LINK)
        spaces.append(over(space, label(caption, 14, ink, index == marker)) if caption else space)
    return row(spaces, 2)


def outbreak_track(outbreaks: int, fatal: int) -> Block:
    spaces = track([str(number) for number in range(fatal + 1)], min(outbreaks, fatal), fatal=fatal)
    return column([note(f"Outbreaks: {outbreaks} of {fatal}"), spaces])


@lru_cache(maxsize=512)
def cure_card(colour: int, name: str, progress: str, width: float) -> Block:
    """A disease's shape, name and cure, which also serve as the legend for its shape.

    `progress` is `cured` or `eradicated`, or empty while there is no cure.
    """
    status = label(progress, colour=style.GOOD, bold=True) if progress else note("no cure")
    front = row([mark(colour, 24, "✔" if progress else ""), column([label(name), status], 1)], 6)
    fill = style.GOOD_TINT if progress else style.WHITE
    return framed(front._replace(width=width), fill, style.RULE, y=6)
