"""The Event cards."""

from typing import Final

from pandemic_env.board.data.boxes import (
    BASE,
    IN_THE_LAB,
    ON_THE_BRINK,
    STATE_OF_EMERGENCY,
    Catalogue,
)
from pandemic_env.core.bits import bit
from pandemic_env.core.seats import MAX_SEATS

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

ADVANCE_TEAM: Final = EVENTS.add("advance_team", STATE_OF_EMERGENCY)
EMERGENCY_CONFERENCE: Final = EVENTS.add("emergency_conference", STATE_OF_EMERGENCY)
EMERGENCY_RESPONSE: Final = EVENTS.add("emergency_response", STATE_OF_EMERGENCY)
INFECTION_RUMOR: Final = EVENTS.add("infection_rumor", STATE_OF_EMERGENCY)
LOCAL_INITIATIVE: Final = EVENTS.add("local_initiative", STATE_OF_EMERGENCY)
RESOURCE_PLANNING: Final = EVENTS.add("resource_planning", STATE_OF_EMERGENCY)
SAMPLE_DELIVERY: Final = EVENTS.add("sample_delivery", STATE_OF_EMERGENCY)

# The Events that stay in force. One that lies face up is not yet a discard.
FOR_THE_TURN: Final = bit(MOBILE_HOSPITAL) | bit(SPECIAL_ORDERS)
FOR_A_ROUND: Final = (
    bit(COMMERCIAL_TRAVEL_BAN)
    | bit(IMPROVED_SANITATION)
    | bit(INFECTION_ZONE_BAN)
    | bit(ADVANCE_TEAM)
)
FACE_UP: Final = FOR_A_ROUND | bit(SEQUENCING_BREAKTHROUGH)
LASTING: Final = bit(ONE_QUIET_NIGHT) | FOR_THE_TURN | FACE_UP

# Role powers that cost no action are timed like Events, and numbered after them.
ACQUIRE: Final = SLOTS
RETURN_SAMPLE: Final = SLOTS + 1
ESCORT: Final = SLOTS + 2
LAB_BONUS: Final = SLOTS + 3
FIRST_RESPONSE: Final = SLOTS + 4
RETURN_DOSE: Final = SLOTS + 5
POWER_NAMES: Final = [
    "acquire",
    "return_sample",
    "escort",
    "lab_bonus",
    "first_response",
    "return_dose",
]
INTERRUPT_NAMES: Final = [*EVENTS.names, *[""] * (SLOTS - len(EVENTS.names)), *POWER_NAMES]

# Several seats can hold doses. So in `State.declined` and `State.waiting`, each seat has its own
# bit for having passed over returning one: KEPT_DOSES plus the seat.
KEPT_DOSES: Final = SLOTS + 8
DECLINED_NAMES: Final = [
    *INTERRUPT_NAMES,
    *[""] * (KEPT_DOSES - len(INTERRUPT_NAMES)),
    *[f"return_dose_of_seat_{seat}" for seat in range(MAX_SEATS)],
]
