"""The ids of the actions, prompts, cards and roles that the heuristic refers to by name.

They are looked up once, through `pandemic_env.search.board.number` and the layout.
"""

from typing import Final

from mypy_extensions import i64

from pandemic_env import layout
from pandemic_env.search import set_of
from pandemic_env.search.board import CITIES, SPACES, number

ALL_CITIES: Final = (1 << CITIES) - 1
ALL_SPACES: Final = (1 << SPACES) - 1
MAX_SEATS: Final = 6
DISHES: Final = 5
LINES: Final = 2
SAMPLES_TO_CURE: Final = 3  # the samples that the Field Operative spends on a cure
FIRST_EVENT_CARD: Final = number("card", "airlift")
ACTIONS_PHASE: Final = number("phase", "actions")


def _first_id(block: str) -> i64:
    return layout().blocks[block].start


def _emergencies(cards: str) -> i64:
    return set_of([number("emergency_event", name) for name in cards.split()])


class Action:
    """The action id of each verb, and the first id of each block of actions.

    A verb's id is also the number of the prompt for the later picks of its move.
    """

    ACCEPT: Final = number("verb", "accept")
    ANY: Final = number("verb", "any")
    CHARACTERIZE: Final = number("verb", "characterize")
    CHARTER: Final = number("verb", "charter")
    COLLECT: Final = number("verb", "collect")
    CORDON: Final = number("verb", "cordon")
    CURE: Final = number("verb", "cure")
    DISPATCH: Final = number("verb", "dispatch")
    DISPENSE: Final = number("verb", "dispense")
    DRAW: Final = number("verb", "draw")
    DRAW_PLAYER_CARD: Final = number("verb", "draw_card")
    EXCHANGE: Final = number("verb", "exchange")
    OPERATIONS_FLIGHT: Final = number("verb", "operations_flight")
    PASS: Final = number("verb", "pass")
    REFUSE: Final = number("verb", "refuse")
    RESPOND: Final = number("verb", "respond")
    SEQUENCE: Final = number("verb", "sequence")
    SUPPRESS: Final = number("verb", "suppress")
    TAKE: Final = number("verb", "take")
    TEST: Final = number("verb", "test")
    WAIT: Final = number("verb", "wait")

    DRIVE: Final = _first_id("drive")
    DIRECT: Final = _first_id("direct")
    SHUTTLE: Final = _first_id("shuttle")
    TREAT: Final = _first_id("treat")
    SPACE: Final = _first_id("space")
    CARD: Final = _first_id("card")
    EVENT: Final = _first_id("event")
    COLOUR: Final = _first_id("colour")
    SEAT: Final = _first_id("seat")
    ROLE: Final = _first_id("role")
    NUMBER: Final = _first_id("number")
    PURPLE_CARD: Final = _first_id("purple_card")


class Prompt:
    """The prompts for the steps of a turn, and for the picks of Events."""

    ACTION: Final = number("prompt", "action")
    BIOTERRORIST_ACTION: Final = number("prompt", "bioterrorist_action")
    BIOTERRORIST_CHARTER: Final = number("prompt", "bioterrorist_charter")
    BIOTERRORIST_START: Final = number("prompt", "bioterrorist_start")
    CLOSE_LINE: Final = number("prompt", "close_line")
    CONSENT: Final = number("prompt", "consent")
    DRAFT_GOAL: Final = number("prompt", "draft_goal")
    DRAFT_ROLES: Final = number("prompt", "draft_roles")
    EMERGENCY_EVENTS: Final = number("prompt", "emergency_events")
    HAND_LIMIT: Final = number("prompt", "hand_limit")
    MUTATION_EVENTS: Final = number("prompt", "mutation_events")
    PLACE_TEAM: Final = number("prompt", "place_team")
    REQUEST: Final = number("prompt", "request")
    WINDOW: Final = number("prompt", "window")
    AIRLIFT: Final = number("prompt", "airlift")
    FORECAST: Final = number("prompt", "forecast")
    GOVERNMENT_GRANT: Final = number("prompt", "government_grant")
    INFECTION_RUMOR: Final = number("prompt", "infection_rumor")
    LOCAL_INITIATIVE: Final = number("prompt", "local_initiative")
    RAPID_VACCINE_DEPLOYMENT: Final = number("prompt", "rapid_vaccine_deployment")
    RE_EXAMINED_RESEARCH: Final = number("prompt", "re_examined_research")
    REMOTE_TREATMENT: Final = number("prompt", "remote_treatment")
    RESOURCE_PLANNING: Final = number("prompt", "resource_planning")


class Event:
    """Events, and role powers that are timed like them."""

    ACQUIRE: Final = number("event", "acquire")
    ADVANCE_TEAM: Final = number("event", "advance_team")
    COMMERCIAL_TRAVEL_BAN: Final = number("event", "commercial_travel_ban")
    INFECTION_ZONE_BAN: Final = number("event", "infection_zone_ban")
    LAB_BONUS: Final = number("event", "lab_bonus")
    ONE_QUIET_NIGHT: Final = number("event", "one_quiet_night")
    SEQUENCING_BREAKTHROUGH: Final = number("event", "sequencing_breakthrough")


class Role:
    """The roles that the score treats specially."""

    CDC: Final = number("role", "cdc")
    DISPATCHER: Final = number("role", "dispatcher")
    EPIDEMIOLOGIST: Final = number("role", "epidemiologist")
    FIELD_OPERATIVE: Final = number("role", "field_operative")
    FIRST_RESPONDER: Final = number("role", "first_responder")
    GENE_SPLICER: Final = number("role", "gene_splicer")
    LOCAL_LIAISON: Final = number("role", "local_liaison")
    MEDIC: Final = number("role", "medic")
    OPERATIONS_EXPERT: Final = number("role", "operations_expert")
    PHARMACIST: Final = number("role", "pharmacist")
    RESEARCHER: Final = number("role", "researcher")
    SCIENTIST: Final = number("role", "scientist")
    VIROLOGIST: Final = number("role", "virologist")


class StrainCard:
    """The Virulent Strain cards that make outbreaks worse."""

    HIGHLY_CONTAGIOUS: Final = number("strain_card", "highly_contagious")
    SLIPPERY_SLOPE: Final = number("strain_card", "slippery_slope")


class Emergency:
    """An Emergency Event, and two sets of them."""

    LOGISTICS_FAILURE: Final = number("emergency_event", "logistics_failure")
    # Those that last until the next Emergency Event.
    CONTINUING: Final = _emergencies(
        "cdc_planes_grounded limited_options patient_zero time_runs_out"
    )
    # Those that last until the next outbreak.
    NEXT_OUTBREAK: Final = _emergencies("containment_failure widespread_panic")


class Award:
    """The team game's awards. For a cure or an eradication, add its colour."""

    CURE: Final = number("award", "blue_cure")
    ERADICATION: Final = number("award", "blue_eradication")
    FIRST_CURE: Final = number("award", "first_cure")
    FIRST_ERADICATION: Final = number("award", "first_eradication")


class Bonus:
    """The Bonus cards. For the last two, add their colour."""

    RELATED_GENETIC_STRUCTURE: Final = number("bonus_card", "related_genetic_structure")
    REGIONAL_RESPONSE_TEAM: Final = number("bonus_card", "regional_response_team_blue")
    ISOLATED_SAMPLE: Final = number("bonus_card", "isolated_disease_sample_blue")


class Dish:
    """The lab's dishes that come after the two for samples."""

    CENTRIFUGE: Final = number("dish", "centrifuge")
    SEPARATOR: Final = number("dish", "separator")
    GROWTH: Final = number("dish", "growth")
