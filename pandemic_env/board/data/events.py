"""The Event cards."""

from typing import Final

from pandemic_env.board.data.boxes import BASE, Catalogue
from pandemic_env.core.bits import bit

SLOTS: Final = 28
ALL: Final = (1 << SLOTS) - 1
EVENTS: Final = Catalogue()

AIRLIFT: Final = EVENTS.add("airlift", BASE)
FORECAST: Final = EVENTS.add("forecast", BASE)
GOVERNMENT_GRANT: Final = EVENTS.add("government_grant", BASE)
ONE_QUIET_NIGHT: Final = EVENTS.add("one_quiet_night", BASE)
RESILIENT_POPULATION: Final = EVENTS.add("resilient_population", BASE)

# The Events that stay in force for a while.
LASTING: Final = bit(ONE_QUIET_NIGHT)
