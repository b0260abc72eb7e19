"""The team game's awards and prestige."""

from mypy_extensions import i64

from pandemic_env.board.data import teams
from pandemic_env.board.data.world import PURPLE
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.lab_pieces import Team
from pandemic_env.board.rules.state import FATAL_OUTBREAKS, State
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, count, has, members
from pandemic_env.core.frames import NOBODY, NONE


def _award(s: State, winner: i64, award: i64) -> None:
    """Give a team an award, unless a team already has it: there is only one marker for each."""
    if s.teams and not any(has(team.awards, award) for team in s.teams):
        s.teams[winner].awards |= bit(award)
        s.note(f"team_{winner} takes the award {teams.AWARD_NAMES[award]}")


def for_cure(s: State, colour: i64) -> None:
    """Give the awards for a cure to the team whose turn it is."""
    team = s.active // 2
    _award(s, team, teams.CURE + colour)
    _award(s, team, teams.FIRST_CURE)
    if colour == s.strain:
        _award(s, team, teams.STRAIN_CURE)


def for_eradication(s: State, colour: i64) -> None:
    """Give the awards for an eradication.

    They go to the team whose turn it is, unless another team's Event is the cause.
    """
    team = s.active // 2 if _is_first_response(s) else s.credit
    _award(s, team, teams.ERADICATION + colour)
    _award(s, team, teams.FIRST_ERADICATION)
    if colour == s.strain:
        _award(s, team, teams.STRAIN_ERADICATION)


def _is_first_response(s: State) -> bool:
    """Whether the First Responder is using her power after an Epidemic.

    That is the only way to remove a cube in another team's turn without an Event.
    """
    return any(f.kind == kinds.AFTER_EPIDEMIC and f.pawn != NOBODY for f in s.stack)


def for_last_purple_cube(s: State) -> None:
    """Give the award to the team that removes the last purple cube, on anyone's turn.

    It is printed on the back of the marker for eradicating purple, so only one of the two is given.
    """
    if not any(has(team.awards, teams.ERADICATION + PURPLE) for team in s.teams):
        _award(s, s.credit, teams.LAST_PURPLE_CUBE)


def goal_prestige(s: State, team: Team) -> i64:
    """What the team's awards and the board are worth by its Goal."""
    if team.goal == NONE:
        return 0
    goal = s.variant.printed.goals[team.goal]
    total = goal.station * count(s.stations)
    total += goal.outbreak_avoided * (FATAL_OUTBREAKS - s.outbreaks)
    for award in members(team.awards):
        total += goal.awards[award]
    return total


def prestige(s: State, team: Team) -> i64:
    """A team's score: what its Goal is worth, plus the Bonus cards in its two hands."""
    held = s.seats[2 * team.index].bonus + s.seats[2 * team.index + 1].bonus
    bonus = sum([s.variant.printed.bonus_prestige[card] for card in tally.listed(held)])
    return goal_prestige(s, team) + bonus
