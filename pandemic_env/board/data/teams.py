"""The team game's Goals and awards. Their values are in `components.yaml`."""

from typing import Final

from pandemic_env.board.data.world import COLOUR_NAMES

MAX_TEAMS: Final = 3
GOALS: Final = 8
GOAL_NAMES: Final = [f"goal_{goal + 1}" for goal in range(GOALS)]

# A colour's awards are CURE and ERADICATION plus the colour.
CURE: Final = 0
ERADICATION: Final = 5
FIRST_CURE: Final = 10
FIRST_ERADICATION: Final = 11
STRAIN_CURE: Final = 12
STRAIN_ERADICATION: Final = 13
LAST_PURPLE_CUBE: Final = 14
AWARDS: Final = 15
AWARD_NAMES: Final = [
    *[f"{colour}_cure" for colour in COLOUR_NAMES],
    *[f"{colour}_eradication" for colour in COLOUR_NAMES],
    "first_cure",
    "first_eradication",
    "strain_cure",
    "strain_eradication",
    "last_purple_cube",
]
