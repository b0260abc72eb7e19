"""The six regions, in a ring round the Treatment Center."""

from functools import cache
from math import cos, radians, sin

from pandemic_env.core import tally
from pandemic_env.core.bits import has, members
from pandemic_env.dice.data.world import PRINTED_NAMES, REGIONS
from pandemic_env.dice.rules.state import Region, State
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import Block, box, fit, label, over, row
from pandemic_env.drawing.dice import pieces
from pandemic_env.drawing.shapes import Group, Path, Point, group
from pandemic_env.drawing.tokens import counts_of, listing

WIDTH, HEIGHT = 776, 620
_TILE = 244, 186
_CENTER = 212
_ACROSS, _DOWN = 258, 208
# Clockwise, from the middle of the ring.
_PLACES: list[Point] = [
    (-_ACROSS, -_DOWN / 2 - 8),
    (0, -_DOWN),
    (_ACROSS, -_DOWN / 2 - 8),
    (_ACROSS, _DOWN / 2 + 8),
    (0, _DOWN),
    (-_ACROSS, _DOWN / 2 + 8),
]
# Outbreaks spread clockwise. Each arrow lies between two tiles, and has a heading in degrees.
_ARROWS = [(-160, -240, -32), (160, -240, 32), (_ACROSS, 0, 90)]


def _arrow(x: float, y: float, degrees: float) -> Path:
    c, s = cos(radians(degrees)), sin(radians(degrees))
    outline = [(-13, -4), (0, -4), (0, -11), (14, 0), (0, 11), (0, 4), (-13, 4)]
    points = ((round(x + u * c - v * s, 1), round(y + u * s + v * c, 1)) for u, v in outline)
    return Path(tuple(points), style.LINK)


def _tile(region: int) -> Group:
    width, height = _TILE
    number = over(box(26, 26, style.INK, radius=6), label(str(region + 1), 17, style.WHITE, True))
    title = row([number, label(style.titled(PRINTED_NAMES[region]), 16, bold=True)], 8)
    x, y = _PLACES[region]
    tile = box(width, height, style.LAND, style.LINK, 1.5, 14).shape
    return group(tile, title.at(9, 8), x=x - width / 2, y=y - height / 2)


@cache
def ring_backdrop() -> Group:
    sea = box(WIDTH, HEIGHT, style.SEA, radius=8).at(0, 0, 0.5, 0.5)
    center = box(_CENTER, _CENTER, style.WHITE, style.INK, 3, _CENTER / 2).at(0, 0, 0.5, 0.5)
    name = label("Treatment Center", 14, bold=True).at(0, -60, 0.5, 0.5)
    arrows = [_arrow(*a) for x, y, turn in _ARROWS for a in [(x, y, turn), (-x, -y, turn + 180)]]
    return group(sea, *map(_tile, range(REGIONS)), *arrows, center, name, x=WIDTH / 2, y=HEIGHT / 2)


def dice_by_colour(counts: int, size: float = 24) -> list[Block]:
    """The dice of a tally, in groups of up to three of one colour, which is a region's limit."""
    found = []
    for colour in members(tally.kinds(counts)):
        dice = [pieces.infection_die(colour, size)] * tally.number(counts, colour)
        found += [row(dice[start : start + 3], 1) for start in range(0, len(dice), 3)]
    return found


def _region(s: State, region: Region) -> Group:
    pawns = [pieces.player_pawn(s, seat) for seat in s.seats if seat.region == region.index]
    centers = [pieces.operations_center(it) for it in s.seats if has(it.centers, region.index)]
    body = [
        dice_by_colour(region.dice, 28),
        listing("Landing", counts_of(region.landing)),
        [pieces.hot_zone(face) for face in tally.listed(region.zones)],
    ]
    (x, y), (width, height) = _PLACES[region.index], _TILE
    left, top = x - width / 2 + 9, y - height / 2
    standing = fit([[row(pawns + centers, 2, down=1)]], width - 18, 34)
    lying = fit(body, width - 18, height - 48 - standing.height, most=1.25)
    return group(lying.at(left, top + 39), standing.at(left, top + height - 6, 0, 1))


def ring_pieces(s: State) -> Group:
    center = fit([dice_by_colour(s.center)], 156, 112, across=0.5, most=1.3).at(0, 10, 0.5, 0.5)
    return group(*[_region(s, region) for region in s.regions], center, x=WIDTH / 2, y=HEIGHT / 2)
