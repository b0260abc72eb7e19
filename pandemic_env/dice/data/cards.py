"""The roles, and the powers and effects that `components.yaml` builds roles and Events from."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.core.bits import bit

EXPERIMENTAL_MEDS: Final = "experimental_meds"

ROLE_SLOTS: Final = 20
BASE_ROLES: Final = 7
ROLE_NAMES: Final = [
    "containment_specialist",
    "contingency_planner",
    "dispatcher",
    "generalist",
    "medic",
    "researcher",
    "scientist",
    "archivist",
    "celebrity_activist",
    "epidemiologist",
    "field_director",
    "field_operative",
    "operations_expert",
    "quarantine_specialist",
    "troubleshooter",
]

POWER_SLOTS: Final = 16
POWERS: Final[dict[str, str]] = {}


def _power(name: str, meaning: str) -> i64:
    POWERS[name] = meaning
    return bit(len(POWERS) - 1)


CONTAINMENT: Final = _power(
    "containment", "On entering, a die of each colour with two or more goes to the Center"
)
CAUTION: Final = _power("caution", "The first biohazard of each turn doesn't move the marker")
COURIER: Final = _power("courier", "Gives samples to a player in any region")
SCIENCE: Final = _power("science", "Adds 2 to any cure roll in the region")
PASSENGERS: Final = _power("passengers", "Each flight may take another pawn along")
NO_SAMPLES: Final = _power("no_samples", "Can't collect or be given samples, and so can't cure")
TAKE_SAMPLES: Final = _power(
    "take_samples", "Takes samples from players in the region, at any time"
)
TREAT_NEARBY: Final = _power("treat_nearby", "May Treat in a neighbouring region")
SUMMON: Final = _power("summon", "In own turn, brings pawns in from neighbouring regions for free")
FIELD_KIT: Final = _power(
    "field_kit", "Collecting locks no die, and the samples can't be passed on"
)
QUARANTINE: Final = _power(
    "quarantine", "No Infection die enters the region; moves freely before infecting"
)

EVENT_SLOTS: Final = 24
EVENTS_ON_SHOW: Final = 3
MOST_AMOUNT: Final = 12
EFFECT_SLOTS: Final = 20
EFFECTS: Final[dict[str, str]] = {}


def _effect(name: str, meaning: str) -> i64:
    EFFECTS[name] = meaning
    return len(EFFECTS) - 1


LOWER_RATE: Final = _effect("lower_rate", "Persistent: the infection rate is N lower")
IGNORE_OUTBREAKS: Final = _effect(
    "ignore_outbreaks", "Persistent: surplus Infection dice go to the bag, with no outbreak"
)
HOSPITAL: Final = _effect(
    "hospital", "This turn, each new region that the player enters sends a die to the Center"
)
DELIVER_SAMPLES: Final = _effect(
    "deliver_samples", "One player's samples of a colour go to another"
)
RELOCATE: Final = _effect("relocate", "Move up to N Infection or Hot Zone dice to other regions")
MOVE_PAWNS: Final = _effect("move_pawns", "Move up to N pawns to any regions")
SKIP_INFECTION: Final = _effect("skip_infection", "This turn has no Infect step")
TREAT_ANYWHERE: Final = _effect("treat_anywhere", "Up to N dice from any regions to the Center")
CLEAR_CENTER: Final = _effect("clear_center", "Up to N dice from the Center to the bag")
VACCINATE: Final = _effect("vaccinate", "Up to N dice of cured colours from any regions to the bag")
COLLECT: Final = _effect(
    "collect", "Up to N dice from the Center become the player's samples, locking nothing"
)
CURE_BONUS: Final = _effect("cure_bonus", "Add N to this turn's cure roll")
RETRY_CURE: Final = _effect(
    "retry_cure", "This turn's cure roll is made again if it fails, up to N times"
)
RECOVER_DICE: Final = _effect(
    "recover_dice", "Roll N of this turn's spent dice again, or as many as there are"
)
IGNORE_BIOHAZARDS: Final = _effect(
    "ignore_biohazards", "This turn's next N biohazards don't move the marker"
)
PERSISTENT: Final = bit(LOWER_RATE) | bit(IGNORE_OUTBREAKS)
