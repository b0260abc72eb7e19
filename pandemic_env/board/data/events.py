"""The Event cards."""

from typing import Final

from pandemic_env.board.data.boxes import BASE, IN_THE_LAB, ON_THE_BRINK, Catalogue
from pandemic_env.core.bits import bit

SLOTS: Final = 28
EVENTS: Final = Catalogue()

AIRLIFT: Final = EVENTS.add("airlift", BASE)
FORECAST: Final = EVENTS.add("forecast", BASE)
GOVERNMENT_GRANT: Final = EVENTS.add("government_grant", BASE)
ONE_QUIET_NIGHT: Final = EVENTS.add("one_quiet_night", BASE)
RESILIENT_POPULATION: Final = EVENTS.add("resilient_population", BASE)

BORROWED_TIME: Final = EVENTS.add("borrowed_time", ON_THE_BRINK)
COMMERCIAL_TRAVEL_BAN: Final = EVENTS.add("commercial_travel_ban", ON_THE_BRINK)
MOBILE_HOSPITAL: Final = EVENTS.add("mobile_hospital", ON_THE_BRINK)
NEW_ASSIGNMENT: Final = EVENTS.add("new_assignment", ON_THE_BRINK)
RAPID_VACCINE_DEPLOYMENT: Final = EVENTS.add("rapid_vaccine_deployment", ON_THE_BRINK)
RE_EXAMINED_RESEARCH: Final = EVENTS.add("re_examined_research", ON_THE_BRINK)
REMOTE_TREATMENT: Final = EVENTS.add("remote_treatment", ON_THE_BRINK)
SPECIAL_ORDERS: Final = EVENTS.add("special_orders", ON_THE_BRINK)

IMPROVED_SANITATION: Final = EVENTS.add("improved_sanitation", IN_THE_LAB)
INFECTION_ZONE_BAN: Final = EVENTS.add("infection_zone_ban", IN_THE_LAB)
SEQUENCING_BREAKTHROUGH: Final = EVENTS.add("sequencing_breakthrough", IN_THE_LAB)

# The Events that stay in force. One that lies face up is not yet a discard.
FOR_THE_TURN: Final = bit(MOBILE_HOSPITAL) | bit(SPECIAL_ORDERS)
FOR_A_ROUND: Final = bit(COMMERCIAL_TRAVEL_BAN) | bit(IMPROVED_SANITATION) | bit(INFECTION_ZONE_BAN)
FACE_UP: Final = FOR_A_ROUND | bit(SEQUENCING_BREAKTHROUGH)
LASTING: Final = bit(ONE_QUIET_NIGHT) | FOR_THE_TURN | FACE_UP

# Role powers that cost no action are timed like Events, and numbered after them.
ACQUIRE: Final = SLOTS
RETURN_SAMPLE: Final = SLOTS + 1
ESCORT: Final = SLOTS + 2
LAB_BONUS: Final = SLOTS + 3
POWER_NAMES: Final = ["acquire", "return_sample", "escort", "lab_bonus"]
INTERRUPT_NAMES: Final = [*EVENTS.names, *[""] * (SLOTS - len(EVENTS.names)), *POWER_NAMES]
