"""Where each thing lies in an observation. Space tensors come first, then seats, then the rest."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import emergencies, events, lab, roles, strains, teams
from pandemic_env.board.data.bonus import BONUS_CARDS, BONUS_SLOTS
from pandemic_env.board.data.cards import PLAYER_CARDS
from pandemic_env.board.data.seats import MAX_SEATS
from pandemic_env.board.data.world import COLOURS, SPACES
from pandemic_env.board.rules.kinds import KIND_SLOTS
from pandemic_env.board.rules.state import FATAL_OUTBREAKS, LAST_MARKER_SPACE
from pandemic_env.board.rules.state_of_emergency.events import PLANNED_CARDS
from pandemic_env.board.rules.state_of_emergency.pieces import DOSES
from pandemic_env.board.rules.windows import MOMENT_SLOTS

VERSION: Final = 1
MOST_ACTIONS: Final = 12
MOST_EPIDEMICS: Final = 12


@final
class Tensor:
    def __init__(
        self, name: str, scope: str, shape: tuple[int, ...], offset: int, high: int, meaning: str
    ) -> None:
        self.name = name
        self.scope = scope
        self.shape = shape
        self.offset = offset
        self.high = high
        self.meaning = meaning
        self.size = 1
        for length in shape:
            self.size *= length


TENSORS: Final[list[Tensor]] = []


def _end() -> i64:
    return TENSORS[-1].offset + TENSORS[-1].size if TENSORS else 0


def _add(name: str, scope: str, shape: tuple[int, ...], high: int, meaning: str) -> i64:
    TENSORS.append(Tensor(name, scope, shape, _end(), high, meaning))
    return TENSORS[-1].offset


def _space(name: str, planes: int, high: int, meaning: str) -> i64:
    return _add(name, "space", (planes, SPACES) if planes > 1 else (SPACES,), high, meaning)


def _seat(name: str, width: int, high: int, meaning: str) -> i64:
    return _add(name, "seat", (MAX_SEATS, width) if width > 1 else (MAX_SEATS,), high, meaning)


def _global(name: str, width: int, high: int, meaning: str) -> i64:
    return _add(name, "global", (width,), high, meaning)


def _table(name: str, rows: int, width: int, high: int, meaning: str) -> i64:
    return _add(name, "global", (rows, width), high, meaning)


CUBES: Final = _space("cubes", COLOURS, 3, "Cubes of each colour")
STATIONS: Final = _space("stations", 1, 1, "Research stations")
PAWNS: Final = _space("pawns", MAX_SEATS, 1, "Each seat's pawn")
HANDS: Final = _space("hands", MAX_SEATS, 1, "City cards that the viewer knows each seat to hold")
SHOWN: Final = _space("shown", 1, 1, "City cards in hidden hands that everyone has seen")
PLAYER_DISCARD: Final = _space("player_discard", 1, 1, "City cards in the Player discards")
INFECTION_DISCARD: Final = _space("infection_discard", 1, 1, "Cards in the Infection discards")
INFECTION_FIRST: Final = _space(
    "infection_first", 1, 50, "Earliest place in the Infection deck (top is 1); 0 if not in it"
)
INFECTION_LAST: Final = _space("infection_last", 1, 50, "Latest place in the Infection deck")
INFECTION_RISK: Final = _space(
    "infection_risk", 1, 255, "Share of those places that the next Infect step draws, of 255"
)
PICKED_SPACE: Final = _space("picked_space", 1, 1, "The space picked so far in this move")
PICKED_CARDS: Final = _space("picked_cards", 1, 1, "The cards picked so far, or asked for")
CLOSED: Final = _space("closed", 1, 1, "Spaces that Government Interference lets no pawn leave")
TERRORIST_CITY: Final = _space("bioterrorist_city", 1, 1, "His city, if spotted or in his own view")
SUSPECTS: Final = _space("suspects", 1, 1, "Where he could be, by public evidence")
TERRORIST_HAND: Final = _space("bioterrorist_hand", 1, 2, "1 if he may hold the card, 2 if he does")
LAB_CARDS: Final = _space("lab_cards", 1, 2, "The research line that a City card lies on")
TEAM_STATIONS: Final = _space(
    "team_stations", teams.MAX_TEAMS, 1, "Each team's, the viewer's first"
)
QUARANTINES: Final = _space("quarantines", 1, 2, "The number that a quarantine marker shows")
FACTORIES: Final = _space("factories", 1, DOSES + 1, "1 for a factory, plus the doses there")
PATIENT_ZERO: Final = _space("patient_zero", 1, 1, "The city of Patient Zero")
EPIDEMIC_CITY: Final = _space("epidemic_city", 1, 1, "The city of the Epidemic that has just ended")
PLANNED_CITIES: Final = _space(
    "planned_cities", 1, PLANNED_CARDS, "A City card's known place in the Player deck (top is 1)"
)

PRESENT: Final = _seat("present", 1, 1, "Whether the seat is taken")
ACTIVE: Final = _seat("active", 1, 1, "Whose turn it is")
ROLES: Final = _seat("roles", roles.SLOTS, 1, "Its role")
HAND_SIZES: Final = _seat("hand_sizes", 1, 15, "Cards in its hand")
HAND_COLOURS: Final = _seat("hand_colours", 4, 12, "Its known City cards of each colour")
HELD_EVENTS: Final = _seat(
    "events", events.SLOTS, 3, "Its known Events: 1 in hand, 2 on its role, 3 face up"
)
PICKED_SEAT: Final = _seat("picked_seat", 1, 1, "The seat picked so far, or the one that asks")
ORDERED: Final = _seat("ordered", 1, 1, "Whether its pawn is under Special Orders")
RIVALS: Final = _seat("rivals", 1, 1, "Whether it is in another team")
HELD_BONUS: Final = _seat("bonus_cards", BONUS_SLOTS, BONUS_CARDS, "Its known Bonus cards, by kind")
HELD_DOSES: Final = _seat("doses", 1, DOSES, "Doses on its role card")

PROMPT: Final = _global("prompt", KIND_SLOTS, 1, "What the viewer is asked; all 0 while it waits")
MOMENT: Final = _global("moment", MOMENT_SLOTS, 1, "The moment of a window")
PICKED_COLOUR: Final = _global("picked_colour", COLOURS, 1, "The colour picked so far")
PICKED_NUMBER: Final = _global(
    "picked_number", 1, 255, "Picks made so far, where a move counts them"
)
PICKED_STEP: Final = _global("picked_step", 1, 15, "A second count, for moves that need one")
PICKED_BONUS: Final = _global("picked_bonus", BONUS_SLOTS, BONUS_CARDS, "Bonus cards picked so far")
PHASE: Final = _global("phase", 8, 1, "The step of the turn")
ACTIONS_LEFT: Final = _global("actions_left", 1, MOST_ACTIONS, "Actions left in this turn")
USED: Final = _global("used", 16, 1, "Once-a-turn powers spent in this turn")
UNRESOLVED: Final = _global("unresolved", 1, 3, "Epidemics drawn that have yet to begin")
INFECTIONS: Final = _global("infections", 1, 6, "Infection cards drawn so far in this step")
INFECTION_MARKER: Final = _global("infection_marker", 1, LAST_MARKER_SPACE, "Its space, from 0")
INFECTION_RATE: Final = _global("infection_rate", 1, 4, "The infection rate")
INFECTION_CARDS: Final = _global("infection_cards", 1, 50, "Cards in the Infection deck")
OUTBREAKS: Final = _global("outbreaks", 1, FATAL_OUTBREAKS, "The outbreaks marker")
SUPPLY: Final = _global("supply", COLOURS, 24, "Cubes in each supply")
CURED: Final = _global("cured", COLOURS, 1, "Cured diseases, eradicated or not")
ERADICATED: Final = _global("eradicated", COLOURS, 1, "Eradicated diseases")
PLAYER_CARDS_LEFT: Final = _global("player_cards", 1, PLAYER_CARDS, "Cards in the Player deck")
EPIDEMICS_LEFT: Final = _global("epidemics_left", 1, MOST_EPIDEMICS, "Epidemics in the Player deck")
PILE_CARDS: Final = _global("pile_cards", 1, PLAYER_CARDS, "Cards left in the top pile")
PILE_EPIDEMICS: Final = _global("pile_epidemics", 1, MOST_EPIDEMICS, "Epidemics left in that pile")
EVENT_POOL: Final = _global("event_pool", events.SLOTS, 1, "Events that may be in this game")
SPENT_EVENTS: Final = _global("spent_events", events.SLOTS, 2, "1 discarded, 2 out of the game")
IN_FORCE: Final = _global("in_force", events.SLOTS, 1, "Events whose effect lasts")
SAMPLES: Final = _global("samples", COLOURS, 24, "Cubes on the Field Operative's role card")
STRAIN: Final = _global("strain", COLOURS, 1, "The colour of the Virulent Strain")
STRAIN_CARDS: Final = _global("strain_cards", strains.SLOTS, 2, "1 taken effect, 2 about to")
STRAIN_DRAWN: Final = _global("strain_drawn", 1, 1, "Whether this Infect step drew a strain city")
MUTATION_EVENTS: Final = _global("mutation_events", 3, 1, "Mutation Events in the Player deck")
IS_TERRORIST: Final = _global("is_bioterrorist", 1, 1, "Whether the viewer is the Bio-Terrorist")
CAPTURED: Final = _global("captured", 1, 1, "Whether he is captured")
SPOTTED: Final = _global("spotted", 1, 1, "Whether he shares a city with a pawn")
TERRORIST_CARDS: Final = _global("bioterrorist_cards", 1, 8, "Cards in his hand")
TERRORIST_ACTIONS: Final = _global("bioterrorist_actions", 1, 2, "His actions so far, drives apart")
TERRORIST_DRIVES: Final = _global("bioterrorist_drives", 1, 3, "His drives so far, in his own view")
DISHES: Final = _table("dishes", lab.DISHES, COLOURS, 24, "Cubes in each dish")
LOOSE_CUBES: Final = _global("loose_cubes", COLOURS, 24, "Cubes on their way to a Sequence card")
VIALS: Final = _table(
    "vials", 3, COLOURS, 1, "Of each line's Sequence card, then of one just drawn"
)
SPOTS: Final = _table("spots", 3, COLOURS, 12, "Their spots: the four colours, then gray")
LINE_COLOURS: Final = _table("line_colours", lab.LINES, COLOURS, 1, "What each line is to cure")
LINE_TESTED: Final = _global("line_tested", lab.LINES, 1, "Whether each line is tested")
LINE_CUBES: Final = _table("line_cubes", lab.LINES, COLOURS, 12, "Cubes on each Sequence card")
OPEN_SPOTS: Final = _table(
    "open_spots", lab.LINES, COLOURS, 12, "Its empty spots, by colour needed"
)
SEQUENCE_DECK: Final = _global("sequence_deck", lab.SEQUENCE_CARDS, 1, "Cards in the Sequence deck")
NEVER_APPEARED: Final = _global("never_appeared", COLOURS, 1, "In the Lab, colours never in a city")
RETIRED_ROLES: Final = _global("retired_roles", roles.SLOTS, 1, "Roles that the CDC has replaced")
DRAFT: Final = _global("draft", roles.SLOTS, 3, "The team's draft: 1 dealt, 2 and 3 picked in turn")
GOALS: Final = _table("goals", teams.MAX_TEAMS, teams.GOALS, 2, "Known Goals: 1 dealt, 2 kept")
AWARDS: Final = _table("awards", teams.MAX_TEAMS, teams.AWARDS, 1, "Each team's awards")
SPENT_BONUS: Final = _global("spent_bonus_cards", BONUS_SLOTS, BONUS_CARDS, "Discarded Bonus cards")
MARKERS_LEFT: Final = _global("markers_left", 1, 6, "Quarantine markers in the supply")
DOSE_SUPPLY: Final = _global("dose_supply", 1, DOSES, "Doses in the supply")
SPARE_PURPLE: Final = _global("spare_purple", 1, 1, "Whether the Superbug's lab sample is unused")
EMERGENCIES: Final = _global(
    "emergencies",
    emergencies.SLOTS,
    3,
    "Emergency Events: 1 in force, 2 discarded, 3 about to be played",
)
EMERGENCIES_LEFT: Final = _global(
    "emergencies_left",
    2,
    emergencies.SLOTS,
    "Emergency Events in the Player deck, and in its top pile",
)
PLANNED: Final = _global("planned", 1, PLANNED_CARDS, "Top Player cards that someone has reordered")
PLAN: Final = _global(
    "plan", PLANNED_CARDS, PLAYER_CARDS, "For those who saw them, 1 plus each one's number"
)
PLANNED_EPIDEMICS: Final = _global(
    "planned_epidemics", PLANNED_CARDS, 1, "Which of those are Epidemics"
)
RULES: Final = _global("rules", 24, 1, "Which rules are on")
SIZE: Final[i64] = _end()

DECIDER: Final = _add("decider", "referee", (MAX_SEATS + 1,), 1, "The seat that decides now")
PLAYER_DECK: Final = _add(
    "player_deck", "referee", (PLAYER_CARDS,), PLAYER_CARDS, "Each card's place (top is 1), or 0"
)
EPIDEMIC_PLACES: Final = _add(
    "epidemic_places", "referee", (MOST_EPIDEMICS,), PLAYER_CARDS, "Each Epidemic's place"
)
INFECTION_DECK: Final = _add("infection_deck", "referee", (SPACES,), 50, "Each card's place, or 0")
STATE_SIZE: Final[i64] = _end()
