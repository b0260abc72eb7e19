"""Every use of chance. A script names its outcomes by these names."""

from typing import Final

from pandemic_env.core.chance import Purpose
from pandemic_env.dice.data.cards import ROLE_NAMES
from pandemic_env.dice.data.faces import FACE_NAMES
from pandemic_env.dice.data.world import COLOUR_NAMES, RESULT_NAMES, ZONE_NAMES

PURPOSES: Final[dict[str, Purpose]] = {}


def _purpose(name: str, items: list[str]) -> Purpose:
    PURPOSES[name] = Purpose(len(PURPOSES), name, items)
    return PURPOSES[name]


ROLES: Final = _purpose("roles", ROLE_NAMES)
EVENTS: Final = _purpose("events", [])  # their names come from the components
BAG: Final = _purpose("bag", COLOUR_NAMES)
INFECTION_DIE: Final = _purpose("infection_die", RESULT_NAMES)
PLAYER_DIE: Final = _purpose("player_die", FACE_NAMES)
CURE_DIE: Final = _purpose("cure_die", RESULT_NAMES)
HOT_ZONE_DIE: Final = _purpose("hot_zone_die", ZONE_NAMES)
