"""The values of the dice game that an owner of the box can replace."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from pandemic_env.components import Box, Component, built_in
from pandemic_env.dice.data import cards, faces
from pandemic_env.errors import OptionError
from pandemic_env.names import NUMBER, Model, keyed_by, normalise, one_of, with_known_keys

DIFFICULTIES = ["introductory", "standard", "heroic"]
BASE_EVENTS = 10
EXPANSION_EVENTS = 11
# The box has three blank cards besides.
BLANK_EVENTS = cards.EVENT_SLOTS - BASE_EVENTS - EXPANSION_EVENTS
MOST_RATE = 9
MOST_SEGMENTS = 12
MOST_SEGMENT_SPACES = 20
MOST_COST = 9

Face = Annotated[str, one_of(faces.FACE_NAMES[: faces.PRINTABLE], "face")]


class Segment(Model):
    spaces: Annotated[int, NUMBER, Field(ge=1, le=MOST_SEGMENT_SPACES)]
    rate: Annotated[int, NUMBER, Field(ge=1, le=MOST_RATE)]


class Track(Component):
    segments: Annotated[list[Segment], Field(min_length=1, max_length=MOST_SEGMENTS)]
    starts: Annotated[
        dict[str, Annotated[int, NUMBER, Field(ge=0)]], keyed_by(DIFFICULTIES, "difficulty")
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
    powers: list[Annotated[str, one_of(list(cards.POWERS), "power")]] = Field([])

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


def _named_freely(events: Any) -> Any:
    names = [normalise(str(name)) for name in events] if isinstance(events, dict) else []
    return with_known_keys(events, names, "Event")


Events = Annotated[dict[str, Event], BeforeValidator(_named_freely)]


class Components(Box):
    """A file's sections. Each replaces the built-in one, but roles are replaced one by one."""

    track: Track | None = None
    roles: Annotated[dict[str, Role], keyed_by(cards.ROLE_NAMES, "role")] | None = None
    events: Events | None = None
    experimental_meds_events: Events | None = None

    @model_validator(mode="after")
    def _whole(self) -> Self:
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
    """Every section, from the owner's file where it has one."""

    def __init__(self, own: Components | None) -> None:
        box, own = built_in(Components, "pandemic_env.dice.data"), own or Components()
        track = own.track or box.track
        assert track is not None
        self.track = track
        self.roles = (box.roles or {}) | (own.roles or {})
        self.base_events = own.events or box.events or {}
        added = own.experimental_meds_events or box.experimental_meds_events or {}
        if twice := sorted(self.base_events.keys() & added.keys()):
            raise OptionError(f"components: the Event {twice[0]!r} is in both boxes")
        self.events = self.base_events | added
