"""A state as plain values, for pickling and comparing. It finds the fields by itself."""

from typing import Any, Final

from pandemic_env.board.rules.in_the_lab.pieces import Lab, Line, Team
from pandemic_env.board.rules.pieces import Disease, Frame, Memory, Seat, Terrorist, memory_of
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.state_of_emergency.pieces import EmergencyDeck, Vaccines
from pandemic_env.board.rules.variant import Variant
from pandemic_env.core.chance import Chance

_NOT_STORED: Final = ("variant", "journal", "record")
_FIELDS: Final[dict[type, list[str]]] = {}


def _fields(part: object) -> list[str]:
    if type(part) not in _FIELDS:
        _FIELDS[type(part)] = [
            name
            for name in dir(part)
            if name[0] != "_" and name not in _NOT_STORED and not callable(getattr(part, name))
        ]
    return _FIELDS[type(part)]


def dump(part: Any, leave_out: str = "") -> Any:
    if isinstance(part, Memory):
        return (tuple(part.places), tuple(part.held))
    if isinstance(part, list):
        return tuple([dump(item) for item in part])
    if isinstance(
        part,
        (State, Seat, Disease, Frame, Terrorist, Chance, Lab, Line, Team, EmergencyDeck, Vaccines),
    ):
        return tuple([dump(getattr(part, name)) for name in _fields(part) if name != leave_out])
    return part


def _fill(part: Any, values: Any) -> None:
    for name, value in zip(_fields(part), values, strict=True):
        if name == "stack":
            part.stack = [Frame(0, 0) for _ in value]
        blank = getattr(part, name)
        if name == "memory" and value is not None:
            part.memory = memory_of(list(value[0]), list(value[1]))
        elif isinstance(blank, list):
            for item, item_values in zip(blank, value, strict=True):
                _fill(item, item_values)
        elif isinstance(blank, (Terrorist, Chance, Lab, EmergencyDeck, Vaccines)):
            _fill(blank, value)
        else:
            setattr(part, name, value)


def restore(variant: Variant, values: Any) -> State:
    state = State(variant)
    _fill(state, values)
    return state
