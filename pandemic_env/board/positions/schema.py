"""The keys of a position, and the values that each takes."""

from typing import Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, model_validator

from pandemic_env.board.data import lab, teams
from pandemic_env.board.data.amounts import (
    BIOTERRORIST_ACTIONS,
    BIOTERRORIST_HAND_LIMIT,
    DOSES,
    FACTORIES,
    MOST_ACTIONS,
    PLANNED_CARDS,
)
from pandemic_env.board.data.bonus import BONUS_CARDS
from pandemic_env.board.data.cards import (
    FIRST_EPIDEMIC,
    INFECTION_CARD_NAMES,
    MEMBER_NAMES,
    MUTATION_EVENT_NAMES,
    PLAYER_CARD_NAMES,
    SAMPLE_MEMBER,
    SUPERBUG_INFECTION_NAMES,
)
from pandemic_env.board.data.emergencies import EMERGENCIES
from pandemic_env.board.data.events import DECLINED_NAMES
from pandemic_env.board.data.strains import STRAIN_CARDS
from pandemic_env.board.data.world import CITY_NAMES, COLOUR_NAMES, SPACE_NAMES
from pandemic_env.board.options import Event, Role
from pandemic_env.board.rules.pieces import STATUS_NAMES
from pandemic_env.board.rules.state import (
    FATAL_OUTBREAKS,
    LAST_MARKER_SPACE,
    ONCE_A_TURN_NAMES,
    STATIONS,
)
from pandemic_env.errors import PositionError
from pandemic_env.formats.positions import VERSION, parse_as, require
from pandemic_env.formats.schemas import NUMBER, Model, keyed_by, one_of

STARTING_PHASES = ["actions", "bioterrorist"]
REQUEST_NAMES = [
    *CITY_NAMES,
    "any",
    *[f"move_by_team_{team}" for team in range(teams.MAX_TEAMS)],
    *MEMBER_NAMES[SAMPLE_MEMBER:],
]

Count = Annotated[int, NUMBER, Field(ge=0)]
Size = Annotated[int, NUMBER, Field(ge=1, le=len(PLAYER_CARD_NAMES))]
City = Annotated[str, one_of(CITY_NAMES, "city")]
Space = Annotated[str, one_of(SPACE_NAMES, "city")]
CityOrSample = Annotated[str, one_of(MEMBER_NAMES, "City card")]
Doses = Annotated[Count, Field(le=DOSES)]
HandCard = Annotated[str, one_of(PLAYER_CARD_NAMES[:FIRST_EPIDEMIC], "City or Event card")]
PlayerCard = Annotated[str, one_of(PLAYER_CARD_NAMES, "Player card")]
DiscardedCard = Annotated[
    str,
    one_of(
        [*PLAYER_CARD_NAMES[:FIRST_EPIDEMIC], *MUTATION_EVENT_NAMES, *EMERGENCIES.names],
        "City or Event card",
    ),
]
InfectionCard = Annotated[
    str,
    one_of(
        [*INFECTION_CARD_NAMES, *SUPERBUG_INFECTION_NAMES, "mutation", "superbug"], "Infection card"
    ),
]
Interrupt = Annotated[str, one_of(DECLINED_NAMES, "Event")]
Cubes = Annotated[dict[str, Annotated[Count, Field(le=3)]], keyed_by(COLOUR_NAMES, "colour")]
Colour = Annotated[str, one_of(COLOUR_NAMES, "colour")]
CubeCounts = Annotated[dict[str, Annotated[Count, Field(le=24)]], keyed_by(COLOUR_NAMES, "colour")]
SequenceCard = Annotated[str, one_of(lab.SEQUENCE_NAMES, "Sequence card")]
Goal = Annotated[str, one_of(teams.GOAL_NAMES, "Goal")]
Status = Annotated[str, one_of(STATUS_NAMES, "state of a disease")]


class MixedLayer(Model):
    """Places in the Infection deck, or in the Bio-Terrorist's hand, that hold some of `cards`."""

    places: Size
    cards: list[InfectionCard]
    held: bool = False


# A number is a layer whose cards are known, but not their order.
Layer = Annotated[
    Annotated[Size, Tag("size")] | Annotated[MixedLayer, Tag("mixture")],
    Discriminator(lambda layer: "mixture" if isinstance(layer, dict | MixedLayer) else "size"),
]


class Player(Model):
    role: Role | None = None
    city: Space = "atlanta"
    hand: list[HandCard] = []
    stored_event: Event | None = None
    samples: CubeCounts = {}
    reminders: list[Event] = []
    doses: Doses = 0
    shown: list[CityOrSample] = []
    refused: list[Annotated[str, one_of(REQUEST_NAMES, "City card")]] = []
    pile_draws: Annotated[Count, Field(le=len(PLAYER_CARD_NAMES))] = 0
    peeked: list[Size] = []
    infection_layers: list[Layer] | None = None


class VirulentStrain(Model):
    colour: Colour | None = None
    effects: list[Annotated[str, one_of(STRAIN_CARDS.names, "Virulent Strain card")]] = []
    lost_cubes: Annotated[Count, Field(le=4)] = 0
    treated: Annotated[dict[str, list[Space]], keyed_by(COLOUR_NAMES, "colour")] = {}


