"""Every use of chance, each with a name. The `chance` argument fixes outcomes by these names."""

from typing import Final

from pandemic_env.core.chance import Purpose
from pandemic_env.dice.data.cards import ROLE_NAMES
from pandemic_env.dice.data.faces import FACE_NAMES
from pandemic_env.dice.data.world import COLOUR_NAMES, RESULT_NAMES, ZONE_NAMES

PURPOSES: Final[dict[str, Purpose]] = {}


def _purpose(name: str, items: list[str], single: bool = False) -> Purpose:
    PURPOSES[name] = Purpose(len(PURPOSES), name, items, single)
    return PURPOSES[name]


ROLES: Final = _purpose("roles", ROLE_NAMES)
EVENTS: Final = _purpose("events", [], single=True)  # their names come from the components
BAG: Final = _purpose("bag", COLOUR_NAMES, single=True)
INFECTION_DIE: Final = _purpose("infection_die", RESULT_NAMES, single=True)
PLAYER_DIE: Final = _purpose("player_die", FACE_NAMES, single=True)
CURE_DIE: Final = _purpose("cure_die", RESULT_NAMES, single=True)
HOT_ZONE_DIE: Final = _purpose("hot_zone_die", ZONE_NAMES, single=True)
