"""Amounts that the rules, positions and observations must agree on."""

from typing import Final

# The highest numbers of actions left and of Epidemics that a position or an observation can have.
MOST_ACTIONS: Final = 12
MOST_EPIDEMICS: Final = 12

BIOTERRORIST_ACTIONS: Final = 2
BIOTERRORIST_HAND_LIMIT: Final = 7
ROLES_DEALT_PER_TEAM: Final = 3
PLANNED_CARDS: Final = 4  # the cards that Resource Planning reorders
MARKERS: Final = 4  # quarantine markers
MARKERS_WITH_COLONEL: Final = 6
DOSES: Final = 24
FACTORIES: Final = 4
