"""The Bonus cards of the team game and of the Superbug. `components.yaml` has how many of each."""

from typing import Final

from pandemic_env.board.data.world import COLOUR_NAMES, STANDARD_COLOURS

TEAM_BONUS_CARDS: Final = 10
SUPERBUG_BONUS_CARDS: Final = 8
BONUS_CARDS: Final = TEAM_BONUS_CARDS + SUPERBUG_BONUS_CARDS
BONUS_SLOTS: Final = 12

RELATED_GENETIC_STRUCTURE: Final = 0
REGIONAL_RESPONSE_TEAM: Final = 1  # plus its colour
ISOLATED_SAMPLE: Final = 5  # plus its colour
BONUS_NAMES: Final = [
    "related_genetic_structure",
    *[f"regional_response_team_{colour}" for colour in COLOUR_NAMES[:STANDARD_COLOURS]],
    *[f"isolated_disease_sample_{colour}" for colour in COLOUR_NAMES[:STANDARD_COLOURS]],
]
