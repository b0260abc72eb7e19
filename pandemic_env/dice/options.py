"""The options of a dice game, its presets, and what they resolve to."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ValidationError, model_validator

from pandemic_env.core.seats import AGENTS
from pandemic_env.dice.components import DIFFICULTIES, Components, InUse, event_name, level
from pandemic_env.dice.data.cards import EXPERIMENTAL_MEDS, ROLE_NAMES
from pandemic_env.dice.data.world import MAX_SEATS
from pandemic_env.errors import OptionError
from pandemic_env.formats.messages import explain
from pandemic_env.formats.schemas import NUMBER, one_of
from pandemic_env.formats.spelling import lookup, with_known_keys
from pandemic_env.options.base import DEFAULT_PRESET, LIST, ONCE, SORTED, Options

CHALLENGES = ["mutation", "hot_zones"]
PRESETS: dict[str, dict[str, Any]] = {
    **{difficulty: {"difficulty": difficulty} for difficulty in DIFFICULTIES},
    **{name: {"difficulty": "introductory", "challenges": [name]} for name in CHALLENGES},
}

Role = Annotated[str, one_of(ROLE_NAMES, "role")]
# Events are named by the components in use, and are looked up once those are known.
Event = Annotated[str, BeforeValidator(event_name)]


class DiceOptions(Options):
    game = "dice"

    players: Annotated[int, NUMBER] = 4
    difficulty: Annotated[str, one_of(DIFFICULTIES, "difficulty"), BeforeValidator(level)] = (
        "standard"
    )
    expansions: Annotated[
        tuple[Annotated[str, one_of([EXPERIMENTAL_MEDS], "expansion")], ...], LIST, ONCE
    ] = ()
    challenges: Annotated[
        tuple[Annotated[str, one_of(CHALLENGES, "challenge")], ...], LIST, ONCE, SORTED
    ] = ()
    mode: Annotated[str, one_of(["coop"], "mode of the dice game")] = "coop"
    roles: Annotated[tuple[Role, ...], LIST, ONCE] | None = None
    events: Annotated[tuple[Event, ...], LIST, ONCE, SORTED] | None = None
    components: Annotated[Components | None, BeforeValidator(Components.read)] = None

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if not 2 <= self.players <= MAX_SEATS:
            raise OptionError(f"players: the dice game takes 2 to {MAX_SEATS}, not {self.players}")
        if self.roles is not None and len(self.roles) != self.players:
            raise OptionError(f"roles: {len(self.roles)} are listed for {self.players} pawns")
        if self.events or self.components:
            names = list(InUse(self.components).events)
            for event in self.events or ():
                lookup(event, names, "Event")
        return self

    @property
    def agents(self) -> tuple[str, ...]:
        return AGENTS[: self.players]

    def side_of(self, agent: str) -> str:
        lookup(agent, self.agents, "agent")
        return "players"

    def components_in_play(self) -> dict[str, Any]:
        box = InUse(self.components)
        return Components.plain(
            track=box.track,
            roles=box.roles,
            events=box.base_events,
            experimental_meds_events=box.added_events,
        )

    def as_dict(self) -> dict[str, Any]:
        return {"game": self.game} | super().as_dict()


OPTION_NAMES = tuple(DiceOptions.model_fields)


def resolve(preset: str | None = None, **options: Any) -> DiceOptions:
    """Check a preset and the options that replace its values."""
    presets = list(PRESETS)
    name = presets[lookup(DEFAULT_PRESET if preset is None else level(preset), presets, "preset")]
    merged = PRESETS[name] | with_known_keys(options, OPTION_NAMES, "option")
    if merged.get("expansions") is None:
        merged["expansions"] = [EXPERIMENTAL_MEDS] if merged.get("challenges") else []
    try:
        return DiceOptions.model_validate(merged)
    except ValidationError as error:
        raise OptionError(explain(error)) from None


def resolve_for_pawns(pawns: int, preset: str | None, options: dict[str, Any]) -> DiceOptions:
    """Resolve the options of a position, which sets the number of players unless they do.

    Results give `difficulty` as None where a position sets the marker, so that is accepted.
    """
    if options.get("difficulty", "") is None:
        options = {name: value for name, value in options.items() if name != "difficulty"}
    return resolve(preset, **{"players": pawns} | with_known_keys(options, OPTION_NAMES, "option"))
