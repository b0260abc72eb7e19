"""The faces that a player's die can have. Which role has which is in `components.yaml`."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.core.bits import bit, set_of

SLOTS: Final = 32
SIDES: Final = 6
MOST_DICE: Final = 9
FACE_NAMES: Final[list[str]] = []
MEANINGS: Final[dict[str, str]] = {}


def _face(name: str, meaning: str) -> i64:
    FACE_NAMES.append(name)
    MEANINGS[name] = meaning
    return len(FACE_NAMES) - 1


BIOHAZARD: Final = _face("biohazard", "Moves the infection marker, and is out for the turn")
FLY: Final = _face("fly", "Move to any region")
SAIL: Final = _face("sail", "Move to a neighbouring region")
TREAT: Final = _face("treat", "A die from the region to the Center, or from there to the bag")
SAMPLE: Final = _face("sample", "A die from the Center to the role card, locked with this one")
TREAT_TWICE: Final = _face("treat_twice", "Up to two Treats in a row")
TREAT_THRICE: Final = _face("treat_thrice", "Up to three Treats in a row")
FLY_OR_SAIL: Final = _face("fly_or_sail", "Either")
FLY_OR_TREAT: Final = _face("fly_or_treat", "Either")
FLY_OR_SAMPLE: Final = _face("fly_or_sample", "Either")
SAIL_OR_TREAT: Final = _face("sail_or_treat", "Either")
SAIL_OR_SAMPLE: Final = _face("sail_or_sample", "Either")
TREAT_OR_SAMPLE: Final = _face("treat_or_sample", "Either")
HELICOPTER: Final = _face("helicopter", "Move any pawn to any region; may be stored for any turn")
DISCHARGE: Final = _face("discharge", "Up to three dice from the Center to the bag")
CROSS: Final = _face("cross", "A die from the region to the CDC")
MAGNIFIER: Final = _face("magnifier", "A die from the Center to anyone's sample of its colour")
DOLLAR: Final = _face("dollar", "Once stored, turns a drawn die into a cross on the CDC")
DOUBLE_FLY: Final = _face("double_fly", "Two flights in a row")
TWO_VIALS: Final = _face("two_vials", "A sample of one or two dice of a colour")
OPERATIONS_CENTER: Final = _face("operations_center", "Stays in the region, and then move anywhere")
RESPONSE_TEAM: Final = _face(
    "response_team", "Once stored, returns up to two drawn dice to the bag"
)
FLY_AND_TREAT: Final = _face("fly_and_treat", "Both, in either order")
PRINTABLE: Final[i64] = len(FACE_NAMES)  # the faces so far are those that a die can have

# The halves: each is the unused action of a die that gives two. A half can't be rerolled, and is
# lost unless it is used next.
SPARE_FLY: Final = _face("spare_fly", "The flight of a `fly_and_treat` that has treated")
SPARE_TREAT: Final = _face("spare_treat", "The Treat of a `fly_and_treat` that has flown")
SECOND_FLIGHT: Final = _face("second_flight", "The rest of a `double_fly`")
HALVES: Final = bit(SPARE_FLY) | bit(SPARE_TREAT) | bit(SECOND_FLIGHT)

FLYING: Final = set_of(
    [
        FLY,
        FLY_OR_SAIL,
        FLY_OR_TREAT,
        FLY_OR_SAMPLE,
        DOUBLE_FLY,
        FLY_AND_TREAT,
        SPARE_FLY,
        SECOND_FLIGHT,
    ]
)
SAILING: Final = set_of([SAIL, FLY_OR_SAIL, SAIL_OR_TREAT, SAIL_OR_SAMPLE])
TREATING: Final = set_of(
    [
        TREAT,
        TREAT_TWICE,
        TREAT_THRICE,
        FLY_OR_TREAT,
        SAIL_OR_TREAT,
        TREAT_OR_SAMPLE,
        FLY_AND_TREAT,
        SPARE_TREAT,
    ]
)
SAMPLING: Final = set_of([SAMPLE, FLY_OR_SAMPLE, SAIL_OR_SAMPLE, TREAT_OR_SAMPLE, TWO_VIALS])
STORABLE: Final = set_of([HELICOPTER, DOLLAR, RESPONSE_TEAM])
