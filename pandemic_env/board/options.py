"""The options of a board game, its presets, and what they resolve to."""

from collections.abc import Iterable
from itertools import combinations
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, TypeAdapter, ValidationError, model_validator

from pandemic_env.board.components import READ_BY, Components, components_in_use
from pandemic_env.board.data.amounts import ROLES_DEALT_PER_TEAM
from pandemic_env.board.data.boxes import IN_THE_LAB, ON_THE_BRINK, STATE_OF_EMERGENCY
from pandemic_env.board.data.events import EVENTS
from pandemic_env.board.data.roles import ROLES
from pandemic_env.core.seats import AGENTS
from pandemic_env.errors import OptionError, PandemicError
from pandemic_env.formats.messages import explain
from pandemic_env.formats.schemas import NUMBER, one_of
from pandemic_env.formats.spelling import lookup, normalise, with_known_keys
from pandemic_env.options.base import DEFAULT_PRESET, LIST, ONCE, SORTED, Options

EXPANSIONS = [ON_THE_BRINK, IN_THE_LAB, STATE_OF_EMERGENCY]
# Each mode, and the numbers of players that it takes.
MODES = {"coop": (2, 3, 4, 5), "solo": (1,), "team": (4, 6)}
# Each challenge, and the boxes that it needs.
CHALLENGES = {
    "virulent_strain": [ON_THE_BRINK],
    "mutation": [ON_THE_BRINK],
    "bioterrorist": [ON_THE_BRINK],
    "worldwide_panic": [ON_THE_BRINK, IN_THE_LAB],
    "lab": [IN_THE_LAB],
    "quarantines": [STATE_OF_EMERGENCY],
    "hinterlands": [STATE_OF_EMERGENCY],
    "emergency_events": [STATE_OF_EMERGENCY],
    "superbug": [STATE_OF_EMERGENCY],
}
# The challenges and modes that can't be played together, and why. All other mixes are legal.
FORBIDDEN = {
    ("bioterrorist", "mutation"): "each has its own rules for the purple disease",
    ("bioterrorist", "worldwide_panic"): "each has its own rules for the purple disease",
    ("worldwide_panic", "mutation"): "it is a form of that challenge, and is given instead",
    ("superbug", "mutation"): "each has its own rules for the purple disease",
    ("superbug", "worldwide_panic"): "each has its own rules for the purple disease",
    ("superbug", "bioterrorist"): "each has its own rules for the purple disease",
    ("quarantines", "bioterrorist"): "the rules of Quarantines leave him out",
    ("bioterrorist", "solo"): "the solo game has no second player to be him",
    ("bioterrorist", "team"): "the rules of the team game leave him out",
    ("lab", "team"): "the rules give rival teams no lab",
}
# The roles and Events that a challenge or mode leaves in the box.
LEFT_OUT = {
    "lab": ["field_operative"],
    "solo": [
        "dispatcher",
        "researcher",
        "epidemiologist",
        "local_liaison",
        "special_orders",
        "emergency_conference",
    ],
}
# The roles and Events that are used only with a challenge.
ONLY_WITH = {
    "colonel": "quarantines",
    "local_initiative": "quarantines",
    "veterinarian": "hinterlands",
}
PRESETS: dict[str, dict[str, Any]] = {
    "introductory": {"epidemics": 4},
    "standard": {"epidemics": 5},
    "heroic": {"epidemics": 6},
    "legendary": {"epidemics": 7},
    "solo": {"epidemics": 4, "mode": "solo"},
    "team": {"epidemics": 4, "mode": "team"},
    **{challenge: {"epidemics": 4, "challenges": [challenge]} for challenge in CHALLENGES},
}


def _with_implied(challenges: tuple[str, ...]) -> set[str]:
    """The challenges with those that they require: the Superbug is played with Quarantines."""
    return {*challenges, *["quarantines"] * ("superbug" in challenges)}


