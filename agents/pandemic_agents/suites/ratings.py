"""Ratings from the matrix of a scenario with rival sides."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from pandemic_agents.statistics.bradley_terry import bradley_terry
from pandemic_agents.statistics.equilibrium import equilibrium
from pandemic_agents.statistics.means import Means
from pandemic_agents.suites.cells import Cell
from pandemic_agents.suites.plan import Matchup
from pandemic_agents.suites.played_games import PlayedGame
from pandemic_agents.suites.statistic import Statistic

# The mean score of each agent against each that it met.
Matrix = Mapping[tuple[str, str], Means]


@dataclass(frozen=True)
class Rating:
    """An agent's Bradley-Terry rating as one side, on Elo's scale. A scenario's mean is zero."""

    agent: str
    side: str
    elo: Statistic


@dataclass(frozen=True)
class Equilibrium:
    """The equilibrium of the game in which one side picks an entered agent, and its rival any.

    Attributes:
        side: The side of the entered agents: `players` or `bioterrorist`.
        value: That side's mean score when both play their equilibrium mixes.
        scores: Each entered agent's mean score against the rival's mix. None is above `value`.
        shares: Each entered agent's share of its side's mix.
        opponents: Each opponent's share of the rival's mix.
    """

    side: str
    value: Statistic
    scores: dict[str, Statistic]
    shares: dict[str, Statistic]
    opponents: dict[str, Statistic]


@dataclass(frozen=True)
class Ratings:
    """A scenario's ratings. A win scores 1 and a loss 0, and a game that all lose is a draw."""

    bradley_terry: list[Rating]
    equilibria: list[Equilibrium]


def game_score(matchup: Matchup, played: PlayedGame) -> float:
    """The mean over the rival sides of 1, 0 or, if both won or both lost, a half."""
    own, winners = matchup.side_in(played.deal), played.winning_sides
    rivals = (side for side in matchup.scenario.sides if side != own)
    return (1 + (own in winners) - fmean(side in winners for side in rivals)) / 2


def ratings_of(kind: str, cells: Sequence[Cell], entered: Collection[str]) -> Ratings | None:
    """None if there is nothing to rate, or if a game failed: a crash must not earn a draw."""
    if kind not in ("adversarial", "teams") or not cells or any(cell.failed for cell in cells):
        return None
    matrix = {(cell.agent, str(cell.other)): cell.means(game_score) for cell in cells}
    return (_of_teams if kind == "teams" else _of_two_sides)(matrix, entered)


def _of_two_sides(matrix: Matrix, entered: Collection[str]) -> Ratings:
    """An agent is rated once as the players and once as the Bio-Terrorist, on one scale."""
    pairs = {(("players", a), ("bioterrorist", b)): means for (a, b), means in matrix.items()}
    fitted = [Rating(n, side, Statistic.of(elo)) for (side, n), elo in bradley_terry(pairs).items()]
    sides = {"players": matrix, "bioterrorist": _reversed(matrix)}
    equilibria = (_equilibrium(side, scores, entered) for side, scores in sides.items())
    return Ratings(_ranked(fitted), list(filter(None, equilibria)))


def _of_teams(matrix: Matrix, entered: Collection[str]) -> Ratings | None:
    """Each two agents have two cells, which are averaged. An agent then draws with itself."""
    other_way = _reversed(matrix)
    both_ways = {pair: (means + other_way[pair]).scaled(0.5) for pair, means in matrix.items()}
    names = dict.fromkeys(name for name, _ in matrix)
    pairs = {pair: both_ways[pair] for pair in itertools.combinations(names, 2) if pair in matrix}
    if not pairs:
        return None
    fitted = [Rating(n, "players", Statistic.of(elo)) for n, elo in bradley_terry(pairs).items()]
    # The rival can copy any mix and draw. Only a frozen agent lets it do better.
    value_within = (0.5 if set(names) <= set(entered) else 0.0, 0.5)
    found = _equilibrium("players", both_ways, entered, value_within)
    return Ratings(_ranked(fitted), [found] if found else [])


def _reversed(matrix: Matrix) -> Matrix:
    return {(other, agent): means.scaled(-1, 1) for (agent, other), means in matrix.items()}


def _ranked(ratings: list[Rating]) -> list[Rating]:
    return sorted(ratings, key=lambda each: (each.side != "players", -round(each.elo.value, 3)))


def _equilibrium(
    side: str,
    matrix: Matrix,
    entered: Collection[str],
    value_within: tuple[float, float] = (0.0, 1.0),
) -> Equilibrium | None:
    """Frozen agents don't meet each other, so only the entered agents have whole rows."""
    rows = list(dict.fromkeys(agent for agent, _ in matrix if agent in entered))
    if not rows:
        return None
    columns = [other for agent, other in matrix if agent == rows[0]]
    found = equilibrium([[matrix[row, each] for each in columns] for row in rows], value_within)
    return Equilibrium(
        side=side,
        value=Statistic.of(found.value),
        scores=dict(zip(rows, Statistic.each_of(found.scores), strict=True)),
        shares=dict(zip(rows, Statistic.each_of(found.rows), strict=True)),
        opponents=dict(zip(columns, Statistic.each_of(found.columns), strict=True)),
    )
