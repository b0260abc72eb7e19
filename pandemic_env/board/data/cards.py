"""The numbers of the cards in both decks. A city's number is also that of its two cards."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data import events
from pandemic_env.board.data.world import CITIES, CITY_NAMES

# Player cards. Those from FIRST_EPIDEMIC up are resolved when drawn, and never held.
FIRST_EVENT: Final = CITIES
FIRST_EPIDEMIC: Final = 96
EPIDEMIC: Final = FIRST_EPIDEMIC
PLAYER_CARDS: Final = 128

PLAYER_CARD_NAMES: Final = [
    *CITY_NAMES,
    *events.EVENTS.names,
    *[""] * (FIRST_EPIDEMIC - FIRST_EVENT - len(events.EVENTS.names)),
    "epidemic",
]
INFECTION_CARD_NAMES: Final = [*CITY_NAMES]


def is_epidemic(card: i64) -> bool:
    return card == EPIDEMIC