Role = Annotated[str, one_of(ROLES.pool(EXPANSIONS), "role")]
Event = Annotated[str, one_of(EVENTS.names, "Event")]
Expansion = Annotated[str, one_of(EXPANSIONS, "expansion")]
Challenge = Annotated[str, one_of(list(CHALLENGES), "challenge")]
Challenges = Annotated[tuple[Challenge, ...], LIST, ONCE, AfterValidator(_with_implied), SORTED]


def legal_combinations() -> list[tuple[str, tuple[str, ...]]]:
    """Every mode with every set of challenges that may be played in it."""
    sets = [
        chosen
        for size in range(len(CHALLENGES) + 1)
        for chosen in combinations(sorted(CHALLENGES), size)
    ]
    return [
        (mode, chosen)
        for mode in MODES
        for chosen in sets
        if _with_implied(chosen) == set(chosen)
        and not any({mode, *chosen}.issuperset(pair) for pair in FORBIDDEN)
    ]


class BoardOptions(Options):
    game = "board"

    players: Annotated[int, NUMBER] = 4
    epidemics: Annotated[int, NUMBER] = 5
    expansions: Annotated[tuple[Expansion, ...], LIST, ONCE, SORTED] = ()
    challenges: Challenges = ()
    mode: Annotated[str, one_of(list(MODES), "mode")] = "coop"
    roles: Annotated[tuple[Role, ...], LIST, ONCE] | None = None
    events: Annotated[tuple[Event, ...], LIST, ONCE, SORTED] | None = None
    goal_draft: bool = False
    components: Annotated[Components | None, BeforeValidator(Components.read)] = None
    hands: Annotated[str, one_of(["open", "private"], "value")] = "open"

    @model_validator(mode="after")
    def _playable(self) -> Self:
        for (one, other), reason in FORBIDDEN.items():
            if one in self.rules_on and other in self.rules_on:
                raise OptionError(f"challenges: {one} can't be combined with {other}: {reason}")
        self._check_numbers()
        self.check_cards([*(self.roles or ()), *(self.events or ())])
        if self.goal_draft and self.mode != "team":
            raise OptionError("goal_draft: only the team game has Goals")
        return self

    def _check_numbers(self) -> None:
        if self.has_bioterrorist and not 3 <= self.players <= 5:
            raise OptionError(
                f"players: the game takes 3 to 5, counting the Bio-Terrorist, not {self.players}"
            )
        if self.players not in MODES[self.mode]:
            takes = " or ".join(map(str, MODES[self.mode])) if self.mode != "coop" else "2 to 5"
            raise OptionError(f"players: the {self.mode} game takes {takes}, not {self.players}")
        fewest = 3 if self.challenges and self.mode != "solo" else 4
        if not fewest <= self.epidemics <= 7:
            raise OptionError(
                f"epidemics: the game takes 4 to 7, or 3 with a challenge except in solo, "
                f"not {self.epidemics}"
            )
        if self.roles is not None and len(self.roles) != self.pawns:
            raise OptionError(f"roles: {len(self.roles)} are listed for {self.pawns} pawns")

    def check_cards(self, names: Iterable[str], error: type[PandemicError] = OptionError) -> None:
        """Refuse a role or an Event that these rules leave out."""
        for name in names:
            if name in self._left_out:
                raise error(f"{name} is {self._left_out[name]}")

    @property
    def rules_on(self) -> tuple[str, ...]:
        return (*self.challenges, self.mode)

    @property
    def sections_in_play(self) -> dict[str, Any]:
        box = components_in_use(self.components)
        return {name: getattr(box, name) for name, rule in READ_BY.items() if rule in self.rules_on}

    def components_in_play(self) -> dict[str, Any] | None:
        return Components.plain(**sections) if (sections := self.sections_in_play) else None

    @property
    def _left_out(self) -> dict[str, str]:
        """Each role and Event that is out, and why."""
        on = self.rules_on
        lacking = {name: f"used only with {r}" for name, r in ONLY_WITH.items() if r not in on}
        return lacking | {
            name: f"not used in the {r} game" for r in on for name in LEFT_OUT.get(r, ())
        }

    @property
    def role_pool(self) -> list[str]:
        return [role for role in ROLES.pool(self.expansions) if role not in self._left_out]

    @property
    def event_pool(self) -> list[str]:
        pool = EVENTS.pool(self.expansions) if self.events is None else self.events
        return [event for event in pool if event not in self._left_out]

    @property
    def has_bioterrorist(self) -> bool:
        return "bioterrorist" in self.challenges

    @property
    def boxes_needed(self) -> tuple[str, ...]:
        boxes = {box for challenge in self.challenges for box in CHALLENGES[challenge]}
        if self.mode != "coop":
            boxes.add(IN_THE_LAB)
        if self.players > 4 or self.epidemics > 6:
            boxes.add(ON_THE_BRINK)
        return tuple(sorted(boxes))

    @property
    def pawns(self) -> int:
        """The players who hold Player cards and have a role."""
        return self.players - self.has_bioterrorist

    @property
    def agents(self) -> tuple[str, ...]:
        if self.mode == "team":
            return tuple(f"team_{seat // 2}_player_{seat % 2}" for seat in range(self.players))
        if self.mode == "solo":
            return ("player_0", "cdc_0")
        return AGENTS[: self.pawns] + ("bioterrorist_0",) * self.has_bioterrorist

    def side_of(self, agent: str) -> str:
        name = self.agents[lookup(agent, self.agents, "agent")]
        if self.mode == "team":
            return name.partition("_player")[0]
        return "bioterrorist" if name == "bioterrorist_0" else "players"


