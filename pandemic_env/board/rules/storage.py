"""A state as plain values, for pickling and comparing."""

from typing import Any, Final, final

from pandemic_env.board.rules.emergency_pieces import EmergencyDeck, Vaccines
from pandemic_env.board.rules.lab_pieces import Lab, Line, Team
from pandemic_env.board.rules.pieces import BioterroristSeat, Disease, Memory, Seat, memory_of
from pandemic_env.board.rules.state import State
from pandemic_env.core.storage import Storage


@final
class BoardStorage(Storage):
    def flatten(self, value: Any) -> Any:
        return (tuple(value.places), tuple(value.held)) if isinstance(value, Memory) else value

    def rebuild(self, field: str, value: Any) -> Any:
        if field == "memory" and value is not None:
            return memory_of(list(value[0]), list(value[1]))
        return value


STORAGE: Final = BoardStorage(
    (State, Seat, Disease, BioterroristSeat, Lab, Line, Team, EmergencyDeck, Vaccines)
)
