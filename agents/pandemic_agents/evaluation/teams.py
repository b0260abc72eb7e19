"""What each team of a team game ended with."""

from dataclasses import dataclass

from pandemic_env.board.positions.in_the_lab import write_team
from pandemic_env.board.rules.state import State
from pandemic_env.engine.game import Game


@dataclass(frozen=True, slots=True)
class TeamResult:
    """What one team of a team game ended with. `GameRow.teams` has one for each team.

    Attributes:
        prestige: Its prestige from its Goal, awards and Bonus cards. It is 0 if the teams lost to
            the board, and None if the game failed.
        goal: Its Goal, such as `goal_3`, or None if the game failed before it had chosen one.
        awards: The awards that it took, such as `blue_cure` and `first_cure`.
    """

    prestige: int | None
    goal: str | None
    awards: tuple[str, ...]


def team_results(game: Game) -> dict[str, TeamResult]:
    """Each team's result, or nothing if there are no teams.

    The Goals are secret, so this is only for a game that has ended or failed.
    """
    state = game.true_state
    if not isinstance(state, State) or not state.teams:
        return {}
    scores = game.result.scores if game.result else {}
    teams = (write_team(state, team) for team in state.teams)
    return {
        side: TeamResult(scores.get(side), team["goal"], tuple(team["awards"]))
        for side, team in zip(game.options.sides, teams, strict=True)
    }
