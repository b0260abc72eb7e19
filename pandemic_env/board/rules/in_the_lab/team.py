"""The team game: its drafts, placing stations, and the Regional Response Team cards.

The shared turn is in `turn`, dealings with rivals in `consent` and `sharing`, Related Genetic
Structure in `cures`, the ways to win in `questions`, and prestige in `awards`.
"""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, teams
from pandemic_env.board.data.cards import FIRST_BONUS
from pandemic_env.board.data.roles import ROLES
from pandemic_env.board.data.world import (
    ALL_CITIES,
    NOWHERE,
    OFF_BOARD,
    STANDARD_COLOURS,
    cities_of,
    linked_to,
)
from pandemic_env.board.rules import kinds, purposes
from pandemic_env.board.rules.hands import discard
from pandemic_env.board.rules.in_the_lab.pieces import Team
from pandemic_env.board.rules.kinds import Move, Prompt, finish_action, register
from pandemic_env.board.rules.movement import move_pawn
from pandemic_env.board.rules.pieces import Frame, Seat
from pandemic_env.board.rules.questions import may_leave
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.treating import treat, treatable
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, lowest, members, set_of
from pandemic_env.core.offers import Offers

ROLES_DEALT: Final = 3
STATIONS_APART: Final = 3
_RESPONSE_CARD: Final = FIRST_BONUS + teams.REGIONAL_RESPONSE_TEAM


def set_up(s: State) -> None:
    """Deal the Goals and roles, and stack the prompts: the drafts, and then the stations."""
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
        team.roles_dealt = set_of([deck.pop() for _ in range(ROLES_DEALT)])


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
    for _ in range(STATIONS_APART - 1):
        cities |= linked_to(cities)
    return cities


@final
class PlaceTeam(Prompt):
    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.SPACE, ALL_CITIES & ~too_near(s))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        city = action - actions.SPACE
        s.teams[f.seat // 2].station = s.seats[f.seat].city = s.seats[f.seat + 1].city = city

    def lead(self, action: i64) -> str:
        return "start" if actions.SPACE <= action < actions.CARD else ""


@final
class RegionalResponseTeam(Move):
    """Pick the card and a city of its colour, and there a colour to treat, if there is one.

    `number` is 1 more than the card's colour.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return self._colours(seat) != 0 and may_leave(s, seat)

    def run(self, s: State, f: Frame) -> bool:
        if f.space == NOWHERE or treatable(s, f.space):
            return True
        finish_action(s)
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        if f.number == 0:
            out.add_set(actions.CARD + _RESPONSE_CARD, self._colours(seat))
        elif f.space == NOWHERE:
            out.add_set(actions.SPACE, cities_of(f.number - 1) & ~bit(seat.city))
        else:
            out.add_set(actions.COLOUR, treatable(s, f.space))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        seat = s.seats[f.seat]
        if f.number == 0:
            f.number = action - actions.CARD - _RESPONSE_CARD + 1
            discard(s, seat, action - actions.CARD)
        elif f.space == NOWHERE:
            f.space = action - actions.SPACE
            move_pawn(s, seat, f.space)
        else:
            s.pop()
            treat(s, seat, s.diseases[action - actions.COLOUR], f.space)

    def _colours(self, seat: Seat) -> i64:
        held = tally.kinds(seat.bonus) >> teams.REGIONAL_RESPONSE_TEAM
        return held & (bit(STANDARD_COLOURS) - 1)


register(kinds.DRAFT_GOAL, DraftGoal())
register(kinds.DRAFT_ROLES, DraftRoles())
register(kinds.PLACE_TEAM, PlaceTeam())
register(actions.RESPOND, RegionalResponseTeam())
