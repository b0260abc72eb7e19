"""A user's changes to a heuristic's weights."""

from collections.abc import Mapping

from pandemic_env.errors import OptionError
from pandemic_env.formats.spelling import lookup


def with_changes(defaults: Mapping[str, float], changes: Mapping[str, object]) -> dict[str, float]:
    """The default weights with some replaced.

    Raises:
        OptionError: A name is unknown, or a value is not a positive number.
    """
    names, values = list(defaults), dict(defaults)
    for key, value in changes.items():
        name = names[lookup(key, names, "weight", error=OptionError)]
        if not (isinstance(value, (int, float)) and 0 < value < float("inf")):
            raise OptionError(f"the weight {name} must be a positive number, not {value!r}")
        values[name] = float(value)
    return values
