"""The numbers of the cards in both decks. A city's number is also that of its two cards."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data import events, strains, teams
from pandemic_env.board.data.world import CITIES, CITY_NAMES

# Player cards. Those from FIRST_EPIDEMIC up are resolved when drawn, and never held.
FIRST_EVENT: Final = CITIES
FIRST_BONUS: Final = FIRST_EVENT + events.SLOTS
FIRST_EPIDEMIC: Final = 96
EPIDEMIC: Final = FIRST_EPIDEMIC
FIRST_STRAIN_CARD: Final = EPIDEMIC + 1
FIRST_MUTATION_EVENT: Final = FIRST_STRAIN_CARD + strains.SLOTS
PLAYER_CARDS: Final = 128

MUTATION_EVENT_NAMES: Final = [
    "the_mutation_threatens",
    "the_mutation_spreads",
    "the_mutation_intensifies",
]
THE_MUTATION_THREATENS: Final = 0
THE_MUTATION_SPREADS: Final = 1
ALL_MUTATION_EVENTS: Final = 0b111

PLAYER_CARD_NAMES: Final = [
    *CITY_NAMES,
    *events.EVENTS.names,
    *[""] * (events.SLOTS - len(events.EVENTS.names)),
    *teams.BONUS_NAMES,
    *[""] * (FIRST_EPIDEMIC - FIRST_BONUS - len(teams.BONUS_NAMES)),
    "epidemic",
    *strains.STRAIN_CARDS.names,
    *[""] * (strains.SLOTS - len(strains.STRAIN_CARDS.names)),
    *MUTATION_EVENT_NAMES,
]

# Infection cards. The two Mutation cards are alike, but memory has to tell them apart.
INFECTION_CARD_NAMES: Final = [*CITY_NAMES, "mutation_1", "mutation_2"]
MUTATION_CARDS: Final = 0b11 << CITIES


def is_epidemic(card: i64) -> bool:
    return EPIDEMIC <= card < FIRST_MUTATION_EVENT
