"""Checking what people write: the base of every schema, and annotations for its fields."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from pandemic_env.errors import OptionError
from pandemic_env.formats.messages import as_written
from pandemic_env.formats.spelling import lookup, with_known_keys, with_renamed_keys


def one_of(names: Sequence[str], what: str) -> BeforeValidator:
    """Annotate a model's field as holding one of these names."""
    return BeforeValidator(lambda text: names[lookup(text, names, what)])


def keyed_by(names: Sequence[str], what: str) -> BeforeValidator:
    """Annotate a model's field as a mapping from these names."""

    def check(data: Any) -> Any:
        if not isinstance(data, Mapping):
            raise OptionError(
                f"expected a value for each {what}, not {as_written(data)}: name the {what}, as in "
                f"{{{names[0]}: {data if isinstance(data, int) else '...'}}}"
            )
        return with_known_keys(data, names, what)

    return BeforeValidator(check)


def renaming_keys(rename: Callable[[Any], str], what: str) -> BeforeValidator:
    """Annotate a model's field as a mapping whose keys each have several names."""
    return BeforeValidator(lambda data: with_renamed_keys(data, rename, what))


def _refuse_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise OptionError(f"expected a number, not {value}")
    return value


NUMBER = BeforeValidator(_refuse_truth_value)


class Model(BaseModel):
    """The base of every schema. Keys may be typed in any case, and an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        keys = list(cls.model_fields)
        if not isinstance(data, Mapping | cls):
            usual = [key for key in keys if key not in ("format", "version", "source")][:2]
            example = ", ".join(f"{key}: ..." for key in usual)
            raise OptionError(
                f"expected keys with values, not {as_written(data)}: write them as {{{example}}}"
            )
        return with_known_keys(data, keys, "key")
