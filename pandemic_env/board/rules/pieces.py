"""The parts of a game's state.

In each, `load_public` copies what everyone knows, and `load_secrets` copies the rest.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from pandemic_env.board.data.bonus import ISOLATED_SAMPLE
from pandemic_env.board.data.cards import SAMPLE_MEMBER
from pandemic_env.board.data.world import ALL_CITIES, ATLANTA, NOWHERE
from pandemic_env.core import tally
from pandemic_env.core.bits import count
from pandemic_env.core.frames import NONE

ACTIVE: Final = 0
CURED: Final = 1
ERADICATED: Final = 2
STATUS_NAMES: Final = ["active", "cured", "eradicated"]


@final
@mypyc_attr(acyclic=True)
class Memory:
    """What is known of the Infection deck: for each place, the set of cards that may lie there.

    It is never changed, so states can share it. Its sets still list cards that have since been
    drawn.
    """

    def __init__(self, places: vec[i64], held: vec[i64]) -> None:
        self.places = places
        self.held = held  # the same for each card in the Bio-Terrorist's hand
        layer_starts: i64 = 0
        for place in range(i64(1), len(places)):
            layer_starts |= i64(places[place] != places[place - 1]) << place
        # The places whose set differs from that of the place below.
        self.layer_starts = layer_starts

    def agrees_with(self, other: "Memory") -> bool:
        return list(self.places) == list(other.places) and list(self.held) == list(other.held)


def memory_of(places: list[int], held: list[int]) -> Memory:
    return Memory(vec[i64](places), vec[i64](held))


BLANK_MEMORY: Final = memory_of([], [])


@final
@mypyc_attr(acyclic=True)
class Seat:
    """A player or the CDC: a pawn, a role and a hand."""

    def __init__(self, index: i64, audience: i64) -> None:
        self.index = index
        self.audience = audience  # the set of seats that see this hand
        self.role: i64 = NONE
        self.city: i64 = ATLANTA
        self.hand_size: i64 = 0
        self.cards: i64 = 0  # the set of its City cards
        self.events: i64 = 0  # the set of its Events
        self.bonus: i64 = 0  # a tally of its Bonus cards
        self.shown: i64 = 0  # the City cards and Samples that everyone knows to be in this hand
        self.doses: i64 = 0  # the vaccine doses on its role card
        # Cards drawn in secret from the present top pile, any of which could be a Bonus card.
        self.pile_draws: i64 = 0
        self.stored: i64 = 0  # the Event on the Contingency Planner's role card
        self.reminders: i64 = 0  # Events in force that lie here until this seat's next turn
        self.refused: i64 = 0  # the requests that this seat has turned down this turn
        self.peeked: i64 = 0  # the places in the Infection deck that it has seen in secret
        self.memory: Memory | None = None  # None while it knows no more than everyone does

    def load_public(self, other: "Seat") -> None:
        self.role = other.role
        self.city = other.city
        self.hand_size = other.hand_size
        self.cards = other.shown & ALL_CITIES
        self.events = 0
        samples = other.shown >> SAMPLE_MEMBER
        self.bonus = tally.one_of_each(samples << ISOLATED_SAMPLE) if samples else 0
        self.shown = other.shown
        self.doses = other.doses
        self.pile_draws = other.pile_draws
        self.stored = other.stored
        self.reminders = other.reminders
        self.refused = other.refused
        self.peeked = other.peeked
        self.memory = None

    def load_secrets(self, other: "Seat") -> None:
        self.cards = other.cards
        self.events = other.events
        self.bonus = other.bonus
        self.memory = other.memory

    def cards_and_samples(self) -> i64:
        """The set of its City cards and Isolated Disease Samples."""
        if self.bonus == 0:
            return self.cards
        return self.cards | tally.kinds(self.bonus) >> ISOLATED_SAMPLE << SAMPLE_MEMBER


@final
@mypyc_attr(acyclic=True)
class Disease:
    """One colour: its supply, its status, and its cubes on the board as three sets of spaces."""

    def __init__(self, colour: i64, supply: i64) -> None:
        self.colour = colour
        self.supply = supply
        self.status: i64 = ACTIVE
        self.infected: i64 = 0  # the spaces with at least one cube
        self.two_or_more: i64 = 0
        self.full: i64 = 0  # the spaces with three cubes
        self.samples: i64 = 0  # cubes on the Field Operative's role card
        self.treated: i64 = 0  # where it was treated this turn, in a Virulent Strain game

    def load_public(self, other: "Disease") -> None:
        self.supply = other.supply
        self.status = other.status
        self.infected = other.infected
        self.two_or_more = other.two_or_more
        self.full = other.full
        self.samples = other.samples
        self.treated = other.treated

    def cubes(self, space: i64) -> i64:
        return (
            (self.infected >> space & 1)
            + (self.two_or_more >> space & 1)
            + (self.full >> space & 1)
        )

    def on_board(self) -> i64:
        return count(self.infected) + count(self.two_or_more) + count(self.full)

    def return_samples(self, cubes: i64) -> None:
        self.samples -= cubes
        self.supply += cubes

    def set_cubes(self, space: i64, cubes: i64) -> None:
        """Set the cubes in a space, to or from the supply, with no other effect.

        Rules use `cubes.place_cubes` and `cubes.remove_cubes`, which apply roles and cards too.
        """
        self.supply -= cubes - self.cubes(space)
        here: i64 = 1 << space
        self.infected = self.infected | here if cubes >= 1 else self.infected & ~here
        self.two_or_more = self.two_or_more | here if cubes >= 2 else self.two_or_more & ~here
        self.full = self.full | here if cubes >= 3 else self.full & ~here


@final
@mypyc_attr(acyclic=True)
class BioterroristSeat:
    """The Bio-Terrorist. His seat comes after the players', and his cards are Infection cards."""

    def __init__(self, index: i64) -> None:
        self.index = index
        self.city: i64 = NOWHERE  # also while he is captured, or out of the game
        self.cards: i64 = 0
        self.drives: i64 = 0  # how many drives he has made in this turn
        self.hand_size: i64 = 0
        self.spotted = False
        self.captured = False
        self.actions: i64 = 0  # his other actions in this turn, which the players notice
        self.suspects: i64 = 0  # the cities where he could be, by public evidence
        # In his turn, `trail[n]` is where he could be if he has driven at most n times.
        self.trail: tuple[int, ...] = ()

    def load_public(self, other: "BioterroristSeat") -> None:
        self.city = other.city if other.spotted else NOWHERE
        self.cards = 0
        self.drives = 0
        self.hand_size = other.hand_size
        self.spotted = other.spotted
        self.captured = other.captured
        self.actions = other.actions
        self.suspects = other.suspects
        self.trail = other.trail

    def load_secrets(self, other: "BioterroristSeat") -> None:
        self.city = other.city
        self.cards = other.cards
        self.drives = other.drives

    def leave_board(self) -> None:
        self.city = NOWHERE
        self.spotted = False
        self.suspects = 0
