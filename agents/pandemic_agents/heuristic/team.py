"""The team game: fixed rules for the drafts and the first station, and the score for prestige."""

from typing import Final

from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import Action, Award, Bonus, Prompt
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import NONE, count, tally
from pandemic_env.search.board import CITIES, STANDARD_COLOURS, State, number

SET_UP_PROMPTS: Final = [Prompt.DRAFT_GOAL, Prompt.DRAFT_ROLES, Prompt.PLACE_TEAM]
_ATLANTA: Final = number("space", "atlanta")
# A typical won game, to compare Goals by.
_CURES: Final = 2.0
_ERADICATIONS: Final = 0.5
_STATIONS: Final = 3
_OUTBREAKS_AVOIDED: Final = 3
_ERADICATIONS_TO_WIN: Final = 3


def set_up_choice(w: Weights, s: State) -> i64:
    """The best Goal, role or site for the team's station, whichever is being chosen."""
    return min([(-_choice_value(w, s, action), action) for action in s.legal_actions()])[1]


def _choice_value(w: Weights, s: State, action: i64) -> float:
    if action >= Action.NUMBER:
        return _typical_prestige(s, action - Action.NUMBER)
    if action >= Action.ROLE:
        return w.roles[action - Action.ROLE]
    return _site_value(w, s, action - Action.SPACE)


def _typical_prestige(s: State, goal: i64) -> float:
    set_up = s.set_up
    total = float(
        set_up.station_prestige(goal) * _STATIONS
        + set_up.outbreak_prestige(goal) * _OUTBREAKS_AVOIDED
    )
    first_cure = set_up.award_prestige(goal, Award.FIRST_CURE)
    total += float(first_cure + set_up.award_prestige(goal, Award.FIRST_ERADICATION)) / 2
    for colour in range(set_up.colours):
        cure = set_up.award_prestige(goal, Award.CURE + colour)
        eradication = set_up.award_prestige(goal, Award.ERADICATION + colour)
        total += float(cure) * _CURES / STANDARD_COLOURS
        total += float(eradication) * _ERADICATIONS / STANDARD_COLOURS
    return total


def _site_value(w: Weights, s: State, site: i64) -> float:
    """The value of a station here: near the cubes, and near the cities far from Atlanta."""
    set_up = s.set_up
    total = w.link * float(count(set_up.links(site)))
    for city in range(i64(CITIES)):
        steps = set_up.distance(site, city)
        total -= w.network * float(min(steps, set_up.distance(_ATLANTA, city))) / CITIES
        for disease in s.diseases:
            total += w.cubes[disease.cubes(city)] * w.to_threat[steps]
    return total


def team_value(w: Weights, s: State, index: i64) -> float:
    """The value of a team's prestige, its wild Bonus cards, and the eradications in its reach."""
    team = s.teams[index]
    total = w.prestige * float(team.prestige)
    for seat in (s.seats[2 * index], s.seats[2 * index + 1]):
        total += w.wild_card * float(
            tally.number(seat.bonus_cards, Bonus.RELATED_GENETIC_STRUCTURE)
        )
    cures = len([disease for disease in s.diseases if disease.is_cured])
    for disease in s.diseases:
        if disease.is_cured and team.goal != NONE:
            award = s.set_up.award_prestige(team.goal, Award.ERADICATION + disease.colour)
            prize = w.other_win * w.by_missing[max(0, _ERADICATIONS_TO_WIN - cures)]
            if not disease.is_eradicated:
                prize = (prize + w.prestige * float(award)) * w.by_cities[count(disease.infected)]
            total += prize
    return total
