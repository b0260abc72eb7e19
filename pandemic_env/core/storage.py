"""Converting a state to and from plain values, for pickling and comparing."""

from typing import Any, Final

from pandemic_env.core.chance import Chance
from pandemic_env.core.frames import Frame

_NOT_STORED: Final = ("variant", "seating", "journal", "clock", "record")


class Storage:
    """Dumps and restores one game's states. It finds their fields by introspection.

    `parts` are the classes that the game's state is made of. The fields named in `derived` can be
    worked out from the others, so they aren't stored.
    """

    def __init__(self, parts: tuple[type, ...], derived: tuple[str, ...] = ()) -> None:
        self._parts = (Chance, Frame, *parts)
        self._left_out = {*_NOT_STORED, *derived}
        self._known_fields: dict[type, list[str]] = {}

    def flatten(self, value: Any) -> Any:
        """Convert a field's value to a plain one. Override it together with `rebuild`."""
        return value

    def rebuild(self, field: str, value: Any) -> Any:
        """The inverse of `flatten`."""
        return value

    def dump(self, part: Any, leave_out: str = "") -> Any:
        """A part's fields as nested tuples, except for its own field named `leave_out`."""
        if isinstance(part, list):
            return tuple([self.dump(item) for item in part])
        if isinstance(part, self._parts):
            fields = self._fields(part)
            return tuple([self.dump(getattr(part, name)) for name in fields if name != leave_out])
        return self.flatten(part)

    def fill(self, part: Any, values: Any) -> None:
        """Give a blank part the values that `dump` returned."""
        for name, value in zip(self._fields(part), values, strict=True):
            if name == "stack":
                part.stack[:] = [Frame(0, 0) for _ in value]
            blank = getattr(part, name)
            if isinstance(blank, list):
                for item, item_values in zip(blank, value, strict=True):
                    self.fill(item, item_values)
            elif isinstance(blank, self._parts):
                self.fill(blank, value)
            else:
                setattr(part, name, self.rebuild(name, value))

    def _fields(self, part: object) -> list[str]:
        if type(part) not in self._known_fields:
            self._known_fields[type(part)] = [
                name
                for name in dir(part)
                if name[0] != "_"
                and name not in self._left_out
                and not callable(getattr(part, name))
            ]
        return self._known_fields[type(part)]
