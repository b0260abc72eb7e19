"""The keys of a position of the dice game, and the values that each takes."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from pandemic_env.dice.data import faces, world
from pandemic_env.dice.options import Event, Role
from pandemic_env.dice.rules.state import INFECT, PHASE_NAMES, START
from pandemic_env.formats.positions import VERSION, parse_as
from pandemic_env.formats.schemas import NUMBER, Model, keyed_by, one_of, renaming_keys
from pandemic_env.formats.spelling import lookup

STARTING_PHASES = PHASE_NAMES[START : INFECT + 1]
_NUMBERS = {str(number): name for number, name in enumerate(world.REGION_NAMES, 1)}
_REGION_NAMES = [*world.REGION_NAMES, *world.PRINTED_NAMES]
# Events add to a turn's effects without a fixed limit. No game comes near this one.
_MOST_EFFECT = 9999


def _region(name: Any) -> str:
    """A region may also go by its number alone, or by the name on its tile."""
    name = _NUMBERS.get(str(name).strip(), name)
    return world.REGION_NAMES[lookup(name, _REGION_NAMES, "region") % world.REGIONS]


_BY_REGION = renaming_keys(_region, "region")
_BY_COLOUR = keyed_by(world.COLOUR_NAMES, "colour")

Count = Annotated[int, NUMBER, Field(ge=0)]
Amount = Annotated[Count, Field(le=_MOST_EFFECT)]
Region = Annotated[str, BeforeValidator(_region)]
Colour = Annotated[str, one_of(world.COLOUR_NAMES, "colour")]
Faces = Annotated[
    list[Annotated[str, one_of(faces.FACE_NAMES, "face")]], Field(max_length=faces.MOST_DICE)
]
DiceCounts = Annotated[dict[str, Annotated[Count, Field(le=world.DICE_PER_COLOUR)]], _BY_COLOUR]
RegionDice = Annotated[dict[str, Annotated[Count, Field(le=world.MOST_IN_A_REGION)]], _BY_COLOUR]
Zones = Annotated[
    list[Annotated[str, one_of(world.ZONE_NAMES, "Hot Zone face")]],
    Field(max_length=world.MOST_IN_A_REGION),
]


class Player(Model):
    role: Role | None = None
    region: Region = "region_1"
    samples: DiceCounts = {}
    locked: Annotated[dict[str, list[Count]], _BY_COLOUR] | None = None
    stored: Faces = []
    operations_centers: list[Region] = []
    reminders: list[Event] = []


class ThisTurn(Model):
    spent: Annotated[Count, Field(le=faces.MOST_DICE)] = 0
    ignored_biohazards: Amount | None = None
    cure_bonus: Amount = 0
    retries: Amount = 0
    hospital: bool = False
    quiet: bool = False
    visited: list[Region] = []
    contained: list[Region] = []
    shuttled: list[Region] = []
    given: list[Colour] = []
    taken: list[tuple[Count, Colour]] = []


class Position(Model):
    version: Count = VERSION
    players: list[Player]
    turn: Count = 0
    phase: Annotated[str, one_of(STARTING_PHASES, "phase to start in")] | None = None
    dice: Faces | None = None
    this_turn: ThisTurn = ThisTurn()
    declined: list[Count] = []
    waiting: list[Count] = []

    regions: Annotated[dict[str, RegionDice], _BY_REGION] = {}
    center: DiceCounts = {}
    cdc: DiceCounts = {}
    boxed: DiceCounts = {}
    bag: DiceCounts | None = None
    cured: list[Colour] = []
    outbreaks: Annotated[Count, Field(lt=world.FATAL_OUTBREAKS)] = 0
    infection_marker: Count | None = None
    hot_zones: Annotated[dict[str, Zones], _BY_REGION] | None = None
    track_zones: Count | None = None

    on_show: list[Event] = []
    event_deck: list[Event] = []
    event_discard: list[Event] = []


def parse(data: Any) -> Position:
    """Check the keys and values of a position. `reader.py` checks it against the rules."""
    return parse_as(Position, data, STARTING_PHASES)
