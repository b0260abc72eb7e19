"""A panel for each seat: its role, its hand, and what lies on its role card."""

from pandemic_env.board.data.events import EVENTS
from pandemic_env.board.data.roles import CDC, FIELD_OPERATIVE, ROLES
from pandemic_env.board.data.world import CITY_NAMES, NOWHERE, OFF_BOARD
from pandemic_env.board.positions.writer import known_hand
from pandemic_env.board.rules.pieces import BioterroristSeat, Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import count, has
from pandemic_env.core.frames import NONE
from pandemic_env.core.named import names_in
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import Block, Panel, box, label, note, over, words
from pandemic_env.drawing.board import pieces
from pandemic_env.drawing.tokens import chip, counts_of, listing, seat_title
from pandemic_env.formats.spelling import counted


def seat_panels(s: State) -> list[Panel]:
    return [_player(s, seat) for seat in s.seats] + (
        [_bioterrorist(s, s.bioterrorist)] if s.bioterrorist else []
    )


def _hand(names: list[str], size: int) -> list[Block]:
    cards = [*map(pieces.card, names), *pieces.card_backs(size - len(names))]
    return cards or [note("No cards")]


def _title(s: State, seat: Seat) -> Block:
    role = "No role yet" if seat.role == NONE else style.titled(ROLES.names[seat.role])
    place = "" if seat.city == OFF_BOARD else f" · {pieces.space_name(seat.city)}"
    office = over(box(27, 27, style.PAPER, style.INK), label("✚", 17))
    token = office if seat.role == CDC else pieces.player_pawn(s, seat)
    return seat_title(token, role, s.variant.agents[seat.index] + place)


def _on_role_card(s: State, seat: Seat) -> list[Block]:
    found = listing("Stored", [pieces.card(name) for name in names_in(seat.stored, EVENTS.names)])
    if seat.role == FIELD_OPERATIVE:
        samples = sum(tally.of(disease.colour, disease.samples) for disease in s.diseases)
        found += listing("Samples", counts_of(samples))
    if seat.role == CDC:
        retired = names_in(s.retired_roles, ROLES.names)
        found += listing("Retired", [pieces.plain_chip(style.titled(role)) for role in retired])
    if seat.doses:
        found.append(chip(counted(seat.doses, "dose"), style.GOOD_TINT))
    if has(s.ordered, seat.index):
        found.append(pieces.plain_chip("Under Special Orders"))
    return found


def _player(s: State, seat: Seat) -> Panel:
    body = [_hand(known_hand(seat), seat.hand_size), _on_role_card(s, seat)]
    return Panel(_title(s, seat), body, active=pieces.has_the_turn(s, seat.index))


def _whereabouts(bioterrorist: BioterroristSeat) -> str:
    places = counted(count(bioterrorist.suspects), "place")
    if bioterrorist.captured:
        return "Captured"
    if bioterrorist.spotted:
        return f"Spotted in {pieces.space_name(bioterrorist.city)}"
    if bioterrorist.city != NOWHERE:
        return f"Hiding in {pieces.space_name(bioterrorist.city)}, and suspected in {places}"
    return f"Could be in {places}" if bioterrorist.suspects else "Off the board"


def _bioterrorist(s: State, bioterrorist: BioterroristSeat) -> Panel:
    title = seat_title(
        pieces.bioterrorist_pawn(s), "Bio-Terrorist", s.variant.agents[bioterrorist.index]
    )
    hand = _hand(names_in(bioterrorist.cards, CITY_NAMES), bioterrorist.hand_size)
    body = [words(_whereabouts(bioterrorist)), hand]
    return Panel(title, body, active=pieces.has_the_turn(s, bioterrorist.index))
