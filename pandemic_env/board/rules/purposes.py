"""Every use of chance, each with a name. The `chance` argument fixes outcomes by these names."""

from typing import Final

from pandemic_env.board.data import emergencies, events, lab, roles, strains, teams
from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.cards import (
    INFECTION_CARD_NAMES,
    PLAYER_CARD_NAMES,
    SUPERBUG_INFECTION_NAMES,
)
from pandemic_env.board.data.world import CITY_NAMES, COLOUR_NAMES, SPACE_NAMES, STANDARD_COLOURS
from pandemic_env.core.chance import Purpose

PURPOSES: Final[dict[str, Purpose]] = {}


def _purpose(name: str, items: list[str], single: bool = False) -> Purpose:
    PURPOSES[name] = Purpose(len(PURPOSES), name, items, single)
    return PURPOSES[name]


ROLES: Final = _purpose("roles", roles.ROLES.names)
EVENTS: Final = _purpose("events", events.EVENTS.names)
INFECTION_DECK: Final = _purpose("infection_deck", INFECTION_CARD_NAMES)
PLAYER_CARDS: Final = _purpose("player_cards", PLAYER_CARD_NAMES)
PLAYER_PILE: Final = _purpose("player_pile", PLAYER_CARD_NAMES)
INTENSIFY: Final = _purpose("intensify", INFECTION_CARD_NAMES)
STRAIN_CARDS: Final = _purpose("strain_cards", strains.STRAIN_CARDS.names)
STRAIN_TIE: Final = _purpose("strain_tie", COLOUR_NAMES)
HIDING_PLACE: Final = _purpose("hiding_place", SPACE_NAMES)
SEQUENCE_DECK: Final = _purpose("sequence_deck", lab.SEQUENCE_NAMES)
SOLO_DISCARDS: Final = _purpose("solo_discards", CITY_NAMES)
GOALS: Final = _purpose("goals", teams.GOAL_NAMES)
BONUS_CARDS: Final = _purpose("bonus_cards", BONUS_NAMES)
FIRST_TEAM: Final = _purpose("first_team", [f"team_{team}" for team in range(teams.MAX_TEAMS)])
EMERGENCY_EVENTS: Final = _purpose("emergency_events", emergencies.EMERGENCIES.names)
HINTERLANDS_DIE: Final = _purpose(
    "hinterlands_die", [*COLOUR_NAMES[:STANDARD_COLOURS], "blank"], single=True
)

# The same purpose, with the names that the purple cards have in a Superbug game.
SUPERBUG_INTENSIFY: Final = Purpose(INTENSIFY.index, INTENSIFY.name, SUPERBUG_INFECTION_NAMES)


def item_names(name: str) -> list[str]:
    """Every outcome that may be named for a purpose."""
    return PURPOSES[name].items + (SUPERBUG_INTENSIFY.items if name == INTENSIFY.name else [])
