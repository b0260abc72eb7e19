"""The ids of the actions, prompts, powers and faces that the dice heuristic refers to by name."""

from typing import Final

from mypy_extensions import i64

from pandemic_env import layout
from pandemic_env.search import set_of
from pandemic_env.search.dice import faces_for, number


def _first_id(block: str) -> i64:
    return layout("dice").blocks[block].start


def _set_of(kind: str, names: str) -> i64:
    return set_of([number(kind, name) for name in names.split()])


class Action:
    """Each verb's id, and each block's first id."""

    PASS: Final = number("verb", "pass")
    WAIT: Final = number("verb", "wait")
    CURE: Final = number("verb", "cure")
    EVACUATE: Final = number("verb", "evacuate")
    HAZARD: Final = number("verb", "hazard")
    HELICOPTER: Final = number("verb", "helicopter")
    ISOLATE: Final = number("verb", "isolate")
    ITSELF: Final = number("verb", "itself")
    REROLL_ZONE: Final = number("verb", "reroll_zone")

    CLEAR: Final = _first_id("clear")
    SAMPLE: Final = _first_id("sample")
    REROLL: Final = _first_id("reroll")
    EVENT: Final = _first_id("event")
    COLOUR: Final = _first_id("colour")
    ROLE: Final = _first_id("role")


class Prompt:
    """What a seat is asked, or what a simulator has stopped before."""

    ACTION: Final = number("prompt", "action")
    BIOHAZARDS: Final = number("prompt", "biohazards")
    CURE: Final = number("prompt", "cure")
    CURE_ROLL: Final = number("prompt", "cure_roll")
    DRAFT: Final = number("prompt", "draft")
    EPIDEMIC: Final = number("prompt", "epidemic")
    FAILED_CURE: Final = number("prompt", "failed_cure")
    PAY_CROSSES: Final = number("prompt", "pay_crosses")
    PLACE_ZONE: Final = number("prompt", "place_zone")
    RECOVER_DICE: Final = number("prompt", "recover_dice")
    WINDOW: Final = number("prompt", "window")


class Phase:
    """The steps of a turn, in their order."""

    START: Final = number("phase", "start")
    ACTIONS: Final = number("phase", "actions")
    GIVE: Final = number("phase", "give")
    CURE: Final = number("phase", "cure")
    INFECT: Final = number("phase", "infect")


class Power:
    """The powers of roles."""

    COURIER: Final = number("power", "courier")
    FIELD_KIT: Final = number("power", "field_kit")
    NO_SAMPLES: Final = number("power", "no_samples")
    QUARANTINE: Final = number("power", "quarantine")
    SCIENCE: Final = number("power", "science")
    TAKE_SAMPLES: Final = number("power", "take_samples")


class Effect:
    """The effects of Events."""

    IGNORE_BIOHAZARDS: Final = number("effect", "ignore_biohazards")
    IGNORE_OUTBREAKS: Final = number("effect", "ignore_outbreaks")
    LOWER_RATE: Final = number("effect", "lower_rate")


# The effects that help the dice still to be spent. Others can wait until the step is about to end.
EARLY_EFFECTS: Final = _set_of("effect", "move_pawns treat_anywhere collect hospital recover_dice")


class Zone:
    """The harmful faces of a Hot Zone die."""

    INFLUX_OF_PATIENTS: Final = number("zone", "influx_of_patients")
    RATE_EFFECT: Final = number("zone", "rate_effect")
    TRANSPORTATION_LOCKDOWN: Final = number("zone", "transportation_lockdown")


class Face:
    """Faces of the players' dice."""

    BIOHAZARD: Final = number("face", "biohazard")
    CROSS: Final = number("face", "cross")
    DISCHARGE: Final = number("face", "discharge")
    DOLLAR: Final = number("face", "dollar")
    HELICOPTER: Final = number("face", "helicopter")
    RESPONSE_TEAM: Final = number("face", "response_team")
    TREAT_THRICE: Final = number("face", "treat_thrice")


class Faces:
    """Sets of those faces."""

    TREATING: Final = faces_for("treat")
    STORABLE: Final = faces_for("store")
    SAMPLING: Final = faces_for("sample") | _set_of("face", "magnifier")
    MOVING_ANYWHERE: Final = faces_for("fly") | _set_of("face", "helicopter operations_center")
    SAILING: Final = faces_for("sail")
    DOING_MORE_THAN_A_TREAT: Final = _set_of("face", "treat_twice treat_thrice fly_and_treat")
    # What is left of a die that gives two actions, once it has given one.
    HALF_USED: Final = _set_of("face", "spare_fly spare_treat second_flight")
