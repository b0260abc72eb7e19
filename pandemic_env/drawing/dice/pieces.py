"""The dice game's own pieces."""

from functools import cache

from pandemic_env.core.frames import NONE
from pandemic_env.dice.data import world
from pandemic_env.dice.data.cards import ROLE_NAMES
from pandemic_env.dice.rules.state import SET_UP, Seat, State
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import Block, box, column, fit, label, over, words
from pandemic_env.drawing.tokens import HOUSE, chip, mark, pawn, polygon, threat_chip

# A face shows the sign of each of these words in its name.
_SIGNS = {
    "biohazard": "☣",
    "fly": "✈",
    "flight": "✈",
    "sail": "⚓",
    "treat": "⚕",
    "sample": "⚗",
    "vials": "⚗⚗",
    "twice": "2",
    "thrice": "3",
    "double": "2",
    "or": "/",
    "helicopter": "✣",
    "discharge": "➜",
    "cross": "✚",
    "magnifier": "⚲",
    "dollar": "$",
    "center": "⌂",
    "team": "⚑",
}


@cache
def infection_die(colour: int, size: float = 24) -> Block:
    die = box(size, size, style.TINT[colour], style.EDGE[colour], 1.2, size / 5)
    return over(die, mark(colour, round(size * 0.62)))


@cache
def player_die(face: str, fill: str) -> Block:
    signs = "".join(_SIGNS.get(word, "") for word in face.split("_"))
    die = over(box(46, 46, fill, style.INK, 1.5, 9), fit([[label(signs, 30)]], 40, 40))
    name = fit([words(style.spoken(face), 12)], 70, 32, gap=3, across=0.5)
    return column([die, over(box(70, 30, None), name, name.height / 60)], 2, 0.5)


def hot_zone(face: int) -> Block:
    if face == world.SPENT_ZONE:
        return chip("Spent Hot Zone", style.PAPER)
    name = style.titled(world.ZONE_NAMES[face])
    helps = face in (world.EVACUATION, world.ISOLATION_WARD)
    return chip(name, style.GOOD_TINT, "✚") if helps else threat_chip(name)


def operations_center(seat: Seat) -> Block:
    house = polygon(HOUSE, 25, 27, style.PAWNS[seat.index], style.INK, 1.5)
    return over(house, label("✚", 15), 0.62)


def has_the_turn(s: State, seat: Seat) -> bool:
    return not s.ending and s.phase != SET_UP and seat.index == s.active


def player_pawn(s: State, seat: Seat) -> Block:
    letters = str(seat.index) if seat.role == NONE else style.initials(ROLE_NAMES[seat.role])
    return pawn(letters, style.PAWNS[seat.index], has_the_turn(s, seat)).scaled(1.2)
