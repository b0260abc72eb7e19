"""The Emergency Event cards."""

from typing import Final

from pandemic_env.board.data.boxes import STATE_OF_EMERGENCY, Catalogue
from pandemic_env.core.bits import bit

SLOTS: Final = 12
EMERGENCIES: Final = Catalogue()

CDC_PLANES_GROUNDED: Final = EMERGENCIES.add("cdc_planes_grounded", STATE_OF_EMERGENCY)
CONTAINMENT_FAILURE: Final = EMERGENCIES.add("containment_failure", STATE_OF_EMERGENCY)
DISEASE_HOT_SPOT: Final = EMERGENCIES.add("disease_hot_spot", STATE_OF_EMERGENCY)
DISEASE_ZONES_EXPAND: Final = EMERGENCIES.add("disease_zones_expand", STATE_OF_EMERGENCY)
LIMITED_OPTIONS: Final = EMERGENCIES.add("limited_options", STATE_OF_EMERGENCY)
LOGISTICS_FAILURE: Final = EMERGENCIES.add("logistics_failure", STATE_OF_EMERGENCY)
PATIENT_ZERO: Final = EMERGENCIES.add("patient_zero", STATE_OF_EMERGENCY)
SANITATION_BREAKDOWN: Final = EMERGENCIES.add("sanitation_breakdown", STATE_OF_EMERGENCY)
TIME_RUNS_OUT: Final = EMERGENCIES.add("time_runs_out", STATE_OF_EMERGENCY)
WIDESPREAD_PANIC: Final = EMERGENCIES.add("widespread_panic", STATE_OF_EMERGENCY)

ALL_EMERGENCIES: Final = bit(len(EMERGENCIES.names)) - 1
# These last until the next Emergency Event has been played.
CONTINUING: Final = (
    bit(CDC_PLANES_GROUNDED) | bit(LIMITED_OPTIONS) | bit(PATIENT_ZERO) | bit(TIME_RUNS_OUT)
)
NEXT_OUTBREAK: Final = bit(CONTAINMENT_FAILURE) | bit(WIDESPREAD_PANIC)
LASTING: Final = CONTINUING | NEXT_OUTBREAK | bit(LOGISTICS_FAILURE)
