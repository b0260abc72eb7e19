"""The names of every agent and side that a game can have."""

from typing import Final

MAX_SEATS: Final = 6
AGENTS: Final[tuple[str, ...]] = (
    *[f"player_{seat}" for seat in range(5)],
    "bioterrorist_0",
    "cdc_0",
    *[f"team_{team}_player_{seat}" for team in range(3) for seat in range(2)],
)
SIDES: Final[tuple[str, ...]] = ("players", "bioterrorist", "team_0", "team_1", "team_2")
# Indices into SIDES.
BIOTERRORIST: Final = 1
FIRST_TEAM: Final = 2

# An audience is the bit set of the seats that learn of something. The referee counts as a seat
# here, and is in the audience of every secret.
REFEREE: Final = 7
EVERYONE: Final = 255