class Bioterrorist(Model):
    city: Space | None = None
    hand: Annotated[list[City], Field(max_length=BIOTERRORIST_HAND_LIMIT)] = []
    captured: bool = False
    suspects: list[Space] | None = None
    actions: Annotated[Count, Field(le=BIOTERRORIST_ACTIONS)] = 0
    drives: Count = 0
    trail: list[list[Space]] | None = None


class Line(Model):
    sequence: SequenceCard
    colour: Colour | None = None
    characterized: CityOrSample | None = None
    tested: CityOrSample | None = None
    cubes: CubeCounts = {}
    open_spots: CubeCounts | None = None


class Lab(Model):
    dishes: Annotated[dict[str, CubeCounts], keyed_by(lab.DISH_NAMES, "dish")] = {}
    lines: Annotated[list[Line | None], Field(max_length=lab.LINES)] | None = None
    sequence_deck: list[SequenceCard] = []
    sequence_discard: list[SequenceCard] = []
    never_appeared: list[Colour] = []
    spare_purple: bool | None = None


class Cdc(Model):
    hand: list[HandCard] = []
    reminders: list[Event] = []
    retired_roles: list[Role] = []


class Team(Model):
    station: City | None = None
    goal: Goal | None = None
    other_goal: Goal | None = None
    mobile_hospital: bool = False
    awards: list[Annotated[str, one_of(teams.AWARD_NAMES, "award")]] = []


class EmergencyEvents(Model):
    effects: list[Annotated[str, one_of(EMERGENCIES.names, "Emergency Event")]] = []
    patient_zero: City | None = None


class Superbug(Model):
    factories: Annotated[
        dict[str, Doses], keyed_by(SPACE_NAMES, "city"), Field(max_length=FACTORIES)
    ] = {}


class Plan(Model):
    """The top Player cards that a seat has seen and reordered."""

    cards: Annotated[Count, Field(ge=1, le=PLANNED_CARDS)]
    seat: Count = 0


class Position(Model):
    version: Count = VERSION
    players: list[Player]
    turn: Count = 0
    phase: Annotated[str, one_of(STARTING_PHASES, "phase to start in")] = "actions"
    actions_left: Annotated[Count, Field(le=MOST_ACTIONS)] | None = None
    used: list[Annotated[str, one_of(ONCE_A_TURN_NAMES, "once-a-turn power")]] = []
    effects: list[Event] = []
    special_orders: list[Count] = []
    declined: list[Interrupt] = []
    waiting: list[Interrupt] = []

    stations: Annotated[list[Space], Field(max_length=STATIONS)] = ["atlanta"]
    cubes: Annotated[dict[str, Cubes], keyed_by(SPACE_NAMES, "city")] = {}
    diseases: Annotated[dict[str, Status], keyed_by(COLOUR_NAMES, "colour")] = {}
    outbreaks: Annotated[Count, Field(lt=FATAL_OUTBREAKS)] = 0
    infection_marker: Annotated[Count, Field(le=LAST_MARKER_SPACE)] | None = None

    player_deck: list[PlayerCard] = []
    player_piles: list[Size] = []
    player_plan: Plan | None = None
    player_discard: list[DiscardedCard] = []
    player_removed: list[Event] = []
    event_pool: list[Event] = []

    infection_deck: list[InfectionCard] = []
    infection_bottom: list[InfectionCard] = []
    infection_layers: list[Layer] = []
    infection_discard: list[InfectionCard] = []
    infection_removed: list[City] = []

    virulent_strain: VirulentStrain | None = None
    bioterrorist: Bioterrorist | None = None
    lab: Lab | None = None
    cdc: Cdc | None = None
    teams: list[Team] | None = None
    top_pile_bonus: tuple[Count, Annotated[Count, Field(le=BONUS_CARDS)]] | None = None
    quarantines: (
        Annotated[dict[str, Annotated[Count, Field(le=2)]], keyed_by(SPACE_NAMES, "city")] | None
    ) = None
    emergency_events: EmergencyEvents | None = None
    superbug: Superbug | None = None

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_cards(cls, keys: Any) -> Any:
        for deck in ("player_deck", "infection_deck"):
            cards = keys.get(deck) if isinstance(keys, dict) else None
            require(
                not (isinstance(cards, list) and None in cards),
                f"{deck} has None in place of a card, as view.position() does where its seat "
                "doesn't know the card. For a game that fits a view, use view.sample_world(seed)",
            )
        return keys

    @model_validator(mode="after")
    def _number_purple_cards(self) -> Self:
        """Let `mutation` and `superbug` stand for either of their two Infection cards."""
        piles = (self.infection_deck, self.infection_bottom, self.infection_discard)
        for card in ("mutation", "superbug"):
            free = [
                name for name in (f"{card}_1", f"{card}_2") if all(name not in p for p in piles)
            ]
            for pile in piles:
                while card in pile:
                    if not free:
                        raise PositionError(f"there are only 2 {card.capitalize()} cards")
                    pile[pile.index(card)] = free.pop(0)
        return self


def parse(data: Any) -> Position:
    """Check the keys and values of a position. `reader.py` checks it against the rules."""
    return parse_as(Position, data, STARTING_PHASES)
