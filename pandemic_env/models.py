"""Checking what people write: the base of every schema, and annotations for its fields."""

from collections.abc import Callable, Sequence
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from pandemic_env.errors import OptionError
from pandemic_env.names import lookup, with_known_keys, with_renamed_keys


def one_of(names: Sequence[str], what: str) -> BeforeValidator:
    """Annotate a model's field as holding one of these names."""
    return BeforeValidator(lambda text: names[lookup(text, names, what)])


def keyed_by(names: Sequence[str], what: str) -> BeforeValidator:
    """Annotate a model's field as a mapping from these names."""
    return BeforeValidator(lambda data: with_known_keys(data, names, what))


def renaming_keys(rename: Callable[[Any], str], what: str) -> BeforeValidator:
    """Annotate a model's field as a mapping whose keys each have several names."""
    return BeforeValidator(lambda data: with_renamed_keys(data, rename, what))


def _refuse_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise OptionError(f"expected a number, not {value}")
    return value


NUMBER = BeforeValidator(_refuse_truth_value)


class Model(BaseModel):
    """Validated input whose keys may be typed in any case, and must be known."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        return with_known_keys(data, list(cls.model_fields), "key")
