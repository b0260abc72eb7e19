"""Every use of chance. A script names its outcomes by these names."""

from typing import Final

from pandemic_env.board.data import events, lab, roles, strains, teams
from pandemic_env.board.data.cards import INFECTION_CARD_NAMES, PLAYER_CARD_NAMES
from pandemic_env.board.data.world import CITY_NAMES, COLOUR_NAMES
from pandemic_env.core.chance import Purpose

PURPOSES: Final[dict[str, Purpose]] = {}


def _purpose(name: str, items: list[str]) -> Purpose:
    PURPOSES[name] = Purpose(len(PURPOSES), name, items)
    return PURPOSES[name]


ROLES: Final = _purpose("roles", roles.ROLES.names)
EVENTS: Final = _purpose("events", events.EVENTS.names)
INFECTION_DECK: Final = _purpose("infection_deck", INFECTION_CARD_NAMES)
PLAYER_CARDS: Final = _purpose("player_cards", PLAYER_CARD_NAMES)
PLAYER_PILE: Final = _purpose("player_pile", PLAYER_CARD_NAMES)
INTENSIFY: Final = _purpose("intensify", INFECTION_CARD_NAMES)
STRAIN_CARDS: Final = _purpose("strain_cards", strains.STRAIN_CARDS.names)
STRAIN_TIE: Final = _purpose("strain_tie", COLOUR_NAMES)
HIDING_PLACE: Final = _purpose("hiding_place", CITY_NAMES)
SEQUENCE_DECK: Final = _purpose("sequence_deck", lab.SEQUENCE_NAMES)
SOLO_DISCARDS: Final = _purpose("solo_discards", CITY_NAMES)
GOALS: Final = _purpose("goals", teams.GOAL_NAMES)
BONUS_CARDS: Final = _purpose("bonus_cards", teams.BONUS_NAMES)
FIRST_TEAM: Final = _purpose("first_team", [f"team_{team}" for team in range(teams.MAX_TEAMS)])
