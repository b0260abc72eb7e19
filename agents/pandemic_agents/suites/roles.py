"""How much each role helps an agent."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from pandemic_agents.evaluation.summary import mean_difference
from pandemic_agents.suites.ledger import Ledger, Played
from pandemic_agents.suites.plan import Matchup, Plan
from pandemic_agents.suites.scores import won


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
    """Scenarios share their seeds, so the games of one seed count together as one observation."""
    gains: dict[tuple[str, str, str], dict[int, list[float]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for matchup in plan.matchups.values():
        options = matchup.scenario.resolved
        dealt = options.as_dict()["roles"] is None and matchup.scenario.position is None
        if matchup.agent.name in plan.entered and dealt:
            games = ledger.games_of(matchup)
            usual = fmean(won(matchup, played) for played in games)
            for played in games:
                for role in _roles_held(matchup, played):
                    by_deal = gains[matchup.agent.name, options.game, role]
                    by_deal[played.game].append(won(matchup, played) - usual)
    effects = []
    for (agent, game, role), by_deal in sorted(gains.items()):
        gain = mean_difference([fmean(each) for each in by_deal.values()])
        effects.append(RoleEffect(agent, game, role, len(by_deal), gain.mean, gain.interval))
    return effects


def _roles_held(matchup: Matchup, played: Played) -> list[str]:
    place, side_of = matchup.place_in(played.game), matchup.scenario.resolved.side_of
    return [role for seat, role in played.roles.items() if place in (seat, side_of(seat))]
