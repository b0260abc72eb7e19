"""The regions and the Infection dice. Regions count from 0 here, and are named from 1."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.core.bits import bit

REGIONS: Final = 6
ALL_REGIONS: Final = (1 << REGIONS) - 1
CENTER: Final = REGIONS  # the Treatment Center, wherever a number names either it or a region
REGION_NAMES: Final = [f"region_{region + 1}" for region in range(REGIONS)]
PRINTED_NAMES: Final = ["north_america", "europe", "east_asia", "india", "africa", "south_america"]

COLOUR_NAMES: Final = ["blue", "yellow", "black", "red", "purple"]
BLUE: Final = 0
YELLOW: Final = 1
BLACK: Final = 2
RED: Final = 3
PURPLE: Final = 4
STANDARD_COLOURS: Final = 4
COLOURS: Final = 5
DICE_PER_COLOUR: Final = 12
MOST_IN_A_REGION: Final = 3

MAX_SEATS: Final = 5
FATAL_OUTBREAKS: Final = 8
CURE_TOTAL: Final = 13

# The results of an Infection die. A face with a number from 1 to 6 is that number.
CROSS: Final = 0
MINUS_ONE: Final = 7
TIMES_TWO: Final = 8
RESULT_NAMES: Final = ["cross", "1", "2", "3", "4", "5", "6", "minus_one", "times_two"]
INFECTION_DICE: Final = [
    bytes([CROSS, 1, 2, 3, 6, 6]),
    bytes([CROSS, 2, 2, 4, 5, 5]),
    bytes([CROSS, 3, 3, 3, 4, 5]),
    bytes([CROSS, 1, 1, 4, 6, 6]),
    bytes([CROSS, 2, 4, 5, MINUS_ONE, TIMES_TWO]),
]

HOT_ZONE_DICE: Final = 11
EVACUATION: Final = 0
ISOLATION_WARD: Final = 1
HAZARDOUS_SAMPLES: Final = 2
TRANSPORTATION_LOCKDOWN: Final = 3
INFLUX_OF_PATIENTS: Final = 4
RATE_EFFECT: Final = 5
ZONE_FACES: Final = 6
SPENT_ZONE: Final = ZONE_FACES  # a die that keeps its place while its effect is resolved
ZONE_NAMES: Final = [
    "evacuation",
    "isolation_ward",
    "hazardous_samples",
    "transportation_lockdown",
    "influx_of_patients",
    "rate_effect",
]


def clockwise(region: i64) -> i64:
    return region + 1 if region + 1 < REGIONS else 0


def neighbours(region: i64) -> i64:
    return bit(clockwise(region)) | bit(region - 1 if region else REGIONS - 1)
