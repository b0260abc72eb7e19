"""What an adversary does to cooperative play, in sentences."""

from collections.abc import Iterator

from pandemic_agents.evaluation.summary import Difference
from pandemic_agents.suites.report.numbers import percent
from pandemic_agents.suites.results import Results, ScenarioResult
from pandemic_agents.suites.scores import Score
from pandemic_agents.suites.statistic import Statistic


def scores_without_adversary(results: Results, scenario: ScenarioResult) -> dict[str, Score]:
    """The entered agents' scores in the scenario that this one is compared with."""
    (alone,) = (each for each in results.scenarios if each.name == scenario.compare_with)
    return {name: score for each in alone.contests for name, score in each.scores.items()}


def survival(results: Results, scenario: ScenarioResult) -> Iterator[tuple[str, str]]:
    """Each team's name, and the rest of a sentence on the frozen adversaries, or else on all."""
    frozen = {contest.other for contest in scenario.contests if contest.side == "players"}
    for agent, alone in scores_without_adversary(results, scenario).items():
        own = [each for each in scenario.pairings if each.agent == agent]
        shown = [each for each in own if not frozen or each.other in frozen]
        kept = [f"{percent(p.survival, 0)} against {p.other}" for p in shown if p.survival]
        rate = percent(Statistic(alone.win_rate, alone.interval))
        opening = f"wins {rate} of its games with no adversary"
        counting = ", counting a win by any team" if scenario.kind == "teams" else ""
        if any(each.cost is None for each in shown):
            yield agent, "has no answer here, because some of its games failed."
        elif kept:
            yield agent, f"{opening}. Of that win rate it keeps {_listed(kept)}{counting}."
        elif shown:
            yield agent, f"{opening}. That can't be told from zero, so no share of it is given."


def training_effects(scenario: ScenarioResult) -> Iterator[tuple[str, str]]:
    """The name of each agent that was trained against an adversary, and the rest of a sentence."""
    for effect in scenario.training_effects:
        changes = [f"With no adversary, {_change(effect.cooperative)}."]
        changes += [f"Against {name}, {_change(each)}." for name, each in effect.against.items()]
        opening = f"was trained against an adversary, and {effect.baseline} was not."
        yield effect.agent, " ".join([opening, *changes])


def _change(difference: Difference | None) -> str:
    if difference is None:
        return "they are not compared, because games failed"
    mean, low, high = (100 * each for each in (difference.mean, *difference.interval))
    figure = f"{mean:+.1f} points, {low:+.1f} to {high:+.1f}"
    if low <= 0 <= high:
        return f"there is no significant difference ({figure})"
    return f"it wins {'more' if low > 0 else 'less'} often ({figure})"


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
