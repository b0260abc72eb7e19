"""Components files, in which an owner of the game can replace our stand-ins with printed values."""

import os
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Self, TypeVar

from pydantic import ValidationError, model_validator

from pandemic_env.errors import OptionError
from pandemic_env.formats.files import check_version, parse_yaml, read_yaml
from pandemic_env.formats.messages import explain
from pandemic_env.formats.schemas import NUMBER, Model, one_of

VERSION = 1


class Component(Model):
    """One component's values. `source` says whether they are printed, inferred or a stand-in."""

    source: Annotated[str, one_of(["printed", "inferred", "stand_in"], "source")] = "printed"


class Box(Model):
    """The content of a components file. Each game's subclass lists its sections, all optional."""

    version: Annotated[int, NUMBER] = VERSION

    def __hash__(self) -> int:
        return hash(tuple(section is None for section in vars(self).values()))

    @model_validator(mode="before")
    @classmethod
    def _readable(cls, data: Any) -> Any:
        check_version(data, VERSION, "the file", OptionError)
        return data

    @classmethod
    def plain(cls, **sections: Any) -> dict[str, Any]:
        """The content of a file with these sections, which have been checked already."""
        return cls.model_construct(**sections).model_dump(mode="json", exclude_none=True)

    @classmethod
    def read(cls, source: Any) -> Self | Any:
        """Turn a path into its file's content, so that options and results hold the values.

        Anything that is not a path is returned as it is.
        """
        if not isinstance(source, str | os.PathLike):
            return source
        data = read_yaml(source)
        if not isinstance(data, dict):
            section = list(cls.model_fields)[1]
            raise OptionError(f"{source} must hold sections such as `{section}:`")
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise OptionError(f"{source}: {explain(error)}") from None


SomeBox = TypeVar("SomeBox", bound=Box)


@cache
def _built_in(box: type[Box], package: str) -> Any:
    text = files(package).joinpath("components.yaml").read_bytes()
    return box.model_validate(parse_yaml(text, "components.yaml"))


def built_in(box: type[SomeBox], package: str) -> SomeBox:
    """The `components.yaml` of a package."""
    values: SomeBox = _built_in(box, package)
    return values