OPTION_NAMES = tuple(BoardOptions.model_fields)
_CHALLENGES: TypeAdapter[tuple[str, ...]] = TypeAdapter(Challenges)


def _merged(preset: str | None, options: dict[str, Any]) -> dict[str, Any]:
    presets = list(PRESETS)
    name = presets[lookup(DEFAULT_PRESET if preset is None else preset, presets, "preset")]
    merged: dict[str, Any] = PRESETS[name] | with_known_keys(options, OPTION_NAMES, "option")
    if normalise(str(merged.get("mode"))) == "solo":
        merged.setdefault("players", 1)
    if merged.get("expansions", ()) is None:
        del merged["expansions"]
    return merged


def resolve(preset: str | None = None, **options: Any) -> BoardOptions:
    """Check a preset and the options that replace its values."""
    merged = _merged(preset, options)
    try:
        resolved = BoardOptions.model_validate(merged)
    except ValidationError as error:
        raise OptionError(explain(error)) from None
    if "expansions" not in merged:
        resolved = resolved.model_copy(update={"expansions": resolved.boxes_needed})
    dealt = ROLES_DEALT_PER_TEAM * resolved.players // 2 if resolved.mode == "team" else 0
    if resolved.roles is None and dealt > len(resolved.role_pool):
        raise OptionError(f"expansions: the draft deals {dealt} roles, more than these boxes have")
    return resolved


def resolve_for_pawns(pawns: int, preset: str | None, options: dict[str, Any]) -> BoardOptions:
    """Resolve the options of a position, which sets the number of players unless they do.

    A position brings its own Epidemics, so results give `epidemics` as None, which is accepted.
    """
    if options.get("epidemics", 0) is None:
        options = {name: value for name, value in options.items() if name != "epidemics"}
    merged = _merged(preset, options)
    try:
        challenges: tuple[str, ...] = _CHALLENGES.validate_python(merged.get("challenges", ()))
    except ValidationError as error:
        raise OptionError(f"challenges: {explain(error)}") from None
    return resolve(preset, **{"players": pawns + ("bioterrorist" in challenges)} | merged)
