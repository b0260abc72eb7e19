"""Figures as the report prints them."""

from pandemic_agents.evaluation.report import difference_cell
from pandemic_agents.evaluation.summary import Difference
from pandemic_agents.suites.scores import Score
from pandemic_agents.suites.statistic import Statistic


class Number(str):
    """A cell that holds a figure, and nothing that a user wrote."""


def percent(statistic: Statistic, digits: int = 1) -> Number:
    value, low, high = (f"{each:.{digits}%}" for each in (statistic.value, *statistic.interval))
    return Number(f"{value} ({low} to {high})")


def win_rate(score: Score) -> Number:
    return Number(percent(Statistic(score.win_rate, score.interval)) + score.note)


def points(difference: Difference) -> Number:
    return Number(difference_cell(difference))


def elo(rating: Statistic) -> Number:
    value, low, high = (f"{each:+z.0f}" for each in (rating.value, *rating.interval))
    return Number(f"{value} ({low} to {high})")


def p_value(value: float | None) -> Number:
    return Number("" if value is None else "under 0.001" if value < 0.001 else f"{value:.3f}")


def count(number: int) -> Number:
    return Number(f"{number:,}")
