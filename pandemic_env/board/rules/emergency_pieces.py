"""The parts of the state that the Emergency Events and the Superbug add."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from pandemic_env.board.data.amounts import DOSES
from pandemic_env.board.data.world import NOWHERE, SPACES
from pandemic_env.board.rules.pieces import Seat

_NO_DOSES: Final = bytes(SPACES)


@final
@mypyc_attr(acyclic=True)
class EmergencyDeck:
    """Where the Emergency Events are. Those in force are `State.emergencies`."""

    def __init__(self) -> None:
        self.left: i64 = 0  # how many are in the Player deck
        self.under = b""  # for each pile left in that deck, how many lie below the pile
        self.drawn: i64 = 0  # the set of those drawn that have yet to be played
        self.spent: i64 = 0  # the set of those discarded
        self.patient_zero: i64 = NOWHERE  # the city whose Infection card is set aside

    def load_public(self, other: "EmergencyDeck") -> None:
        self.left = other.left
        self.under = other.under
        self.drawn = other.drawn
        self.spent = other.spent
        self.patient_zero = other.patient_zero


@final
@mypyc_attr(acyclic=True)
class Vaccines:
    """The Superbug's vaccine factories, and the doses that aren't on role cards."""

    def __init__(self) -> None:
        self.factories: i64 = 0  # the spaces that have one
        self.doses = _NO_DOSES  # how many are in each space
        self.supply: i64 = DOSES

    def load_public(self, other: "Vaccines") -> None:
        self.factories = other.factories
        self.doses = other.doses
        self.supply = other.supply

    def stock(self, factory: i64, doses: i64) -> None:
        """Move doses from the supply to a factory."""
        self.supply -= doses
        self._add(factory, doses)

    def collect(self, seat: Seat, doses: i64) -> None:
        """Move doses from the factory in the seat's city to its role card."""
        seat.doses += doses
        self._add(seat.city, -doses)

    def take_back(self, seat: Seat, doses: i64) -> None:
        """Return doses from a role card to the supply."""
        seat.doses -= doses
        self.supply += doses

    def _add(self, factory: i64, doses: i64) -> None:
        stocks = bytearray(self.doses)
        stocks[factory] += doses
        self.doses = bytes(stocks)
