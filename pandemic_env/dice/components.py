"""The values of the dice game that an owner of the box can replace."""

from itertools import permutations
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from pandemic_env.dice.data import cards, faces
from pandemic_env.errors import OptionError
from pandemic_env.formats.schemas import NUMBER, Model, keyed_by, one_of, renaming_keys
from pandemic_env.formats.spelling import normalise
from pandemic_env.options.base import LIST
from pandemic_env.options.components import Box, Component, built_in

DIFFICULTIES = ["introductory", "standard", "heroic"]
# The levels as the track and the rulebooks name them.
_LEVELS = {"intro": "introductory", "i": "introductory", "normal": "standard", "ii": "standard"}
_LEVELS |= {"iii": "heroic"}
BASE_EVENTS = 10
EXPANSION_EVENTS = 11
# The box has three blank cards besides.
BLANK_EVENTS = cards.EVENT_SLOTS - BASE_EVENTS - EXPANSION_EVENTS
MOST_RATE = 9
MOST_SEGMENTS = 12
MOST_SEGMENT_SPACES = 20
MOST_COST = 9

Face = Annotated[str, one_of(faces.FACE_NAMES[: faces.PRINTABLE], "face")]


def level(name: Any) -> Any:
    """The difficulty that a name such as `normal` or `II` stands for, or else the name itself."""
    return _LEVELS.get(normalise(name), name) if isinstance(name, str) else name


def event_name(name: Any) -> Any:
    """Normalise an Event's name, which is any text with a letter or a digit.

    A whole number is accepted too, since YAML reads a name such as `911` as one.
    """
    if isinstance(name, bool) or not isinstance(name, str | int):
        raise OptionError(f"an Event's name is text, not {name!r:.60}; put it in quotes")
    if not normalise(str(name)):
        raise OptionError(f"an Event's name needs a letter or a digit, and {name!r:.60} has none")
    return normalise(str(name))


class Segment(Model):
    spaces: Annotated[int, NUMBER, Field(ge=1, le=MOST_SEGMENT_SPACES)]
    rate: Annotated[int, NUMBER, Field(ge=1, le=MOST_RATE)]


class Track(Component):
    segments: Annotated[list[Segment], Field(min_length=1, max_length=MOST_SEGMENTS)]
    starts: Annotated[
        dict[str, Annotated[int, NUMBER, Field(ge=0)]],
        keyed_by(DIFFICULTIES, "difficulty"),
        renaming_keys(level, "difficulty"),
    ]

    @model_validator(mode="after")
    def _starts_fit(self) -> Self:
        spaces = sum(segment.spaces for segment in self.segments)
        for difficulty in DIFFICULTIES:
            if self.starts.get(difficulty, spaces) >= spaces:
                raise OptionError(f"starts needs a space below {spaces} for {difficulty}")
        return self


class Role(Component):
    dice: Annotated[int, NUMBER, Field(ge=1, le=faces.MOST_DICE)] = 5
    faces: Annotated[list[Face], Field(min_length=faces.SIDES, max_length=faces.SIDES)]
    powers: Annotated[list[Annotated[str, one_of(list(cards.POWERS), "power")]], LIST] = Field([])

    @model_validator(mode="after")
    def _has_a_biohazard(self) -> Self:
        if "biohazard" not in self.faces:
            raise OptionError("a die needs a biohazard, or it could be rolled for ever")
        return self


def _cost(cost: Any) -> Any:
    if isinstance(cost, str) and normalise(cost) == "players":
        return "players"
    if isinstance(cost, bool) or str(cost).strip() not in map(str, range(1, MOST_COST + 1)):
        raise OptionError(f"a cost is 1 to {MOST_COST} crosses or `players`, not {cost!r:.40}")
    return int(cost)


class Event(Component):
    cost: Annotated[int | Literal["players"], BeforeValidator(_cost)]
    effect: Annotated[str, one_of(list(cards.EFFECTS), "effect")]
    amount: Annotated[int, NUMBER, Field(ge=1, le=cards.MOST_AMOUNT)] = 1


Events = Annotated[dict[str, Event], renaming_keys(event_name, "Event")]


class Components(Box):
    """The sections of a components file.

    Each replaces the built-in section, except that `roles` replaces only the roles that it lists.
    """

    track: Track | None = None
    roles: Annotated[dict[str, Role], keyed_by(cards.ROLE_NAMES, "role")] | None = None
    events: Events | None = None
    experimental_meds_events: Events | None = None

    def __eq__(self, other: object) -> bool:
        """The order of the Events counts, since it gives them their ids."""
        return (
            isinstance(other, Components)
            and super().__eq__(other)
            and self._event_names() == other._event_names()
        )

    def __hash__(self) -> int:
        return hash(self._event_names())

    def _event_names(self) -> tuple[str, ...]:
        return (*(self.events or ()), *(self.experimental_meds_events or ()))

    @model_validator(mode="after")
    def _has_every_card(self) -> Self:
        if self.events is not None and len(self.events) != BASE_EVENTS:
            raise OptionError(f"events: the box has {BASE_EVENTS} cards, not {len(self.events)}")
        added = self.experimental_meds_events
        if added is not None and not 0 <= len(added) - EXPANSION_EVENTS <= BLANK_EVENTS:
            raise OptionError(
                f"experimental_meds_events: the box has {EXPANSION_EVENTS} cards and "
                f"{BLANK_EVENTS} blank ones, not {len(added)}"
            )
        return self


class InUse:
    """The components of a game: the user's own where the file has them, and else the built-in."""

    def __init__(self, own: Components | None) -> None:
        box, own = built_in(Components, "pandemic_env.dice.data"), own or Components()
        track = own.track or box.track
        assert track is not None
        self.track = track
        self.roles = (box.roles or {}) | (own.roles or {})
        self.base_events = own.events or box.events or {}
        self.added_events = own.experimental_meds_events or box.experimental_meds_events or {}
        if twice := sorted(self.base_events.keys() & self.added_events.keys()):
            raise OptionError(f"components: the Event {twice[0]!r} is in both boxes")
        self.events = self.base_events | self.added_events
        for short, long in permutations(self.events, 2):
            if f"{long}_".startswith(f"{short}_paying_"):
                raise OptionError(f"components: the name {long!r} reads as buying {short!r}")
