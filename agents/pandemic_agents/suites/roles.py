"""How much each role helps an agent."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from itertools import chain
from statistics import fmean

from pandemic_agents.evaluation.summary import mean_difference
from pandemic_agents.suites.ledger import Ledger, Played
from pandemic_agents.suites.plan import Matchup, Plan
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


def role_effects(plan: Plan, ledger: Ledger) -> list[RoleEffect]:
    """Scenarios share their seeds, so the games of one deal count together as one observation.

    A deal without the role counts too, since it is part of the usual rate that is subtracted.
    """
    gains: dict[_Key, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    times_held: dict[_Key, Counter[int]] = defaultdict(Counter)
    for matchup in filter(partial(_shows_roles, plan), plan.matchups.values()):
        games = ledger.games_of(matchup)
        usual = fmean(won(matchup, played) for played in games)
        excesses = [won(matchup, played) - usual for played in games]
        holdings = [_roles_held(matchup, played) for played in games]
        for role, times in Counter(chain(*holdings)).items():
            key = matchup.agent.name, matchup.scenario.resolved.game, role
            for deal, (roles, excess) in enumerate(zip(holdings, excesses, strict=True)):
                gains[key][deal] += ((role in roles) - times / len(games)) * excess
            times_held[key].update(deal for deal, roles in enumerate(holdings) if role in roles)
    return [_effect(key, list(gains[key].values()), times_held[key]) for key in sorted(gains)]


def _effect(key: _Key, gains: list[float], times_held: Counter[int]) -> RoleEffect:
    scale = len(gains) / times_held.total()
    gain = mean_difference([each * scale for each in gains])
    return RoleEffect(*key, len(times_held), gain.mean, gain.interval)


def _shows_roles(plan: Plan, matchup: Matchup) -> bool:
    scenario = matchup.scenario
    dealt = scenario.resolved.as_dict()["roles"] is None and scenario.position is None
    return dealt and matchup.agent.name in plan.entered


def _roles_held(matchup: Matchup, played: Played) -> list[str]:
    place, side_of = matchup.place_in(played.deal), matchup.scenario.resolved.side_of
    return [role for seat, role in played.roles.items() if place in (seat, side_of(seat))]
