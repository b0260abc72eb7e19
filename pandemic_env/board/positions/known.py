"""Writes what one seat knows as a position, with None for each card that it can't name."""

from typing import Any

from pandemic_env.board.data.cards import PLAYER_CARD_NAMES
from pandemic_env.board.positions.layers import write_layers
from pandemic_env.board.positions.writer import write_position
from pandemic_env.board.rules.infection_deck import may_be_in_deck, memory_of_seat, memory_of_viewer
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import count, has, lowest


def write_known_position(known: State, viewer: int) -> dict[str, Any]:
    """The position that a seat knows. `known` is a view's state, so it has no secret to leak."""
    position = write_position(known)
    holders = [*position["players"], *([position["cdc"]] if known.variant.solo else [])]
    for seat, holder in zip(known.seats, holders, strict=True):
        holder["hand"] = _with_unknown(holder["hand"], seat.hand_size)
        if holder.pop("infection_layers", None) is not None and has(seat.audience, viewer):
            memory = memory_of_seat(known, seat)
            holder["infection_layers"] = write_layers(known, memory, name_cards=True)
    if known.bioterrorist is not None:
        his = position["bioterrorist"]
        his["hand"] = _with_unknown(his["hand"], known.bioterrorist.hand_size)
    if known.lab is not None:
        position["lab"]["sequence_deck"] = _with_unknown([], count(known.lab.face_down))

    planned = [PLAYER_CARD_NAMES[card] for card in reversed(known.plan)]
    position["player_deck"] = _with_unknown(planned, known.player_cards_left)
    position["infection_deck"] = _infection_deck(known, viewer)
    if "infection_layers" in position:
        position["infection_layers"] = write_layers(known, known.memory, name_cards=True)
    if _options_name_every_event(known):
        position.pop("event_pool", None)
    return position


def _with_unknown(cards: list[str], size: int) -> list[str | None]:
    return [*cards, *[None] * (size - len(cards))]


def _infection_deck(known: State, viewer: int) -> list[str | None]:
    """From the top, with a name wherever the seat's memory allows only one card."""
    memory, names = memory_of_viewer(known, viewer), known.variant.infection_names
    places = reversed(range(known.infection_bottom, known.infection_top))
    candidates = [memory.places[place] & may_be_in_deck(known) for place in places]
    return [names[lowest(cards)] if count(cards) == 1 else None for cards in candidates]


def _options_name_every_event(known: State) -> bool:
    """Whether the deal uses the whole pool, so that the referee's position lists no pool either."""
    variant = known.variant
    return known.event_pool == variant.event_pool and variant.events == count(variant.event_pool)
