"""The options that both games take."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator

from pandemic_env.errors import OptionError
from pandemic_env.formats.messages import belongs_to
from pandemic_env.formats.schemas import Model, one_of
from pandemic_env.formats.spelling import normalise

DEFAULT_PRESET = "standard"
# The options that only one game takes.
OWN_OPTIONS = {"epidemics": "board", "hands": "board", "goal_draft": "board", "difficulty": "dice"}
# The presets, challenges and expansions of only the dice game, for whoever forgets to choose it.
DICE_NAMES = ("hot_zones", "experimental_meds")
_OWNERS = OWN_OPTIONS | dict.fromkeys(DICE_NAMES, "dice")


def refuse_other_games(
    preset: object, options: Mapping[Any, Any], own_options: Collection[str]
) -> None:
    """Name the game that something is from, since no nearest name would help."""
    given = [preset, *options]
    for key, value in options.items():
        if normalise(str(key)) in ("preset", "challenges", "expansions"):
            given += value if isinstance(value, list | tuple) else [value]
    own_games = {OWN_OPTIONS[option] for option in own_options if option in OWN_OPTIONS}
    for name in (normalise(str(text)) for text in given):
        if name in _OWNERS and _OWNERS[name] not in own_games:
            raise OptionError(belongs_to(name, _OWNERS[name]))


def _each_once(names: tuple[str, ...]) -> tuple[str, ...]:
    for name, times in Counter(names).items():
        if times > 1:
            raise OptionError(f"{name!r} is listed twice")
    return names


LIST = BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
ONCE = AfterValidator(_each_once)
SORTED = AfterValidator(lambda names: tuple(sorted(names)))


class Options(Model):
    """A full set of options, as a game's `resolve` makes it."""

    game: ClassVar[str]

    event_windows: Annotated[str, one_of(["all", "key"], "value")] = "all"
    reward: Annotated[str, one_of(["outcome", "shaped"], "value")] = "outcome"
    illegal_action: Annotated[str, one_of(["raise", "substitute"], "value")] = "raise"
    render_mode: Annotated[str, one_of(["human", "ansi", "rgb_array"], "value")] | None = None

    @property
    def agents(self) -> tuple[str, ...]:
        raise NotImplementedError

    def side_of(self, agent: str) -> str:
        raise NotImplementedError

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.side_of(agent) for agent in self.agents))

    def components_in_play(self) -> dict[str, Any] | None:
        """The sections of a components file that these games read, be they built in or not."""
        raise NotImplementedError

    def as_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def keys(self) -> list[str]:
        """With `__getitem__`, this lets `Game.new(**options)` deal a game of these options."""
        return list(self.as_dict())

    def __getitem__(self, name: str) -> Any:
        return self.as_dict()[name]
