"""The dice game's kinds of frame: each step of a turn, each move and each effect of an Event.

A frame is something under way, and holds its progress in a few general fields (`step`, `number`,
`pawn`, `space`, `colour`, `cards`). Its kind is a stateless object with three methods: `run` does
the next piece of work, `offer` lists the legal answers, and `answer` applies one. Each kind's
docstring says what its frame's fields hold. A pick is one answer of a move that takes several.

A frame names its kind by number. A move's number is the id of its verb, and an effect's is
EFFECT_KIND plus the effect.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.core.frames import BaseKind, Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, cards
from pandemic_env.dice.rules.state import Seat, State

EFFECT_KIND: Final = actions.FLY
KIND_SLOTS: Final = 80
KIND_NAMES: Final = [
    *actions.VERB_NAMES,
    *[""] * (EFFECT_KIND - len(actions.VERB_NAMES)),
    *cards.EFFECTS,
    *[""] * (cards.EFFECT_SLOTS - len(cards.EFFECTS)),
]


def _step(name: str) -> i64:
    """Number a kind that is neither a verb nor an effect. Its name is that of its prompt."""
    KIND_NAMES.append(name)
    return len(KIND_NAMES) - 1


TURN: Final = _step("turn")
TURN_START: Final = _step("turn_start")
ACTION: Final = _step("action")
GIVE_SAMPLES: Final = _step("give_samples")
FIND_CURE: Final = _step("find_cure")
BEFORE_INFECTION: Final = _step("before_infection")
WINDOW: Final = _step("window")
FLIGHT: Final = _step("fly")
VOYAGE: Final = _step("sail")
TREATMENT: Final = _step("treat")
FURTHER_TREATMENT: Final = _step("further_treat")
COLLECTION: Final = _step("sample")
CURE_ROLL: Final = _step("cure_roll")
PURCHASE: Final = _step("event")
PAYMENT: Final = _step("pay_crosses")
HOSPITAL_VISIT: Final = _step("hospital_visit")
BIOHAZARDS: Final = _step("biohazards")
EPIDEMIC: Final = _step("epidemic")
INFECTION: Final = _step("infection")
DICE_DRAWN: Final = _step("dice_drawn")
OUTBREAKS: Final = _step("outbreaks")
RETURN_ZONES: Final = _step("return_zones")
PLACE_ZONE: Final = _step("place_zone")
DRAFT: Final = _step("draft")
FAILED_CURE: Final = _step("failed_cure")


class Kind(BaseKind):
    """The base of all kinds. It holds no state, since that is in the frame."""

    def run(self, s: State, f: Frame) -> bool:
        """Do the next piece of work, or return True to have `f.seat` asked."""
        return True

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        """List the legal answers. It must be possible to finish the move after each of them."""
        raise NotImplementedError

    def answer(self, s: State, f: Frame, action: i64) -> None:
        """Apply one of the answers that `offer` listed."""
        raise NotImplementedError

    def available(self, s: State, seat: Seat) -> bool:
        """Whether the seat can start this move and finish it."""
        return True


class Move(Kind):
    """A move whose verb has been chosen. Its frame asks for the remaining picks."""

    def __init__(self) -> None:
        super().__init__()
        self.continues = True


KINDS: Final = vec[Kind]([Kind()] * KIND_SLOTS)


def register(number: i64, kind: Kind) -> None:
    KINDS[number] = kind


def offer_verb(s: State, seat: Seat, verb: i64, out: Offers) -> None:
    if KINDS[verb].available(s, seat):
        out.add(verb)


def offer_seats(s: State, chooser: i64, seats: i64, out: Offers) -> None:
    """Offer a set of seats. Their ids count from the chooser's seat, as observations do."""
    out.add_rotated(actions.SEAT, seats, chooser, s.variant.players)


def chosen_seat(s: State, chooser: i64, action: i64) -> Seat:
    return s.seats[(chooser + action - actions.SEAT) % s.variant.players]
