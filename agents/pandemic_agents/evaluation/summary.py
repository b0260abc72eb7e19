"""Rates and intervals from the rows of an evaluation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any, Final

import numpy as np

from pandemic_agents.evaluation.description import WITHOUT_EFFECT_ON_WINS, options_played
from pandemic_agents.evaluation.fallback import FallbackMoves
from pandemic_agents.evaluation.intervals import Estimate, paired_estimate, wilson_interval
from pandemic_agents.evaluation.play import GameRow
from pandemic_env.core.seats import SIDES
from pandemic_env.engine.rulebook import rulebook_named
from pandemic_env.envs.seating import side_aliases
from pandemic_env.errors import OptionError
from pandemic_env.formats.spelling import lookup

NOBODY: Final = "nobody"


@dataclass(frozen=True)
class Summary:
    """The statistics of an evaluation for one side, as `summarise` returns them.

    The means are over the games that finished, and are None if no game did.

    Attributes:
        side: The side whose wins and returns are counted.
        games: The number of games, including those that failed.
        failed: The number of games in which a policy failed. These are nobody's win.
        wins: The number of games that the side won, including wins that teams share.
        win_rate: `wins` divided by `games`.
        interval: The lower and upper ends of the win rate's 95% Wilson interval.
        outcomes: The number of finished games that each side won, with `nobody` where all lost and
            `team_0+team_1` for a shared win.
        reasons: The number of finished games by how they ended, such as `cured` or `outbreaks`.
        mean_return: The side's mean total reward in a game.
        mean_cures: The mean number of diseases cured.
        mean_outbreaks: The mean number of outbreaks.
        mean_turns: The mean number of turns.
        fallback_share: The share of the side's moves that a `TextPolicy` left to its fallback.
    """

    side: str
    games: int
    failed: int
    wins: int
    win_rate: float
    interval: tuple[float, float]
    outcomes: dict[str, int]
    reasons: dict[str, int]
    mean_return: float | None
    mean_cures: float | None
    mean_outbreaks: float | None
    mean_turns: float | None
    fallback_share: float = 0.0


@dataclass(frozen=True)
class Difference:
    """How much more often one agent won than another on the same deals.

    Attributes:
        mean: The first agent's win rate minus the second's, from -1 to 1.
        interval: The lower and upper ends of its 95% interval.
    """

    mean: float
    interval: tuple[float, float]

    @property
    def beats(self) -> bool:
        """Whether the first agent is significantly better: the whole interval is above zero."""
        return self.interval[0] > 0


def summarise(rows: Sequence[GameRow], side: str = "players") -> Summary:
    """The win rate, its interval and other statistics of an evaluation.

    Args:
        rows: The games, as `evaluate` returns them.
        side: The side whose wins and returns are counted: `players`, `bioterrorist`, or a team such
            as `team_1`. In a team game, `players` stands for team 0.

    Returns:
        The statistics, as a `Summary`.

    Raises:
        OptionError: If there are no rows, or the games have no such side.

    Example:
        >>> from pandemic_agents import evaluate, summarise
        >>> summary = summarise(evaluate("random", games=10))
        >>> summary.wins, round(summary.interval[1], 2)
        (0, 0.28)
    """
    side, finished = _side_in(rows, side), [row for row in rows if row.failure is None]
    if not rows[0].entry:  # The games drawn from a mix may all lack a side that the mix has.
        _require_side(rows, side)
    wins = sum(_wins(finished, side))
    return Summary(
        side=side,
        games=len(rows),
        failed=len(rows) - len(finished),
        wins=wins,
        win_rate=wins / len(rows),
        interval=wilson_interval(wins, len(rows)),
        outcomes=_outcomes(rows, side),
        reasons=dict(Counter(row.reason for row in finished).most_common()),
        mean_return=_mean([paid for row in finished for paid in _returns(row, side)]),
        mean_cures=_mean([row.cures for row in finished]),
        mean_outbreaks=_mean([row.outbreaks for row in finished]),
        mean_turns=_mean([row.turns for row in finished]),
        fallback_share=FallbackMoves.of(rows, partial(_is_on, side)).share,
    )


def summarise_entries(rows: Sequence[GameRow], side: str = "players") -> dict[str, Summary]:
    """The statistics of each entry of a mix, separately.

    Args:
        rows: The games, as `evaluate` returns them when given the option `mix`.
        side: The side whose wins and returns are counted, as for `summarise`.

    Returns:
        A `Summary` for each entry that was drawn, by its name. With no mix, there are none.

    Example:
        >>> from pandemic_agents import evaluate, summarise_entries
        >>> rows = evaluate("random", games=10, mix=["introductory", "heroic"])
        >>> list(summarise_entries(rows))
        ['heroic', 'introductory']
    """
    by_entry: dict[str, list[GameRow]] = defaultdict(list)
    for row in rows:
        if row.entry:
            by_entry[row.entry].append(row)
    return {name: summarise(by_entry[name], side) for name in sorted(by_entry)}


def paired_difference(
    rows: Sequence[GameRow], baseline: Sequence[GameRow], side: str = "players"
) -> Difference:
    """Compare the win rates of two evaluations that played the same deals.

    Args:
        rows: The games of one agent, as `evaluate` returns them.
        baseline: The games of the agent to compare it with, for the same seed and set-up.
        side: The side whose wins are counted, as for `summarise`.

    Returns:
        The win rate in `rows` minus that in `baseline`, with its 95% t interval.

    Raises:
        OptionError: If the two did not play the same deals of the same set-up, if the games have no
            such side, if both the side's agent and its opponent differ, or if any game failed.

    Example:
        >>> from pandemic_agents import evaluate, paired_difference
        >>> strong = evaluate("heuristic", "introductory", players=2, games=8)
        >>> weak = evaluate("random", "introductory", players=2, games=8)
        >>> paired_difference(strong, weak).beats
        True
    """
    if len(rows) < 2 or [row.seed for row in rows] != [row.seed for row in baseline]:
        raise OptionError("a paired difference needs the same two or more games on both sides")
    side = _side_in(rows, side)
    _require_side(rows, side)
    _require_no_failure(rows, "first")
    _require_no_failure(baseline, "second")
    # The rows of one entry of a mix share their set-up, so one pair of them stands for all.
    pairs = {
        (ours.options, theirs.options, id(ours.position), id(theirs.position)): (ours, theirs)
        for ours, theirs in zip(rows, baseline, strict=True)
    }
    for ours, theirs in pairs.values():
        _require_same_setup(ours, theirs)
        _require_one_change_of_agents(ours, theirs, side)
    return mean_difference(np.subtract(_wins(rows, side), _wins(baseline, side)).tolist())


def mean_difference(gains: Sequence[float]) -> Difference:
    """The mean of differences of -1, 0 or 1, deal by deal, with its 95% t interval."""
    return as_difference(paired_estimate(gains))


def as_difference(estimate: Estimate) -> Difference:
    return Difference(float(estimate.mean), (float(estimate.low), float(estimate.high)))


def _require_no_failure(rows: Sequence[GameRow], which: str) -> None:
    """A failed game is not a loss, and leaving it out would favour whoever fails in hard games."""
    if failures := [row.failure for row in rows if row.failure]:
        raise OptionError(
            f"{len(failures):,} of the {len(rows):,} games of the {which} evaluation failed, so a "
            f"paired difference would not measure play: mend the cause and evaluate again. The "
            f"first failure was {failures[0].seat}'s: {failures[0].error}"
        )


def _require_same_setup(ours: GameRow, theirs: GameRow) -> None:
    one, other = _setup_of(ours), _setup_of(theirs)
    unlike = [key for key in one | other if one.get(key) != other.get(key)]
    if unlike:
        shown = (
            f"the {key}"
            if key in ("position", "components")
            else f"{key} ({one.get(key)} and {other.get(key)})"
            for key in (["game"] if "game" in unlike else unlike)
        )
        raise OptionError(
            f"a paired difference needs the same set-up on both sides, and these differ in "
            f"{', '.join(shown)}: give both evaluations the same preset, options and position"
        )


def _setup_of(row: GameRow) -> dict[str, Any]:
    """All that decides which games are played, in a form that ignores how it was written."""
    if row.options is None:
        return {}
    played = options_played(row.options, row.position)
    rules = rulebook_named(row.options.game)
    return {key: played[key] for key in played if key not in WITHOUT_EFFECT_ON_WINS} | {
        "game": rules.name,
        "components": row.options.components_in_play(),
        "position": None if row.position is None else rules.parse(row.position),
    }


def _require_one_change_of_agents(ours: GameRow, theirs: GameRow, side: str) -> None:
    """If the agents of two sides both differ, the difference can't be credited to either."""
    if ours.options is None:
        return
    changed = {
        ours.options.side_of(seat): f"{ours.agents[seat]} and {theirs.agents[seat]}"
        for seat in ours.options.agents
        if seat in ours.agents.keys() & theirs.agents.keys()
        and ours.agents[seat] != theirs.agents[seat]
    }
    rivals = [name for name in changed if name not in side_aliases(side)]
    if rivals and len(rivals) < len(changed):
        raise OptionError(
            f"a paired difference needs two agents to meet the same opponent, and {rivals[0]} was "
            f"played by {changed[rivals[0]]}: give both evaluations the same opponent"
        )


