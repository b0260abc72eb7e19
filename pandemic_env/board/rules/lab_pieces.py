"""The parts of the state that the Lab challenge and the team game add.

The cubes in a dish or on a card are a tally by colour.
"""

from typing import final

from mypy_extensions import i64, mypyc_attr

from pandemic_env.board.data.lab import DISHES, LINES
from pandemic_env.board.data.world import ALL_CITIES, NOWHERE, PURPLE
from pandemic_env.core import tally
from pandemic_env.core.frames import NONE


@final
@mypyc_attr(acyclic=True)
class Line:
    """A research line."""

    def __init__(self) -> None:
        self.sequence: i64 = NONE  # its Sequence card, or NONE while the line is closed
        self.colour: i64 = NONE  # of the cure, once it is characterized
        self.characterized: i64 = NONE  # the card played to characterize it (`member_of`)
        self.tested: i64 = NONE  # the card played to test it, numbered likewise
        self.cubes: i64 = 0  # on the Sequence card
        self.open: i64 = 0  # the empty spots by colour, once it is characterized

    def load(self, other: "Line") -> None:
        self.sequence = other.sequence
        self.colour = other.colour
        self.characterized = other.characterized
        self.tested = other.tested
        self.cubes = other.cubes
        self.open = other.open

    def is_complete(self) -> bool:
        return self.tested != NONE and self.open == 0

    def city_cards(self) -> i64:
        """The set of City cards on this line. A Sample that was played here is in the discards."""
        cards: i64 = 0 if self.characterized == NONE else 1 << self.characterized
        return (cards if self.tested == NONE else cards | 1 << self.tested) & ALL_CITIES


@final
@mypyc_attr(acyclic=True)
class Lab:
    """The lab board: its petri dishes, research lines and Sequence cards."""

    def __init__(self) -> None:
        self.dishes: tuple[int, ...] = (0,) * DISHES
        self.lines = [Line() for _ in range(LINES)]
        self.loose: i64 = 0  # cubes on their way to a Sequence card
        self.deck = b""  # of Sequence cards, bottom first
        self.face_down: i64 = 0  # the set of cards in that deck
        self.discards: i64 = 0
        self.drawn: i64 = NONE  # the Sequence card just drawn, until it is placed or discarded
        self.absent: i64 = 0  # the colours that have never been in a city
        self.spare_purple = False  # whether the Superbug's one sample is beside the dishes

    def load_public(self, other: "Lab") -> None:
        self.dishes = other.dishes
        for line in range(LINES):
            self.lines[line].load(other.lines[line])
        self.loose = other.loose
        self.face_down = other.face_down
        self.discards = other.discards
        self.drawn = other.drawn
        self.absent = other.absent
        self.spare_purple = other.spare_purple

    def cubes(self) -> i64:
        """A tally of all the cubes in the lab."""
        spare = tally.of(PURPLE, int(self.spare_purple))
        return spare + self.loose + sum(self.dishes) + self.lines[0].cubes + self.lines[1].cubes

    def set_dish(self, dish: i64, cubes: i64) -> None:
        dishes = list(self.dishes)
        dishes[dish] = cubes
        self.dishes = tuple(dishes)


@final
@mypyc_attr(acyclic=True)
class Team:
    """One team of the team game. Its players are in seats `2 * index` and `2 * index + 1`."""

    def __init__(self, index: i64) -> None:
        self.index = index
        self.station: i64 = NOWHERE
        self.awards: i64 = 0
        self.roles_picked: i64 = 0  # how many, in a draft that isn't over
        self.has_goal = False  # public, while the Goal itself is secret
        self.goal: i64 = NONE
        self.goals_seen: i64 = 0  # the Goals dealt to it: two in a Goal draft, else one
        self.roles_dealt: i64 = 0  # the roles that it drafts from, until the draft is over
        self.picks = b""  # the roles picked from those, in seat order

    def load_public(self, other: "Team") -> None:
        self.station = other.station
        self.awards = other.awards
        self.roles_picked = other.roles_picked
        self.has_goal = other.has_goal
        self.goal = NONE
        self.goals_seen = 0
        self.roles_dealt = 0
        self.picks = b""

    def load_secrets(self, other: "Team") -> None:
        self.goal = other.goal
        self.goals_seen = other.goals_seen
        self.roles_dealt = other.roles_dealt
        self.picks = other.picks
