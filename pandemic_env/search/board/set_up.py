"""What stays the same throughout a board game."""

from functools import lru_cache
from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data.world import SPACES
from pandemic_env.board.rules.variant import Variant
from pandemic_env.core.bits import has
from pandemic_env.errors import OptionError


@final
class SetUp:
    """The map, the seats and the challenges of a game. Games with equal options share one.

    Attributes:
        players: The seats that hold Player cards. In solo the CDC is one of them.
        pawns: The seats that have a pawn.
        teams: The number of rival teams, or 0. Team `t` sits in seats `2 * t` and the next.
        colours: The number of diseases, which is 5 with purple.
        epidemics: The Epidemic cards in the game.
        events: The Event cards in the game.
        spaces: The set of spaces on this map.
        rules_on: The names of the challenges, and then that of the mode.
        rules_tensor: The set of the entries that are 1 in the observation's `rules` tensor.
        solo, private_hands, lab, hinterlands, superbug: Whether that rule is on.
        major_purple: Whether purple has a full supply, and must be cured for a win.
    """

    def __init__(self, variant: Variant) -> None:
        self._variant: Final = variant
        self._map: Final = variant.map
        self.players: Final = variant.players
        self.pawns: Final = variant.pawns
        self.teams: Final = variant.teams
        self.colours: Final = variant.colours
        self.epidemics: Final = variant.epidemics
        self.events: Final = variant.events
        self.spaces: Final = variant.map.spaces
        self.rules_on: Final = variant.options.rules_on
        self.rules_tensor: Final = variant.switches
        self.solo: Final = variant.solo
        self.private_hands: Final = variant.private_hands
        self.lab: Final = variant.lab
        self.hinterlands: Final = variant.hinterlands
        self.superbug: Final = variant.superbug
        self.major_purple: Final = variant.major_purple

    def links(self, space: i64) -> i64:
        """The set of spaces that are connected to this one. `OFF_BOARD` and `NONE` have none."""
        return self._map.links[space] if space >= 0 else 0

    def linked_to(self, spaces: i64) -> i64:
        """The set of spaces that are connected to any of this set."""
        return self._map.linked_to(spaces)

    def region(self, colour: i64) -> i64:
        """The set of a standard colour's cities, with its Hinterland if that is in play."""
        return self._map.region(colour)

    def distance(self, start: i64, end: i64) -> i64:
        """The fewest drives from one space to another.

        Raises:
            OptionError: One of them is not on this map, as `OFF_BOARD` and `NONE` are not.
        """
        for space in (start, end):
            if not (0 <= space < SPACES and has(self.spaces, space)):
                raise OptionError(f"{space} is not a space of this game's map")
        return self._map.distance(start, end)

    def are_rivals(self, seat: i64, other: i64) -> bool:
        """Whether two seats play on different sides."""
        return self._variant.sides[seat] != self._variant.sides[other]

    def award_prestige(self, goal: i64, award: i64) -> i64:
        """What an award is worth to a team that has this Goal."""
        return self._variant.printed.goals[goal].awards[award]

    def station_prestige(self, goal: i64) -> i64:
        """What each research station is worth to a team that has this Goal."""
        return self._variant.printed.goals[goal].station

    def outbreak_prestige(self, goal: i64) -> i64:
        """What each outbreak avoided is worth to a team that has this Goal."""
        return self._variant.printed.goals[goal].outbreak_avoided


@lru_cache(maxsize=4096)
def set_up_of(variant: Variant) -> SetUp:
    return SetUp(variant)
