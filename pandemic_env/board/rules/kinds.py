"""The kinds of frame: each step of a turn, each move and each Event.

A frame is something under way, and holds its progress in a few general fields (`step`, `number`,
`pawn`, `space`, `colour`, `cards`). Its kind is a stateless object with three methods: `run` does
the next piece of work, `offer` lists the legal answers, and `answer` applies one. Each kind's
docstring says what its frame's fields hold. A pick is one answer of a move that takes several.

A frame names its kind by number, so that one rule module can start another's frame without
importing it. A move's number is the id of its verb, and an Event's is EVENT_KIND plus the Event.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.data.cards import FIRST_SAMPLE, SAMPLE_MEMBER, member_of
from pandemic_env.board.data.world import ALL_CITIES
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit
from pandemic_env.core.frames import BaseKind, Frame
from pandemic_env.core.offers import Offers
from pandemic_env.core.seats import EVERYONE

EVENT_KIND: Final = actions.DRIVE
_FIRST_STEP: Final = EVENT_KIND + actions.COLOUR - actions.EVENT
KIND_SLOTS: Final = 128
KIND_NAMES: Final = [
    *actions.VERB_NAMES,
    *[""] * (EVENT_KIND - len(actions.VERB_NAMES)),
    *events.INTERRUPT_NAMES,
    *[""] * (_FIRST_STEP - EVENT_KIND - len(events.INTERRUPT_NAMES)),
]


def _step(name: str) -> i64:
    """Number a kind that is neither a verb nor an Event. Its name is that of its prompt."""
    KIND_NAMES.append(name)
    return len(KIND_NAMES) - 1


TURN: Final = _step("turn")
ACTION: Final = _step("action")
WINDOW: Final = _step("window")
HAND_LIMIT: Final = _step("hand_limit")
REQUEST: Final = _step("request")
MOVE_STATION: Final = _step("move_station")
DRAW_CARDS: Final = _step("draw_cards")
EPIDEMIC: Final = _step("epidemic")
INFECT_CITIES: Final = _step("infect_cities")
AFTER_CURE: Final = _step("after_cure")
HOSPITAL_VISIT: Final = _step("hospital_visit")
MUTATION_EVENTS: Final = _step("mutation_events")
BIOTERRORIST_START: Final = _step("bioterrorist_start")
BIOTERRORIST_ACTION: Final = _step("bioterrorist_action")
BIOTERRORIST_CHARTER: Final = _step("bioterrorist_charter")
BIOTERRORIST_HAND_LIMIT: Final = _step("bioterrorist_hand_limit")
TAKE_SAMPLE: Final = _step("take_sample")
FILL_SPOTS: Final = _step("fill_spots")
BONUS_LAB_ACTION: Final = _step("bonus_lab_action")
CLOSE_LINE: Final = _step("close_line")
CONSENT: Final = _step("consent")
DRAFT_GOAL: Final = _step("draft_goal")
DRAFT_ROLES: Final = _step("draft_roles")
PLACE_TEAM: Final = _step("place_team")
EMERGENCY_EVENTS: Final = _step("emergency_events")
AFTER_EPIDEMIC: Final = _step("after_epidemic")
FREE_TREATMENT: Final = _step("free_treatment")
MOVE_MARKER: Final = _step("move_marker")
PRODUCE_DOSES: Final = _step("produce_doses")


class Kind(BaseKind):
    """The base of all kinds. A step that never asks anyone derives from it directly."""

    def __init__(self) -> None:
        super().__init__()
        self.asks = False  # whether it can stop to ask its seat
        self.numbers: list[str] = []  # the words for the ids from `actions.NUMBER` on
        self.moments: i64 = 0  # for an Event, when it may be played with `all` windows
        self.key_moments: i64 = 0  # the same with `key` windows

    def run(self, s: State, f: Frame) -> bool:
        """Do the next piece of work, or return True to have `f.seat` asked."""
        return True

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        """List the legal answers, going only by what `f.seat` knows.

        It must be possible to finish the move after each of them.
        """
        raise NotImplementedError

    def answer(self, s: State, f: Frame, action: i64) -> None:
        """Apply one of the answers that `offer` listed."""
        raise NotImplementedError

    def turned_down(self, s: State, f: Frame) -> None:
        """Go on after a rival has refused consent."""
        s.pop()

    def available(self, s: State, seat: Seat) -> bool:
        """Whether the seat can start this move and finish it."""
        return True

    def number_word(self, s: State, number: i64) -> str:
        """The word for the id `actions.NUMBER + number`, or "" if it has none."""
        return self.numbers[number] if number < len(self.numbers) else ""

    def audience(self, s: State, f: Frame, action: i64) -> i64:
        """The set of seats that learn of this answer."""
        return EVERYONE


class Prompt(Kind):
    """A decision that starts a move."""

    def __init__(self) -> None:
        super().__init__()
        self.asks = True


class Move(Prompt):
    """A move whose verb has been chosen. Its frame asks for the remaining picks."""

    def __init__(self) -> None:
        super().__init__()
        self.continues = True


class Event(Move):
    """An Event, or a role's power that is timed like one.

    `moments` is when it may be played in a game with `all` windows, and `key_moments` in a game
    with `key` windows. Both are sets of the moments in `windows.py`.
    """

    def __init__(self, moments: i64, key_moments: i64) -> None:
        super().__init__()
        self.moments = moments
        self.key_moments = key_moments


KINDS: Final = vec[Kind]([Kind()] * KIND_SLOTS)
ROLE_VERBS: Final[list[int]] = [0] * roles.SLOTS  # for each role, the set of its own verbs


def register(number: i64, kind: Kind) -> None:
    KINDS[number] = kind


def register_role_action(role: i64, verb: i64, move: Move) -> None:
    register(verb, move)
    ROLE_VERBS[role] |= bit(verb)


def finish_action(s: State) -> None:
    """End the move on top of the stack, and spend an action on it unless it is free."""
    if not s.stack.pop().free:
        s.actions_left -= 1


def offer_seats(s: State, chooser: i64, seats: i64, out: Offers) -> None:
    """Offer a set of seats. Their ids count from the chooser's seat, as observations do."""
    out.add_rotated(actions.SEAT, seats, chooser, s.variant.players)


def offer_cards(cards: i64, out: Offers) -> None:
    """Offer a set of City cards and Isolated Disease Samples."""
    out.add_set(actions.CARD, cards & ALL_CITIES)
    out.add_set(actions.CARD + FIRST_SAMPLE, cards >> SAMPLE_MEMBER)


def chosen_card(action: i64) -> i64:
    """The set that holds just the card that an id of `offer_cards` names."""
    return bit(member_of(action - actions.CARD))


def chosen_seat(s: State, chooser: i64, action: i64) -> i64:
    return (chooser + action - actions.SEAT) % s.variant.players
