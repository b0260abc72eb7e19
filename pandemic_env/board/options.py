"""The options of a board game, its presets, and what they resolve to."""

from collections import Counter
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, TypeAdapter, ValidationError, model_validator

from pandemic_env.board.data import seats
from pandemic_env.board.data.boxes import ON_THE_BRINK
from pandemic_env.board.data.events import EVENTS
from pandemic_env.board.data.roles import ROLES
from pandemic_env.errors import OptionError, explain
from pandemic_env.names import NUMBER, Model, lookup, one_of, with_known_keys

AGENTS = seats.AGENTS
SIDES = seats.SIDES
EXPANSIONS = [ON_THE_BRINK]
# Each challenge, and the box that it comes in.
CHALLENGES = {
    "virulent_strain": ON_THE_BRINK,
    "mutation": ON_THE_BRINK,
    "bioterrorist": ON_THE_BRINK,
}
# The challenges that can't be played together, and why. All other mixes are legal.
FORBIDDEN = {
    ("bioterrorist", "mutation"): "each has its own rules for the purple disease",
}
DEFAULT_PRESET = "standard"
PRESETS: dict[str, dict[str, Any]] = {
    "introductory": {"epidemics": 4},
    "standard": {"epidemics": 5},
    "heroic": {"epidemics": 6},
    "legendary": {"epidemics": 7},
    **{challenge: {"epidemics": 4, "challenges": [challenge]} for challenge in CHALLENGES},
}


def _each_once(names: tuple[str, ...]) -> tuple[str, ...]:
    for name, times in Counter(names).items():
        if times > 1:
            raise OptionError(f"{name!r} is listed twice")
    return names


_LIST = BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
_ONCE = AfterValidator(_each_once)
_SORTED = AfterValidator(lambda names: tuple(sorted(names)))

Role = Annotated[str, one_of(ROLES.names, "role")]
Event = Annotated[str, one_of(EVENTS.names, "Event")]
Expansion = Annotated[str, one_of(EXPANSIONS, "expansion")]
Challenge = Annotated[str, one_of(list(CHALLENGES), "challenge")]
Challenges = Annotated[tuple[Challenge, ...], _LIST, _ONCE, _SORTED]


class Options(Model):
    """A full set of options, as `resolve` makes it."""

    players: Annotated[int, NUMBER] = 4
    epidemics: Annotated[int, NUMBER] = 5
    expansions: Annotated[tuple[Expansion, ...], _LIST, _ONCE, _SORTED] = ()
    challenges: Challenges = ()
    mode: Annotated[str, one_of(["coop"], "mode")] = "coop"
    roles: Annotated[tuple[Role, ...], _LIST, _ONCE] | None = None
    events: Annotated[tuple[Event, ...], _LIST, _ONCE, _SORTED] | None = None
    hands: Annotated[str, one_of(["open", "private"], "value")] = "open"
    event_windows: Annotated[str, one_of(["all", "key"], "value")] = "all"
    reward: Annotated[str, one_of(["outcome", "shaped"], "value")] = "outcome"
    illegal_action: Annotated[str, one_of(["raise", "substitute"], "value")] = "raise"
    render_mode: Annotated[str, one_of(["human", "ansi", "rgb_array"], "value")] | None = None

    @model_validator(mode="after")
    def _playable(self) -> Self:
        for (one, other), reason in FORBIDDEN.items():
            if one in self.challenges and other in self.challenges:
                raise OptionError(f"challenges: {one} can't be combined with {other}: {reason}")
        if self.has_bioterrorist and not 3 <= self.players <= 5:
            raise OptionError(
                f"players: the game takes 3 to 5, counting the Bio-Terrorist, not {self.players}"
            )
        if not 2 <= self.players <= 5:
            raise OptionError(f"players: the game takes 2 to 5, not {self.players}")
        if not 4 <= self.epidemics <= 7:
            raise OptionError(f"epidemics: the game takes 4 to 7, not {self.epidemics}")
        if self.roles is not None and len(self.roles) != self.pawns:
            raise OptionError(f"roles: {len(self.roles)} are listed for {self.pawns} pawns")
        return self

    @property
    def has_bioterrorist(self) -> bool:
        return "bioterrorist" in self.challenges

    @property
    def boxes_needed(self) -> tuple[str, ...]:
        boxes = {CHALLENGES[challenge] for challenge in self.challenges}
        if self.players > 4 or self.epidemics > 6:
            boxes.add(ON_THE_BRINK)
        return tuple(sorted(boxes))

    @property
    def pawns(self) -> int:
        """The players who hold Player cards and have a role."""
        return self.players - self.has_bioterrorist

    @property
    def agents(self) -> tuple[str, ...]:
        return AGENTS[: self.pawns] + ("bioterrorist_0",) * self.has_bioterrorist

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.side_of(agent) for agent in self.agents))

    def side_of(self, agent: str) -> str:
        name = self.agents[lookup(agent, self.agents, "agent")]
        return "bioterrorist" if name == "bioterrorist_0" else "players"

    def as_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


OPTION_NAMES = tuple(Options.model_fields)
_CHALLENGES: TypeAdapter[tuple[str, ...]] = TypeAdapter(Challenges)


def _merged(preset: str | None, options: dict[str, Any]) -> dict[str, Any]:
    presets = list(PRESETS)
    name = presets[lookup(DEFAULT_PRESET if preset is None else preset, presets, "preset")]
    merged: dict[str, Any] = PRESETS[name] | with_known_keys(options, OPTION_NAMES, "option")
    if merged.get("expansions", ()) is None:
        del merged["expansions"]
    return merged


def resolve(preset: str | None = None, **options: Any) -> Options:
    """Check a preset and the options that replace its values."""
    merged = _merged(preset, options)
    try:
        resolved = Options.model_validate(merged)
    except ValidationError as error:
        raise OptionError(explain(error)) from None
    if "expansions" in merged:
        return resolved
    return resolved.model_copy(update={"expansions": resolved.boxes_needed})


def resolve_for_pawns(pawns: int, preset: str | None, options: dict[str, Any]) -> Options:
    """Resolve the options of a position, which sets the number of players unless they do."""
    merged = _merged(preset, options)
    try:
        challenges: tuple[str, ...] = _CHALLENGES.validate_python(merged.get("challenges", ()))
    except ValidationError as error:
        raise OptionError(f"challenges: {explain(error)}") from None
    return resolve(preset, **{"players": pawns + ("bioterrorist" in challenges)} | merged)
