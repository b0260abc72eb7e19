"""The options that both games take."""

from collections import Counter
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator

from pandemic_env.errors import OptionError
from pandemic_env.names import Model, one_of

DEFAULT_PRESET = "standard"


def _each_once(names: tuple[str, ...]) -> tuple[str, ...]:
    for name, times in Counter(names).items():
        if times > 1:
            raise OptionError(f"{name!r} is listed twice")
    return names


LIST = BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
ONCE = AfterValidator(_each_once)
SORTED = AfterValidator(lambda names: tuple(sorted(names)))


class BaseOptions(Model):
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

    def as_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")
