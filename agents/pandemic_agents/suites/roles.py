"""How much each role helps an agent."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from pandemic_agents.evaluation.intervals import RoleGames, role_estimate
from pandemic_agents.evaluation.summary import as_difference
from pandemic_agents.suites.plan import Matchup, Plan
from pandemic_agents.suites.played_games import PlayedGame, PlayedGames
from pandemic_agents.suites.scores import won

_Key = tuple[str, str, str]  # An agent, a game and a role.


@dataclass(frozen=True)
class RoleEffect:
    """How much more often an agent won when it held a role than in the same matchups overall."""

    agent: str
    game: str
    role: str
    deals: int
    effect: float
    interval: tuple[float, float]


def role_effects(plan: Plan, played_games: PlayedGames) -> list[RoleEffect]:
    """The effect of each role that an entered agent was dealt, over all its matchups."""
    found: dict[_Key, list[RoleGames]] = defaultdict(list)
    for matchup in filter(partial(_shows_roles, plan), plan.matchups.values()):
        games = played_games.games_of(matchup)
        wins = np.array([won(matchup, played) for played in games])
        holdings = [_roles_held(matchup, played) for played in games]
        for role in set(chain(*holdings)):
            key = matchup.agent.name, matchup.scenario.resolved.game, role
            found[key].append(RoleGames(np.array([role in roles for roles in holdings]), wins))
    return [_effect(key, found[key]) for key in sorted(found)]


def _effect(key: _Key, matchups: list[RoleGames]) -> RoleEffect:
    deals = np.unique(np.concatenate([np.flatnonzero(each.held) for each in matchups]))
    effect = as_difference(role_estimate(matchups))
    return RoleEffect(*key, len(deals), effect.mean, effect.interval)


def _shows_roles(plan: Plan, matchup: Matchup) -> bool:
    scenario = matchup.scenario
    dealt = scenario.resolved.as_dict()["roles"] is None and scenario.position is None
    return dealt and matchup.agent.name in plan.entered


def _roles_held(matchup: Matchup, played: PlayedGame) -> list[str]:
    place, side_of = matchup.place_in(played.deal), matchup.scenario.resolved.side_of
    return [role for seat, role in played.roles.items() if place in (seat, side_of(seat))]
