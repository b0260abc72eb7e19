"""Reading a scene as a person would: its words, where they lie, and the pieces near them."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

from fontTools.ttLib import TTFont

from pandemic_env.drawing.fonts import extent, font
from pandemic_env.drawing.pictures import scene_of
from pandemic_env.drawing.shapes import Text, group, leaves

# In pixels. Less than this is allowed only for the figures on pieces.
SMALLEST_WORD = 8


class Written(NamedTuple):
    text: str
    size: float
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other):
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return across > 0.5 and down > 0.5


def writing(scene):
    """Each text in the order drawn, with the box of its capitals."""
    found = []
    for leaf, x, y, scale in leaves(group(scene.backdrop, scene.pieces)):
        if isinstance(leaf, Text):
            size, right = leaf.size * scale, x + extent(leaf)[0] * scale
            found.append(Written(leaf.text, size, x, y + size * 0.2, right, y + size))
    return found


def reading(subject):
    """The words of a picture, apart from those that are printed on the board."""
    pieces = scene_of(subject).pieces
    return " ".join(leaf.text for leaf, *_ in leaves(pieces) if isinstance(leaf, Text))


@cache
def _drawable():
    plain, bold = (TTFont(font(10, weight).path).getBestCmap() for weight in (False, True))
    return {chr(code) for code in plain.keys() & bold.keys()}


def faults(scene):
    """What would make a scene hard to read."""
    texts = writing(scene)
    found = [f"{a.text!r} overlaps {b.text!r}" for a, b in combinations(texts, 2) if a.overlaps(b)]
    for text in texts:
        if min(text.left, text.top, scene.width - text.right, scene.height - text.bottom) < 0:
            found.append(f"{text.text!r} is outside the picture")
        if len(text.text) > 2 and text.size < SMALLEST_WORD:
            found.append(f"{text.text!r} is {text.size:.1f} pixels high")
        if not set(text.text) <= _drawable():
            found.append(f"{text.text!r} is not all in the font")
    return found
