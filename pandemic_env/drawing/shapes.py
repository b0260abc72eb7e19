"""The shapes that a scene is made of.

Every shape lies at the origin, and only a group moves or scales it. So two pieces that look alike
are equal values wherever they lie, and each is drawn only once and then reused.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]


class Box(NamedTuple):
    """A rectangle, or with a full radius a disc. Its outline lies inside it."""

    width: float
    height: float
    fill: str | None
    stroke: str | None = None
    line: float = 1
    radius: float = 0


class Path(NamedTuple):
    """A polygon if it has a fill, and otherwise an open line."""

    points: tuple[Point, ...]
    fill: str | None
    stroke: str | None = None
    line: float = 1


class Text(NamedTuple):
    """One line of text. The origin is its top left corner."""

    text: str
    size: float
    colour: str
    bold: bool = False


class Group(NamedTuple):
    """Shapes that are moved and scaled together, listed from the back to the front."""

    x: float
    y: float
    scale: float
    shapes: tuple["Shape", ...]


Leaf: TypeAlias = Box | Path | Text
Shape: TypeAlias = Leaf | Group


class Scene(NamedTuple):
    """A whole picture: a backdrop that stays the same throughout a game, and the pieces on it."""

    width: int
    height: int
    backdrop: Group
    pieces: Group


def group(*shapes: Shape, x: float = 0, y: float = 0) -> Group:
    return Group(x, y, 1, shapes)


def leaves(
    shape: Shape, x: float = 0, y: float = 0, scale: float = 1
) -> Iterator[tuple[Leaf, float, float, float]]:
    """Each shape from the back to the front, with the place and scale that its groups give it."""
    if isinstance(shape, Group):
        for inner in shape.shapes:
            yield from leaves(inner, x + shape.x * scale, y + shape.y * scale, scale * shape.scale)
    else:
        yield shape, x, y, scale
