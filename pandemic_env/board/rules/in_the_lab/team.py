"""The team game: drafting Goals and roles, and placing the teams' stations.

The shared turn is in `flow/turn.py`, dealings with rivals in `consent.py` and `sharing.py`, Bonus
cards in `bonus_cards.py`, the ways to win in `questions.has_won`, and prestige in `awards.py`.
"""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, teams
from pandemic_env.board.data.amounts import ROLES_DEALT_PER_TEAM
from pandemic_env.board.data.roles import ROLES
from pandemic_env.board.data.world import (
    ALL_CITIES,
    NOWHERE,
    OFF_BOARD,
)
from pandemic_env.board.rules import kinds, purposes
from pandemic_env.board.rules.kinds import Prompt, register
from pandemic_env.board.rules.lab_pieces import Team
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, lowest, members, set_of
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers

STATIONS_APART: Final = 3


def set_up(s: State) -> None:
    """Deal the Goals and roles, and queue the prompts: the drafts first, and then the stations."""
    for seat in s.seats:
        seat.city = OFF_BOARD
    first: i64 = s.chance.shuffle(purposes.FIRST_TEAM, members(bit(len(s.teams)) - 1))[-1]
    s.active = 2 * first
    s.credit = first
    for later in range(s.variant.teams):
        s.push(kinds.PLACE_TEAM, 2 * ((first + later) % s.variant.teams))
    deal_goals(s, s.chance.shuffle(purposes.GOALS, members(bit(teams.GOALS) - 1)))
    if len(s.variant.fixed_roles) == 0:
        deal_roles(s, s.chance.shuffle(purposes.ROLES, members(s.variant.role_pool)))
    for team in reversed(s.teams):
        if team.roles_dealt:
            s.push(kinds.DRAFT_ROLES, 2 * team.index)
        if not team.has_goal:
            s.push(kinds.DRAFT_GOAL, 2 * team.index)


def deal_goals(s: State, deck: bytearray) -> None:
    for team in s.teams:
        team.goals_seen = set_of([deck.pop() for _ in range(2 if s.variant.goal_draft else 1)])
        if not s.variant.goal_draft:
            _take_goal(team, lowest(team.goals_seen))


def _take_goal(team: Team, goal: i64) -> None:
    team.goal = goal
    team.has_goal = True


def deal_roles(s: State, deck: bytearray) -> None:
    for team in s.teams:
        team.roles_dealt = set_of([deck.pop() for _ in range(ROLES_DEALT_PER_TEAM)])


class Draft(Prompt):
    """A choice that only the team knows of. Its first player makes it."""

    def audience(self, s: State, f: Frame, action: i64) -> i64:
        return s.variant.side_audiences[f.seat]


@final
class DraftGoal(Draft):
    def __init__(self) -> None:
        super().__init__()
        self.numbers = [f"draft {name}" for name in teams.GOAL_NAMES]

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.NUMBER, s.teams[f.seat // 2].goals_seen)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        _take_goal(s.teams[f.seat // 2], action - actions.NUMBER)


@final
class DraftRoles(Draft):
    """Pick the first player's role, and then the second's. All are shown after the last pick."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        team = s.teams[f.seat // 2]
        out.add_set(actions.ROLE, team.roles_dealt & ~set_of(list(team.picks)))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        team = s.teams[f.seat // 2]
        team.picks += bytes([action - actions.ROLE])
        team.roles_picked += 1
        if team.roles_picked == 2:
            s.pop()
        if s.teams[-1].roles_picked == 2:
            self._reveal(s)

    def lead(self, action: i64) -> str:
        return "draft" if actions.ROLE <= action < actions.NUMBER else ""

    def _reveal(self, s: State) -> None:
        for seat in s.seats:
            seat.role = s.teams[seat.index // 2].picks[seat.index % 2]
            s.note("{seat} is the " + ROLES.names[seat.role], seat=seat.index)
        for team in s.teams:
            team.roles_picked = team.roles_dealt = 0
            team.picks = b""


def too_near(s: State) -> i64:
    """The cities that are too close to a team's station for another."""
    cities = set_of([team.station for team in s.teams if team.station != NOWHERE])
    for _each in range(STATIONS_APART - 1):
        cities |= s.variant.map.linked_to(cities)
    return cities


@final
class PlaceTeam(Prompt):
    """Pick the city for the team's own station, where its two pawns start."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.SPACE, ALL_CITIES & ~too_near(s))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        city = action - actions.SPACE
        s.teams[f.seat // 2].station = s.seats[f.seat].city = s.seats[f.seat + 1].city = city

    def lead(self, action: i64) -> str:
        return "start" if actions.SPACE <= action < actions.CARD else ""


register(kinds.DRAFT_GOAL, DraftGoal())
register(kinds.DRAFT_ROLES, DraftRoles())
register(kinds.PLACE_TEAM, PlaceTeam())
