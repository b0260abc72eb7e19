"""The numbers of the cards in both decks. A city's number is also that of its two cards."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data import emergencies, events, strains
from pandemic_env.board.data.bonus import BONUS_NAMES, ISOLATED_SAMPLE
from pandemic_env.board.data.world import CITIES, CITY_NAMES, SPACES, STANDARD_COLOURS

# Player cards. Those from FIRST_EPIDEMIC up are resolved when drawn, and never held.
FIRST_EVENT: Final = CITIES
FIRST_BONUS: Final = FIRST_EVENT + events.SLOTS
FIRST_EPIDEMIC: Final = 96
EPIDEMIC: Final = FIRST_EPIDEMIC
FIRST_STRAIN_CARD: Final = EPIDEMIC + 1
FIRST_MUTATION_EVENT: Final = FIRST_STRAIN_CARD + strains.SLOTS
FIRST_EMERGENCY: Final = FIRST_MUTATION_EVENT + 3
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
    *BONUS_NAMES,
    *[""] * (FIRST_EPIDEMIC - FIRST_BONUS - len(BONUS_NAMES)),
    "epidemic",
    *strains.STRAIN_CARDS.names,
    *[""] * (strains.SLOTS - len(strains.STRAIN_CARDS.names)),
    *MUTATION_EVENT_NAMES,
    *emergencies.EMERGENCIES.names,
]

# In a request for a card, this member leaves the choice to the holder.
ANY_CARD: Final = CITIES
ANY_CITY_CARD: Final = (1 << (ANY_CARD + 1)) - 1

# A set of cards has a bit for each city, and after those of all spaces a bit for each colour of
# Isolated Disease Sample. A card's bit is called its member, and a Sample's is SAMPLE_MEMBER plus
# its colour.
SAMPLE_MEMBER: Final = SPACES
ALL_SAMPLES: Final = ((1 << STANDARD_COLOURS) - 1) << SAMPLE_MEMBER
FIRST_SAMPLE: Final = FIRST_BONUS + ISOLATED_SAMPLE
MEMBER_NAMES: Final = [
    *CITY_NAMES,
    *[""] * (SAMPLE_MEMBER - CITIES),
    *BONUS_NAMES[ISOLATED_SAMPLE:],
]

# Infection cards. After the cities come two purple cards: the Mutation's, or else the Superbug's.
# The two look alike, but are numbered apart so that a memory of the deck can follow each.
INFECTION_CARD_NAMES: Final = [*CITY_NAMES, "mutation_1", "mutation_2"]
SUPERBUG_INFECTION_NAMES: Final = [*CITY_NAMES, "superbug_1", "superbug_2"]
PURPLE_CARDS: Final = 0b11 << CITIES


def is_epidemic(card: i64) -> bool:
    return EPIDEMIC <= card < FIRST_MUTATION_EVENT


def is_bonus(card: i64) -> bool:
    return FIRST_BONUS <= card < FIRST_EPIDEMIC


def card_of(member: i64) -> i64:
    """The Player card that a member of a set of cards stands for."""
    return member if member < CITIES else FIRST_SAMPLE + member - SAMPLE_MEMBER


def member_of(card: i64) -> i64:
    """The member of a set of cards that stands for a City card or an Isolated Disease Sample."""
    return card if card < CITIES else SAMPLE_MEMBER + card - FIRST_SAMPLE