def _side_in(rows: Sequence[GameRow], side: str) -> str:
    if not rows:
        raise OptionError("there are no games to summarise")
    return SIDES[lookup(side, SIDES, "side")]


def _require_side(rows: Sequence[GameRow], side: str) -> None:
    sides = dict.fromkeys(each for row in rows if row.options for each in row.options.sides)
    if sides and not sides.keys() & set(side_aliases(side)):
        raise OptionError(
            f"these games have no side called {side}, so it has no win rate: choose from "
            f"{', '.join(sides)}"
        )


def _outcomes(rows: Sequence[GameRow], side: str) -> dict[str, int]:
    """Games by who won them. Every side is listed, even one that never won."""
    sides = dict.fromkeys(each for row in rows for each in row.returns)
    outcomes = Counter(dict.fromkeys([*(sides or [side]), NOBODY], 0))
    outcomes.update("+".join(row.winning_sides) or NOBODY for row in rows if not row.failure)
    return dict(outcomes)


def _wins(rows: Sequence[GameRow], side: str) -> list[int]:
    return [int(any(name in row.winning_sides for name in side_aliases(side))) for row in rows]


def _is_on(side: str, row: GameRow, seat: str) -> bool:
    return row.options is not None and row.options.side_of(seat) in side_aliases(side)


def _returns(row: GameRow, side: str) -> list[float]:
    return [row.returns[name] for name in side_aliases(side) if name in row.returns]


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
