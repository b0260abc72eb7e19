"""The seats, the regions and the current turn of a dice game state."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from pandemic_env.core import tally
from pandemic_env.core.bits import has
from pandemic_env.dice.data.faces import SIDES
from pandemic_env.dice.rules import hand, questions
from pandemic_env.dice.rules import state as engine
from pandemic_env.dice.rules.turn import dice_to_roll


@final
@mypyc_attr(acyclic=True)
class Seat:
    """A player's pawn, role, dice and samples, read-only.

    Attributes:
        index: Its place among `state.seats`.
    """

    def __init__(self, state: engine.State, seat: engine.Seat) -> None:
        self._s: Final = state
        self._seat: Final = seat
        self.index: Final = seat.index

    @property
    def role(self) -> i64:
        """Its role, among `names("role")`, or `NONE` until it has one."""
        return self._seat.role

    def has_power(self, power: i64) -> bool:
        """Whether its role has this one of `names("power")`."""
        return has(self._seat.card.powers, power)

    @property
    def region(self) -> i64:
        """The region of its pawn."""
        return self._seat.region

    @property
    def samples(self) -> i64:
        """A tally of its samples, by colour."""
        return self._seat.samples

    @property
    def cure_bonus(self) -> i64:
        """What a Scientist in its region, and this turn's Events, would add to its cure roll."""
        return questions.cure_bonus(self._s, self._seat)

    @property
    def dice(self) -> i64:
        """The number of dice that its role has."""
        return self._seat.card.dice

    @property
    def locked_dice(self) -> i64:
        """How many of its dice are locked under samples, on any role card."""
        return self._seat.locked

    @property
    def stored_dice(self) -> i64:
        """How many of its dice are stored on its role card."""
        return tally.total(self._seat.stored)

    def stored(self, face: i64) -> i64:
        """How many of its stored dice show this face."""
        return hand.how_many(self._seat, self._seat.stored, face)

    @property
    def dice_to_roll(self) -> i64:
        """How many of its dice are neither locked nor stored, and so would start its turn."""
        return dice_to_roll(self._seat)

    @property
    def operations_centers(self) -> i64:
        """The set of regions with its Operations Centers."""
        return self._seat.centers


@final
@mypyc_attr(acyclic=True)
class Region:
    """The dice on a region tile, read-only.

    Attributes:
        index: Its place among `state.regions`.
    """

    def __init__(self, state: engine.State, region: engine.Region) -> None:
        self._s: Final = state
        self._region: Final = region
        self.index: Final = region.index

    @property
    def dice(self) -> i64:
        """A tally of its Infection dice, by colour."""
        return self._region.dice

    @property
    def hot_zones(self) -> i64:
        """A tally of its Hot Zone dice, by `names("zone")`, and then those about to be rolled."""
        return self._region.zones

    @property
    def entry_cost(self) -> i64:
        """The Fly or Sail results that it takes to enter: one, and one for each Lockdown."""
        return questions.fare(self._s, self.index)

    @property
    def is_protected(self) -> bool:
        """Whether the Quarantine Specialist keeps new Infection dice out of it."""
        return questions.is_protected(self._s, self.index)


@final
@mypyc_attr(acyclic=True)
class Turn:
    """The active seat's dice, and the effects that last until the end of its turn, read-only.

    When a die that gives two actions has given one, it shows the face `spare_fly`, `spare_treat`
    or `second_flight`. That action is lost unless it is used next.
    """

    def __init__(self, state: engine.State) -> None:
        self._s: Final = state
        self._turn: Final = state.turn

    @property
    def faces(self) -> i64:
        """The set of faces that the unspent dice show."""
        return hand.showing(self._s)

    def showing(self, face: i64) -> i64:
        """How many unspent dice show this face."""
        return hand.how_many(self._s.player(), self._turn.showing, face)

    @property
    def unspent_dice(self) -> i64:
        """How many dice are unspent and could be rolled again, which a half-used die can't."""
        return tally.total(self._turn.showing & (tally.of(SIDES) - 1))

    @property
    def spent_dice(self) -> i64:
        """How many dice are spent and set aside."""
        return self._turn.spent

    @property
    def biohazards_to_ignore(self) -> i64:
        """How many more biohazards would leave the infection marker where it is."""
        return self._turn.biohazards_to_ignore

    @property
    def cure_bonus(self) -> i64:
        """What Events add to this turn's cure roll."""
        return self._turn.cure_bonus

    @property
    def cure_retries(self) -> i64:
        """How many times a failed cure roll will be made again."""
        return self._turn.retries

    @property
    def colours_given(self) -> i64:
        """The set of colours whose samples have been given away. Each may be given once a turn."""
        return self._turn.given

    @property
    def has_mobile_hospital(self) -> bool:
        """Whether each new region that the pawn enters sends a die to the Treatment Center."""
        return self._turn.hospital

    @property
    def skips_infection(self) -> bool:
        """Whether this turn has no Infect step."""
        return self._turn.quiet
