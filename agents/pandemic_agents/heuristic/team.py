"""What the team game adds: the drafts, the first station, and prestige by the team's own Goal."""

from typing import Final

from mypy_extensions import i64

from pandemic_agents.heuristic.weights import Weights
from pandemic_env.board.data import actions, teams
from pandemic_env.board.data.bonus import RELATED_GENETIC_STRUCTURE
from pandemic_env.board.data.world import ATLANTA, CITIES, STANDARD_COLOURS
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.in_the_lab.awards import prestige
from pandemic_env.board.rules.pieces import ACTIVE, CURED
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import count
from pandemic_env.core.frames import NONE
from pandemic_env.core.offers import Offers

SET_UP_PROMPTS: Final = [kinds.DRAFT_GOAL, kinds.DRAFT_ROLES, kinds.PLACE_TEAM]
# A typical won game, to compare Goals by.
_CURES: Final = 2.0
_ERADICATIONS: Final = 0.5
_STATIONS: Final = 3
_OUTBREAKS_AVOIDED: Final = 3
_ERADICATIONS_TO_WIN: Final = 3


def set_up_choice(w: Weights, s: State, offers: Offers) -> i64:
    return min([(-_merit(w, s, action), action) for action in offers.ids()])[1]


def _merit(w: Weights, s: State, action: i64) -> float:
    if action >= actions.NUMBER:
        return _typical_prestige(s, action - actions.NUMBER)
    if action >= actions.ROLE:
        return w.roles[action - actions.ROLE]
    return _site(w, s, action - actions.SPACE)


def _typical_prestige(s: State, goal: i64) -> float:
    card = s.variant.printed.goals[goal]
    total = float(card.station * _STATIONS + card.outbreak_avoided * _OUTBREAKS_AVOIDED)
    total += float(card.awards[teams.FIRST_CURE] + card.awards[teams.FIRST_ERADICATION]) / 2
    for colour in range(s.variant.colours):
        total += float(card.awards[teams.CURE + colour]) * _CURES / STANDARD_COLOURS
        total += float(card.awards[teams.ERADICATION + colour]) * _ERADICATIONS / STANDARD_COLOURS
    return total


def _site(w: Weights, s: State, site: i64) -> float:
    """A station should be near the cubes, and shorten the ways that Atlanta leaves long."""
    board = s.variant.map
    total = w.link * float(count(board.links[site]))
    for city in range(i64(CITIES)):
        steps = board.distance(site, city)
        total -= w.network * float(min(steps, board.distance(ATLANTA, city))) / CITIES
        for disease in s.diseases:
            total += w.cubes[disease.cubes(city)] * w.to_threat[steps]
    return total


def standing(w: Weights, s: State, index: i64) -> float:
    """A team's prestige, its Bonus cards' other uses, and the eradications within its reach."""
    team = s.teams[index]
    total = w.prestige * float(prestige(s, team))
    for seat in (s.seats[2 * index], s.seats[2 * index + 1]):
        total += w.wild_card * float(tally.number(seat.bonus, RELATED_GENETIC_STRUCTURE))
    cures = len([disease for disease in s.diseases if disease.status != ACTIVE])
    for disease in s.diseases:
        if disease.status != ACTIVE and team.goal != NONE:
            award = s.variant.printed.goals[team.goal].awards[teams.ERADICATION + disease.colour]
            prize = w.other_win * w.by_missing[max(0, _ERADICATIONS_TO_WIN - cures)]
            if disease.status == CURED:
                prize = (prize + w.prestige * float(award)) * w.by_cities[count(disease.one)]
            total += prize
    return total
