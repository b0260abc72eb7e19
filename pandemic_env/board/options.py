"""The options of a board game, its presets, and what they resolve to."""

from collections import Counter
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, ValidationError, model_validator

from pandemic_env.board.data import seats
from pandemic_env.board.data.events import EVENTS
from pandemic_env.board.data.roles import ROLES
from pandemic_env.errors import OptionError, explain
from pandemic_env.names import NUMBER, Model, lookup, one_of

AGENTS = seats.AGENTS
SIDES = seats.SIDES
EXPANSIONS: list[str] = []
CHALLENGES: list[str] = []
DEFAULT_PRESET = "standard"
PRESETS: dict[str, dict[str, Any]] = {
    "introductory": {"epidemics": 4},
    "standard": {"epidemics": 5},
    "heroic": {"epidemics": 6},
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
Challenge = Annotated[str, one_of(CHALLENGES, "challenge")]


class Options(Model):
    """A full set of options, as `resolve` makes it."""

    players: Annotated[int, NUMBER] = 4
    epidemics: Annotated[int, NUMBER] = 5
    expansions: Annotated[tuple[Expansion, ...], _LIST, _ONCE, _SORTED] = ()
    challenges: Annotated[tuple[Challenge, ...], _LIST, _ONCE, _SORTED] = ()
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
        if not 2 <= self.players <= 4:
            raise OptionError(f"players: the game takes 2 to 4, not {self.players}")
        if not 4 <= self.epidemics <= 6:
            raise OptionError(f"epidemics: the game takes 4 to 6, not {self.epidemics}")
        if self.roles is not None and len(self.roles) != self.pawns:
            raise OptionError(f"roles: {len(self.roles)} are listed for {self.pawns} pawns")
        return self

    @property
    def pawns(self) -> int:
        """The players who hold Player cards and have a role."""
        return self.players

    @property
    def agents(self) -> tuple[str, ...]:
        return AGENTS[: self.pawns]

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.side_of(agent) for agent in self.agents))

    def side_of(self, agent: str) -> str:
        lookup(agent, self.agents, "agent")
        return "players"

    def as_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


OPTION_NAMES = tuple(Options.model_fields)


def resolve(preset: str | None = None, **options: Any) -> Options:
    """Check a preset and the options that replace its values."""
    presets = list(PRESETS)
    name = presets[lookup(DEFAULT_PRESET if preset is None else preset, presets, "preset")]
    given = {OPTION_NAMES[lookup(key, OPTION_NAMES, "option")] for key in options}
    kept = {key: value for key, value in PRESETS[name].items() if key not in given}
    try:
        return Options.model_validate(kept | options)
    except ValidationError as error:
        raise OptionError(explain(error)) from None


def resolve_for_pawns(pawns: int, preset: str | None, options: dict[str, Any]) -> Options:
    """Resolve the options of a position, which sets the number of players unless they do."""
    return resolve(preset, **{"players": pawns} | options)
