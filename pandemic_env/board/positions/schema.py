"""The keys of a position, and the values that each takes."""

from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag, ValidationError

from pandemic_env.board.data.cards import FIRST_EPIDEMIC, INFECTION_CARD_NAMES, PLAYER_CARD_NAMES
from pandemic_env.board.data.world import CITY_NAMES, COLOUR_NAMES
from pandemic_env.board.options import Event, Role
from pandemic_env.board.rules.pieces import STATUS_NAMES
from pandemic_env.board.rules.state import (
    FATAL_OUTBREAKS,
    LAST_MARKER_SPACE,
    ONCE_A_TURN_NAMES,
    STATIONS,
)
from pandemic_env.board.rules.windows import INTERRUPT_NAMES
from pandemic_env.errors import PositionError, explain
from pandemic_env.names import NUMBER, Model, keyed_by, one_of

VERSION = 1
MOST_ACTIONS_LEFT = 9
REQUEST_NAMES = [*CITY_NAMES, "any"]

Count = Annotated[int, NUMBER, Field(ge=0)]
Size = Annotated[int, NUMBER, Field(ge=1, le=len(PLAYER_CARD_NAMES))]
City = Annotated[str, one_of(CITY_NAMES, "city")]
HandCard = Annotated[str, one_of(PLAYER_CARD_NAMES[:FIRST_EPIDEMIC], "City or Event card")]
PlayerCard = Annotated[str, one_of(PLAYER_CARD_NAMES, "Player card")]
InfectionCard = Annotated[str, one_of(INFECTION_CARD_NAMES, "Infection card")]
Interrupt = Annotated[str, one_of(INTERRUPT_NAMES, "Event")]
Cubes = Annotated[dict[str, Annotated[Count, Field(le=3)]], keyed_by(COLOUR_NAMES, "colour")]
Status = Annotated[str, one_of(STATUS_NAMES, "state of a disease")]


class Mixture(Model):
    """Places in the Infection deck that each hold one of some cards."""

    places: Size
    cards: list[InfectionCard]


# A number is a layer whose cards are known, but not their order.
Layer = Annotated[
    Annotated[Size, Tag("size")] | Annotated[Mixture, Tag("mixture")],
    Discriminator(lambda layer: "mixture" if isinstance(layer, dict | Mixture) else "size"),
]


class Player(Model):
    role: Role | None = None
    city: City = "atlanta"
    hand: list[HandCard] = []
    stored_event: Event | None = None
    shown: list[City] = []
    refused: list[Annotated[str, one_of(REQUEST_NAMES, "City card")]] = []
    peeked: list[Size] = []
    infection_layers: list[Layer] | None = None


class Position(Model):
    version: Count = VERSION
    players: list[Player]
    turn: Count = 0
    phase: str = "actions"
    actions_left: Annotated[Count, Field(le=MOST_ACTIONS_LEFT)] | None = None
    used: list[Annotated[str, one_of(ONCE_A_TURN_NAMES, "once-a-turn power")]] = []
    effects: list[Event] = []
    declined: list[Interrupt] = []
    waiting: list[Interrupt] = []

    stations: Annotated[list[City], Field(max_length=STATIONS)] = ["atlanta"]
    cubes: Annotated[dict[str, Cubes], keyed_by(CITY_NAMES, "city")] = {}
    diseases: Annotated[dict[str, Status], keyed_by(COLOUR_NAMES, "colour")] = {}
    outbreaks: Annotated[Count, Field(lt=FATAL_OUTBREAKS)] = 0
    infection_marker: Annotated[Count, Field(le=LAST_MARKER_SPACE)] = 0

    player_deck: list[PlayerCard] = []
    player_piles: list[Size] = []
    player_discard: list[HandCard] = []
    player_removed: list[Event] = []
    event_pool: list[Event] = []

    infection_deck: list[InfectionCard] = []
    infection_bottom: list[InfectionCard] = []
    infection_layers: list[Layer] = []
    infection_discard: list[InfectionCard] = []
    infection_removed: list[InfectionCard] = []


def parse(data: Any) -> Position:
    """Check the form of a position. `reader` checks it against the rules."""
    if isinstance(data, dict):
        _check_header(data.get("version", VERSION), data.get("phase", "actions"))
    try:
        position = Position.model_validate(data)
    except ValidationError as error:
        raise PositionError(f"bad position: {explain(error)}") from None
    _check_header(position.version, position.phase)
    return position


def _check_header(version: object, phase: object) -> None:
    if version != VERSION:
        raise PositionError(f"the position has version {version!r:.20}; this one reads {VERSION}")
    if str(phase).lower() != "actions":
        raise PositionError(
            f"a game can start only at an action prompt, not in the phase {phase!r:.40}; "
            "use a save to keep a game at any prompt"
        )
