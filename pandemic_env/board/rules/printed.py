"""The values printed on the components that `components.yaml` lists, as the rules read them."""

from functools import lru_cache
from typing import final

from mypy_extensions import i64

from pandemic_env.board.components import Components, Goal, SequenceCard
from pandemic_env.board.data import teams
from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.world import CITY_NAMES, COLOUR_NAMES, STANDARD_COLOURS, Map
from pandemic_env.core import tally
from pandemic_env.core.bits import set_of


@final
class Sequence:
    """A Sequence card: the colours that it can cure (its vials), and its spots for cubes."""

    def __init__(self, card: SequenceCard) -> None:
        self.vials = set_of([COLOUR_NAMES.index(colour) for colour in card.vials])
        self.gray: i64 = card.spots.get("gray", 0)
        self.coloured: i64 = 0
        for colour, name in enumerate(COLOUR_NAMES):
            self.coloured += tally.of(colour, card.spots.get(name, 0))

    def spots(self, cure: i64) -> i64:
        """A tally of the spots by the colour that fills them, when curing this colour."""
        return self.coloured + tally.of(cure, self.gray)


@final
class GoalCard:
    """A Goal card. `awards` has each award's prestige for its team: printed value plus extra."""

    def __init__(self, goal: Goal, printed: dict[str, int]) -> None:
        self.station: i64 = goal.station
        self.outbreak_avoided: i64 = goal.outbreak_avoided
        self.awards: list[int] = [
            printed.get(name, 0) + goal.awards.get(name, 0) for name in teams.AWARD_NAMES
        ]
        for colour in range(STANDARD_COLOURS):
            self.awards[teams.CURE + colour] += goal.cure
            self.awards[teams.ERADICATION + colour] += goal.eradication


@final
class Printed:
    """The Sequence cards, Goals and Bonus cards of one game."""

    def __init__(self, box: Components, team_game: bool, superbug: bool) -> None:
        awards = {name: award.prestige for name, award in (box.awards or {}).items()}
        self.sequences = [Sequence(card) for card in box.sequence_cards or ()]
        self.goals = [GoalCard(goal, awards) for goal in box.goals or ()]
        self.bonus_cards: i64 = 0
        self.bonus_prestige: list[int] = [0] * len(BONUS_NAMES)
        if team_game:
            for name, valued in (box.bonus_cards or {}).items():
                self.bonus_cards += tally.of(BONUS_NAMES.index(name), valued.copies)
                self.bonus_prestige[BONUS_NAMES.index(name)] = valued.prestige
        if superbug:
            for name, card in (box.superbug_bonus_cards or {}).items():
                self.bonus_cards += tally.of(BONUS_NAMES.index(name), card.copies)


def map_with_hinterlands(box: Components) -> Map:
    given = box.hinterlands or {}
    cities = [given[colour].links for colour in COLOUR_NAMES[:STANDARD_COLOURS]]
    return _map(tuple([set_of([CITY_NAMES.index(name) for name in links]) for links in cities]))


@lru_cache(maxsize=16)
def _map(hinterlands: tuple[int, ...]) -> Map:
    return Map(list(hinterlands))
