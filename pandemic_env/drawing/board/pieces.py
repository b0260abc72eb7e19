"""The board game's own pieces and cards."""

from functools import cache

from pandemic_env.board.data.cards import FIRST_EPIDEMIC, FIRST_EVENT, PLAYER_CARD_NAMES
from pandemic_env.board.data.roles import ROLES
from pandemic_env.board.data.world import (
    CITIES,
    CITY_NAMES,
    COLOUR_NAMES,
    PURPLE,
    SPACE_NAMES,
    colour_of,
)
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.state import BIOTERRORIST_TURN, SET_UP, State
from pandemic_env.core.frames import NONE
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import Block, box, framed, label, over, row
from pandemic_env.drawing.tokens import (
    HOUSE,
    PawnShape,
    chip,
    event_chip,
    mark,
    pawn,
    polygon,
    threat_chip,
)

_FACTORY_ROOF = (
    (0, 0.3),
    (0.33, 0.05),
    (0.33, 0.3),
    (0.7, 0.05),
    (0.7, 0.3),
    (0.8, 0.3),
    (0.8, 0),
    (1, 0),
)
_SHIELD = ((0, 0), (1, 0), (1, 0.62), (0.5, 1), (0, 0.62))
_SHORT_NAMES = {"regional_response_team": "Response Team", "isolated_disease_sample": "Sample"}


def space_name(space: int) -> str:
    if space < CITIES:
        return style.titled(SPACE_NAMES[space])
    return f"{COLOUR_NAMES[colour_of(space)].capitalize()} Hinterlands"


@cache
def station(team: int | None = None) -> Block:
    """A research station. An ordinary one shows a cross, and a team's shows the team's number."""
    fill, sign = (style.WHITE, "✚") if team is None else (style.PAWNS[team], str(team))
    return over(polygon(HOUSE, 21, 23, fill, style.INK, 1.5), label(sign, 13, bold=True), 0.62)


@cache
def factory(doses: str) -> Block:
    building = polygon((*_FACTORY_ROOF, (1, 1), (0, 1)), 23, 23, style.GOOD_TINT, style.GOOD, 1.5)
    return over(building, label(doses, 12, bold=True), 0.65)


@cache
def quarantine(number: str) -> Block:
    shield = polygon(_SHIELD, 17, 21, style.GOOD, style.INK)
    return over(shield, label(number, 13, style.WHITE, True), 0.42)


def patient_zero() -> Block:
    return over(box(21, 17, style.BAD, style.INK), label("P0", 11, style.WHITE, True))


def suspect() -> Block:
    """The marker for a place where the Bio-Terrorist could be."""
    disc = box(17, 17, style.WHITE, style.SOLID[PURPLE], 1.5, 8.5)
    return over(disc, label("?", 13, style.EDGE[PURPLE], True))


def has_the_turn(s: State, seat: int) -> bool:
    if s.ending or s.phase == SET_UP:
        return False
    return seat == (s.variant.players if s.phase == BIOTERRORIST_TURN else s.active)


def player_pawn(s: State, seat: Seat, shape: PawnShape = pawn) -> Block:
    letters = str(seat.index) if seat.role == NONE else style.initials(ROLES.names[seat.role])
    fill = style.PAWNS[seat.index // 2 if s.teams else seat.index]
    return shape(letters, fill, has_the_turn(s, seat.index), style.INK)


def bioterrorist_pawn(s: State, shape: PawnShape = pawn) -> Block:
    return shape("BT", style.EDGE[PURPLE], has_the_turn(s, s.variant.players), style.WHITE)


@cache
def mention(name: str) -> Block:
    """A card of either deck as a small sign and its name, without a frame."""
    if name in CITY_NAMES:
        colour = colour_of(CITY_NAMES.index(name))
        return row([mark(colour, 11, hollow=True), label(style.titled(name), 13)], 2)
    if name not in PLAYER_CARD_NAMES:
        # The two purple Infection cards look alike, so their numbers are left off.
        return row([mark(PURPLE, 12, hollow=True), label(style.titled(name[:-2]), 13)], 2)
    sign = "⚠" if PLAYER_CARD_NAMES.index(name) >= FIRST_EPIDEMIC else "✦"
    return label(f"{sign} {_card_title(name)}", 13)


def _card_title(name: str) -> str:
    kind, _, colour = name.rpartition("_")
    if kind in _SHORT_NAMES:
        return f"{colour.capitalize()} {_SHORT_NAMES[kind]}"
    return style.titled(name)


@cache
def card(name: str) -> Block:
    """A Player card, face up."""
    number = PLAYER_CARD_NAMES.index(name)
    if number < FIRST_EVENT:
        colour = colour_of(number)
        front = row([mark(colour, 11), label(style.titled(name), 13)], 3)
        return framed(front, style.TINT[colour], style.RULE, x=4)
    return (threat_chip if number >= FIRST_EPIDEMIC else event_chip)(_card_title(name))


def card_backs(number: int) -> list[Block]:
    return [over(box(16, 19.6, style.MUTED, style.INK), label("?", 12, style.WHITE))] * number


def plain_chip(text: str) -> Block:
    return chip(text, style.PAPER)
